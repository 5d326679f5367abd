"""Whether the station can see and hear, and why not."""
