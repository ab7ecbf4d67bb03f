"""Retrieving candidates for a query, and the features of each."""
