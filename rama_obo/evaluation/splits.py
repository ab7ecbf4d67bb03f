"""Terms whose right places are known, and the ontology without them."""

import random
from typing import NamedTuple

from rama_obo.errors import RamaError
from rama_obo.ontology import ROOT, Ontology, Term
from rama_obo.values.new_term import NewTerm

HELD_OUT_SHARE = 0.1
MOST_HELD_OUT = 1000
FEWEST_TERMS = 20


class Case(NamedTuple):
    term: NewTerm
    parents: frozenset[str]
    children: frozenset[str]  # the empty ID alone for a leaf

    @property
    def positions(self) -> set[tuple[str, str]]:
        return {(parent, child) for parent in self.parents for child in self.children}


class Split(NamedTuple):
    ontology: Ontology
    cases: list[Case]
    independent: bool


def hold_out(ontology: Ontology, seed: int) -> Split:
    """The papers' protocol: take out a tenth of the terms and bridge the graph over them."""
    from rama_obo.engine.index.catalog import Catalog
    from rama_obo.engine.training.episodes import episode

    catalog = Catalog(ontology)
    placed = [node for node, term in enumerate(catalog.terms) if term.label and term.parents]
    if len(placed) < FEWEST_TERMS:
        raise RamaError(f"a hold-out needs {FEWEST_TERMS} terms with a label and a parent; there are {len(placed)}")
    hidden = sorted(random.Random(seed).sample(placed, min(MOST_HELD_OUT, round(len(placed) * HELD_OUT_SHARE))))
    held = episode(catalog, hidden, [catalog.wordings[node] for node in hidden], independent=True)
    ids = [term.id for term in catalog.terms]
    cases = [
        _case(catalog.terms[node], [ids[parent] for parent in parents], [ids[child] for child in children])
        for node, parents, children in zip(hidden, held.parents, held.children, strict=True)
    ]
    kept = [
        term._replace(parents=tuple(ids[parent] for parent in parents if ids[parent] != ROOT))
        for node, (term, parents) in enumerate(zip(catalog.terms, held.graph.parents, strict=True))
        if term.id in ontology and node not in held.graph.hidden
    ]
    return Split(Ontology(kept), cases, independent=True)


def added_later(ontology: Ontology, later: Ontology) -> Split:
    """What a newer release added, as one batch."""
    added = [term for term in later.live if term.id not in ontology and term.label and term.parents]
    if not added:
        raise RamaError("the later release adds no term that has a label and a parent; are the two files swapped?")
    cases = [
        _case(term, list(term.parents), [child for child in later.children(term.id) if child in ontology])
        for term in added
    ]
    return Split(ontology, cases, independent=False)


def _case(term: Term, parents: list[str], children: list[str]) -> Case:
    return Case(NewTerm(term.label, term.definition, term.id), frozenset(parents), frozenset(children or [""]))
