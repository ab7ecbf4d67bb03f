"""What holds of an ontology whatever the query."""
