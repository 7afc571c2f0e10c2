"""The Scene: an immutable value that determines every result."""
