"""What a model is made of and how it is trained. A preset is a named choice of these."""

from dataclasses import dataclass

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
