"""Models: what turns weights and features into scores."""
