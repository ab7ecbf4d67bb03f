"""The jobs that users call, each joining readers, engine, placement and writers."""
