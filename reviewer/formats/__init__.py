"""Finding, reading, rewriting and exporting labels and predictions."""
