"""Crop features: a short vector for each box, which is alike for boxes that look alike."""
