"""What theory says about a run: bounds, verdicts and sweeps."""
