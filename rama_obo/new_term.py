"""A term that a curator wants to add."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cell:
    """A value of the term table that goes into the patch under a ROBOT template string.

    Cells stay in column order, empty ones included, because a `>A` column annotates the one to its left.
    """

    header: str
    template: str  # empty for a column that ROBOT ignores
    value: str


@dataclass(frozen=True)
class NewTerm:
    label: str
    definition: str = ""
    id: str = ""
    parents: tuple[str, ...] = ()  # as given: IDs, IRIs, or labels of existing terms or of other rows
    synonyms: tuple[str, ...] = ()  # of every scope; `cells` says how each is written
    cells: tuple[Cell, ...] = ()
    origin: str = ""  # "file:line", for messages
