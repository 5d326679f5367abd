"""What has changed in a camera's picture, found without a network."""
