"""Watch gradient descent at work."""
