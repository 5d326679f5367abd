"""Species identity, names and range."""
