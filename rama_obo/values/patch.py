"""The changes that a curator accepted. Every format of patch is written from these."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from rama_obo.ontology import Edge, Ontology, reachable
from rama_obo.values.new_term import Cell, NewTerm


class Parent(NamedTuple):
    id: str
    label: str
    confidence: float | None  # None where the curator typed it and it was never scored
    cells: tuple[Cell, ...] = ()  # annotations on this is_a axiom


class Addition(NamedTuple):
    id: str
    term: NewTerm | None  # None for a term of the ontology, which only gains parents
    parents: tuple[Parent, ...]
    status: str


class Move(NamedTuple):
    """An existing term that goes under a term of the batch."""

    child: str
    parent: str


@dataclass(frozen=True)
class Patch:
    ontology: Ontology
    additions: tuple[Addition, ...]
    moves: tuple[Move, ...] = ()
    # The labels of the references' terms that it names and the ontology lacks, by ID.
    borrowed: Mapping[str, str] = field(default_factory=dict, compare=False)

    def __bool__(self) -> bool:
        return bool(self.additions or self.moves)

    def adds(self, term_id: str) -> bool:
        return term_id in self._added and self._added[term_id].term is not None

    def label(self, term_id: str) -> str:
        term = self._added[term_id].term if term_id in self._added else None
        return term.label if term else self.borrowed.get(term_id) or self.ontology.label(term_id)

    @cached_property
    def outgrown(self) -> dict[str, set[str]]:
        """For each moved child, those of its present parents that the move implies."""
        above = {parent: reachable([parent], self._parents) for parent in {move.parent for move in self.moves}}
        outgrown: dict[str, set[str]] = {}
        for child, parent in self.moves:
            outgrown.setdefault(child, set()).update(above[parent].intersection(self.ontology.parents(child)))
        return outgrown

    @cached_property
    def removals(self) -> tuple[tuple[str, Edge], ...]:
        """(child, statement) for the outgrown parents that the main file states outside a logical definition."""
        owners = self.ontology.alt_id_owners
        return tuple(
            (child, edge)
            for child, parents in self.outgrown.items()
            for edge in self.ontology[child].edges
            if not edge.genus and (edge.parent in parents or owners.get(edge.parent) in parents)
        )

    @cached_property
    def _added(self) -> dict[str, Addition]:
        return {addition.id: addition for addition in self.additions}

    def _parents(self, term_id: str) -> list[str]:
        gained = self._added[term_id].parents if term_id in self._added else ()
        return [*self.ontology.parents(term_id), *(parent.id for parent in gained)]
