"""The views that put the selected run into words and numbers."""
