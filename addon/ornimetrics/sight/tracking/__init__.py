"""Follows what moves, and decides what the networks are shown."""
