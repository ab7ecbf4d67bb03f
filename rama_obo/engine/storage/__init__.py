"""Weights on disk: model folders, the cache of models, and those that ship."""
