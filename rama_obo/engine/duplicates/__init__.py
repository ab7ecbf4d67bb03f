"""Which existing term a new one means, in other words: nearest terms, their features, a score, and contrasts."""
