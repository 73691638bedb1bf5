"""The Open dialog."""
