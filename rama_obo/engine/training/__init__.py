"""Examples, losses and the training loop."""
