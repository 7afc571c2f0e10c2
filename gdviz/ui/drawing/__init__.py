"""Fast drawing in data coordinates, shared by the views."""
