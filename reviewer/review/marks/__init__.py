"""Verdicts, tags, dismissed suspects and reviewed images."""
