"""Colours, sizes, icons and typeset maths."""
