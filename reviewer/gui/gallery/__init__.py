"""A grid of crops of whatever is selected."""
