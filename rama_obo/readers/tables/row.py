"""The unit that every kind of table is read into."""

from collections.abc import Iterable
from typing import NamedTuple

from rama_obo import limits


class Row(NamedTuple):
    number: int  # the line on which it starts, or its row in a workbook; from 1
    cells: tuple[str, ...]  # unquoted, otherwise exactly as written

    def cell(self, index: int) -> str:
        """A cell without the spaces around it; empty past the row's end."""
        return self.cells[index].strip() if index < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := cell.strip())]


def collect(rows: Iterable[Row], name: str) -> list[Row]:
    """The rows that hold anything. Stops at the first that is past a limit."""
    kept = []
    for row in rows:
        if not any(map(str.strip, row.cells)):
            continue
        kept.append(row)
        where = f"{name}:{row.number}"
        limits.enforce(max(map(len, row.cells)), limits.MAX_CELL_LENGTH, "characters in a cell", where)
        limits.enforce(len(kept), limits.MAX_TABLE_ROWS, "rows", where)
    return kept
