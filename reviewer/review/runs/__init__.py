"""The runs: their predictions on the shown splits, their names, and where they come from."""
