"""Term requests, as people write them in an issue tracker.

text -> lines -> fields -> a draft for each term -> the rows of a term table, which the tables' reader finishes
"""

from rama_obo.readers.requests.signs import is_request
from rama_obo.readers.requests.terms import read_request

__all__ = ["is_request", "read_request"]
