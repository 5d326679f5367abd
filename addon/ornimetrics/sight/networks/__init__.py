"""One adapter for each role that a sight model can have."""
