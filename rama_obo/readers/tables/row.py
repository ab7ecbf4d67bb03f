"""The unit that every kind of table is read into."""

from collections.abc import Iterable
from typing import NamedTuple

from rama_obo.plumbing import limits

STRUCK = "is struck through"
UNSAVED = "is a formula with no saved result"


class Row(NamedTuple):
    number: int  # the line on which it starts, or its row in a workbook; from 1
    cells: tuple[str, ...]  # unquoted, otherwise exactly as written
    holds: tuple[str, ...] = ()  # why it should wait for review, whatever its cells say
    flaws: tuple[tuple[int, str], ...] = ()  # what a cell's text does not show, by its place: (0, STRUCK)

    def cell(self, index: int) -> str:
        """A cell without the spaces around it; empty past the row's end."""
        return self.cells[index].strip() if index < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := cell.strip())]


def filled_places(rows: Iterable[Row]) -> set[int]:
    """The columns in which any row holds something."""
    return {place for row in rows for place, cell in enumerate(row.cells) if cell.strip()}


def collect(rows: Iterable[Row], name: str) -> list[Row]:
    """The rows that hold anything. Stops at the first that is past a limit."""
    kept, cells = [], 0
    for row in rows:
        where = f"{name}:{row.number}"
        cells += len(row.cells)
        limits.enforce(row.number, limits.MAX_LINES, "lines", name)
        limits.enforce(len(row.cells), limits.MAX_COLUMNS, "columns", where)
        limits.enforce(cells, limits.MAX_CELLS, "cells", name)
        if "".join(row.cells).strip():
            kept.append(row)
            limits.enforce(max(map(len, row.cells)), limits.MAX_CELL_LENGTH, "characters in a cell", where)
            limits.enforce(len(kept), limits.MAX_TABLE_ROWS, "rows", name)
    return kept
