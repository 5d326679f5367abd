"""Seeded, camera-like footage made from real pictures."""
