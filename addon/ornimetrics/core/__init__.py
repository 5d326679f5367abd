"""The core process's state: it supervises the senses, records what they send, and tells those who listen."""
