"""Find the is_a parents of new ontology terms."""
