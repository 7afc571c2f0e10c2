"""Datasets: what they hold, where they come from, and the features made from them."""
