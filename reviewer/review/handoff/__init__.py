"""Exporting a review for a colleague, and merging theirs."""
