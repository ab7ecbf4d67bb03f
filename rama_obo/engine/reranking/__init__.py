"""The stage that ships: a second look at each query's best parents, learned from how ontologies really grew."""
