"""The views of the examples and of the model that is fitted to them."""
