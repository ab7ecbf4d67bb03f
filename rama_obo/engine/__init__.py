"""The RAMA engine: from an ontology and new terms to ranked positions."""
