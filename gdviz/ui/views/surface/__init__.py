"""The views of the objective over the weights."""
