"""Reads the records that users bring from other programs and from trail cameras."""
