"""What the blueprints send to phones. It is here, and not in them, because it needs words, memory and retries."""
