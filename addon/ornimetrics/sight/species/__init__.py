"""Names a bird."""
