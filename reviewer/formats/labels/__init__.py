"""Reading one split's label files into a table, and checking it."""
