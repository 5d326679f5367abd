"""Accuracy and speed, beside re-implementations of other systems."""
