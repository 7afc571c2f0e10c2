"""What each view shows, as plain shapes that any painter can draw."""
