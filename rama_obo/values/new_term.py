"""A term that a curator wants to add."""

from dataclasses import dataclass

from rama_obo.ontology import Relationship


@dataclass(frozen=True)
class Cell:
    """A value of the term table that goes into the patch under a ROBOT template string."""

    header: str  # never empty
    template: str  # empty for a column that ROBOT ignores
    value: str


@dataclass(frozen=True)
class NewTerm:
    """A row of a term table, or several rows that differ in nothing but the parent.

    `cells` holds every column but the ID and the named parents, in order and with empty values included, because a
    `>A` column annotates the one to its left. The label and the definition are among them, under their own template
    strings, so language tags and sources survive. All terms of one table have the same columns. Where `cells` is
    empty, as in a term made in Python, writers supply default columns for the label, definition and synonyms.
    """

    label: str
    definition: str = ""
    id: str = ""
    parents: tuple[str, ...] = ()  # as given: IDs, IRIs, or labels of existing terms or of other rows
    synonyms: tuple[str, ...] = ()  # of every scope; `cells` says how each is written
    cells: tuple[Cell, ...] = ()
    origin: str = ""  # "file:line", for messages
    # Filled `>A` columns that follow a parent column, as (one of `parents`, cell): they annotate that is_a axiom.
    parent_cells: tuple[tuple[str, Cell], ...] = ()
    relationships: tuple[Relationship, ...] = ()  # by ID, once the row's columns are read against an ontology
    namespace: str = ""
    holds: tuple[str, ...] = ()  # why it must not be patched unasked, each a note such as "its row is hidden"
    # The label that the row gave with a parent's ID, as (one of `parents`, label). The two may disagree.
    parent_labels: tuple[tuple[str, str], ...] = ()
