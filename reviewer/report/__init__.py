"""Reports and pictures, for readers who have neither the program nor the dataset."""
