"""The time of each step around the engine, on small and large input."""
