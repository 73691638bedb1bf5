"""Writing labels as a new dataset, and predictions as a file that can be opened again."""
