"""A review: its live state, edits, undo, verdicts, the store, and saving."""
