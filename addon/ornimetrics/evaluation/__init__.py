"""Scores the station on labelled folders."""
