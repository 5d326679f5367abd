"""The pictures and clips that are kept, and the check that they show no person."""
