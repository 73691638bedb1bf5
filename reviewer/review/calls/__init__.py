"""The methods of `Review`, by subject. Each class checks its arguments and calls the parts of a `State`."""
