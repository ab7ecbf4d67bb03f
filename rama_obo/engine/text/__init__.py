"""From labels and definitions to vectors, words and mentions."""
