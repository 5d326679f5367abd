"""What the station has seen and heard: rows in SQLite, and media files beside them."""
