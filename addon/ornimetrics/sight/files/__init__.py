"""Sight on videos, bursts and photos."""
