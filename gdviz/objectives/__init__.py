"""What is minimised: losses on data, typed formulas, penalties and constraints."""
