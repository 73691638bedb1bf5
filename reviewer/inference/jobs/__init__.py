"""Running a model over a dataset, or over one photo to try its settings."""
