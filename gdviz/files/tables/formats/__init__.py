"""Formats that say what they are, and so are read without guessing."""
