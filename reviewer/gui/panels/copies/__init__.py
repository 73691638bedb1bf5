"""Copies and frames of one scene, side by side."""
