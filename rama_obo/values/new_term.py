"""A term that a curator wants to add."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rama_obo.ontology import Relationship
from rama_obo.values.expression import Compound, Expression, classes, conjuncts


@dataclass(frozen=True)
class Cell:
    """A value of the term table that goes into the patch under a ROBOT template string."""

    header: str  # never empty
    template: str  # empty for a column that ROBOT ignores
    value: str
    flaw: str = field(default="", compare=False)  # of a note: the hold that it is, if its column is understood later


class Axiom(NamedTuple):
    """The term is a subclass of a class expression, or equivalent to it."""

    expression: Expression  # by ID
    is_equivalence: bool = False
    cells: tuple[Cell, ...] = ()  # those of a ROBOT template that state or annotate it; none for a plain table

    @property
    def genus(self) -> list[str]:
        """The named classes that it intersects."""
        parts = conjuncts(self.expression) if isinstance(self.expression, Compound) else []
        return [part for part in parts if isinstance(part, str)]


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
    relationships: tuple[Relationship, ...] = ()  # by ID; `complete` fills them in from the row's axioms
    namespace: str = ""
    holds: tuple[str, ...] = ()  # why it must not be patched unasked, each a note such as "its row is hidden"
    # The label that the row gave with a parent's ID, as (one of `parents`, label). The two may disagree.
    parent_labels: tuple[tuple[str, str], ...] = ()
    from_template: bool = False  # the cells are a ROBOT template's, so their template strings are the curator's
    # What `complete` finds, once the row is read against an ontology.
    axioms: tuple[Axiom, ...] = ()
    left_out: tuple[str, ...] = ()  # why values of the row cannot go into a patch; each is among the holds
    inherits_namespace: bool = False  # it takes that of its accepted parents

    @property
    def classes(self) -> list[str]:
        """Those that its axioms name."""
        return [term_id for axiom in self.axioms for term_id in classes(axiom.expression)]


def given_cells(term: NewTerm) -> tuple[Cell, ...]:
    """The term's own cells, or default ones. Each synonym has a column, since SPLIT has no escape."""
    return term.cells or (
        Cell("Label", "LABEL", term.label),
        Cell("Definition", "A IAO:0000115", term.definition),
        *(Cell("Synonym", "A oboInOwl:hasRelatedSynonym", synonym) for synonym in term.synonyms),
    )


def column_groups(cells: Sequence[Cell]) -> list[list[Cell]]:
    """Each column with those that must stay behind it: `>` columns, which annotate it, and ignored ones."""
    groups: list[list[Cell]] = []
    for cell in cells:
        if not groups or cell.template[:1] not in ("", ">"):
            groups.append([])
        groups[-1].append(cell)
    return groups
