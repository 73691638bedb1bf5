"""Verdicts, dismissed suspects and reviewed images."""
