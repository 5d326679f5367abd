"""Birds by ear: the gate, the models, and bouts."""
