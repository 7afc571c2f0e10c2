"""Facts about a problem that hold whichever solver runs on it."""
