"""The settings as plain values, which any part may read. `settings_file` makes them."""
