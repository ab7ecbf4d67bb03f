"""Tables of new terms, as people save and type them."""

from rama_obo.readers.tables.row import Row
from rama_obo.readers.tables.sheets import read_rows

__all__ = ["Row", "read_rows"]
