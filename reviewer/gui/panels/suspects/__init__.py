"""The queue of suspect labels."""
