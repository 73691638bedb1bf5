"""Matching, AP and curves."""
