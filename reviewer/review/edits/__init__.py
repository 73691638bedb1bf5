"""The edits made so far: their history, the files that they touch, and keeping them in the store."""
