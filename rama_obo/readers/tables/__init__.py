"""Tables of new terms, as people save and type them."""

from rama_obo.readers.tables.row import Row
from rama_obo.readers.tables.sheets import read_rows
from rama_obo.readers.tables.terms import load_terms

__all__ = ["Row", "load_terms", "read_rows"]
