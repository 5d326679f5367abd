"""A running camera, from its packets to its messages."""
