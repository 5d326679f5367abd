"""Cameras, microphones and files: packets and samples, with their times."""
