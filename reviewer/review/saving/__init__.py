"""Writing edits to the label files, or to a copy of them."""
