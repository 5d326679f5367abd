"""What the networks say of one crop."""
