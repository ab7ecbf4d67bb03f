"""From suggestions to files."""
