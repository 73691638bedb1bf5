"""The options that say what to open and how to read it, and those remembered for a dataset."""
