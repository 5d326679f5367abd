"""From a camera's packets to visits."""
