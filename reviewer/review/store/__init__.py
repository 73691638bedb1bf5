"""The SQLite file that holds a review, and the records in it."""
