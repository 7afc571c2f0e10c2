"""The controls around the plots."""
