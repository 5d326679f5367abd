"""Sight on videos, bursts and photos. Nothing is stored."""
