"""Finding a dataset's splits, label files and photos on disk."""
