"""No term may end up below two classes that the ontology declares disjoint."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from rama_obo.ontology import Ontology, reachable
from rama_obo.placement.hierarchy import Hierarchy
from rama_obo.placement.names import Names
from rama_obo.placement.settling import settle
from rama_obo.values.decision import LEFT_OUT, Decision
from rama_obo.values.suggestions import Suggestion


class _Clash(NamedTuple):
    number: int  # of the entry that causes it
    moved: str  # the child whose move does; empty where the entry's parents do
    problem: str


def without_disjoint(names: Names, placed: Sequence[Suggestion]) -> tuple[list[Suggestion], list[str]]:
    """Take back the parents and moves that clash, whatever the options say, and then what waits for them.

    Also returns a message for each of a curator's decisions that does not stand.
    """
    entries, undone = list(placed), []
    while clashes := [c for c in _clashes(names.ontology, entries, waiting=True) if _is_open(c, entries[c.number])]:
        for clash in clashes:
            before = entries[clash.number]
            entries[clash.number] = _without(clash, before)
            if entries[clash.number].decision != before.decision:
                undone.append(f"{before.label}: the decision is not kept: {clash.problem}")
        entries = settle(names, entries)
    return entries, undone


def _is_open(clash: _Clash, entry: Suggestion) -> bool:
    return bool(entry.accepted) or clash.problem not in entry.notes


def _without(clash: _Clash, entry: Suggestion) -> Suggestion:
    entry = replace(entry, notes=tuple(dict.fromkeys([clash.problem, *entry.notes])))
    if clash.moved:
        rest = Decision(entry.wanted.parents, tuple(child for child in entry.wanted.moves if child != clash.moved))
        return replace(entry, decision=rest) if entry.decision else replace(entry, proposal=rest)
    return replace(
        entry,
        status="review" if entry.status == "confident" else entry.status,
        holds=tuple(dict.fromkeys([clash.problem, *entry.holds])),
        proposal=LEFT_OUT,
        decision=None if entry.wanted.parents else entry.decision,
    )


def disjoint_entries(ontology: Ontology, entries: Sequence[Suggestion]) -> list[tuple[int, str]]:
    """The number of each entry whose accepted parents or moves clash, with the problem."""
    return [(number, problem) for number, _, problem in _clashes(ontology, entries, waiting=False)]


def _clashes(ontology: Ontology, entries: Sequence[Suggestion], *, waiting: bool) -> Iterator[_Clash]:
    """The topmost terms that could have no member. With `waiting`, also new ones that are not accepted yet."""
    if not ontology.disjoint_sets:
        return
    borrowed = [term for entry in entries for term in entry.reference_terms]
    hierarchy = Hierarchy(ontology, borrowed)
    causes: dict[str, list[tuple[int, str]]] = defaultdict(list)  # by the term that gains a parent
    for number, entry in enumerate(entries):
        for child, parent in _edges(entry, waiting):
            hierarchy.add(child, parent)
            causes[child].append((number, "" if child == entry.id else child))
    labels = {each.id: each.label for each in borrowed} | {e.id: e.label for e in entries if not e.barred}

    @cache
    def above(term_id: str) -> set[str]:
        return {term_id} | reachable([term_id], hierarchy.parents)

    def describe(term_id: str) -> str:
        label = labels.get(term_id) or ontology.label(term_id)
        return f"{term_id} ({label})" if label else term_id

    for term_id in sorted({*causes, *reachable(causes, hierarchy.children)}):
        parents = set(hierarchy.parents(term_id))
        pair = ontology.disjoint_pair(above(term_id)) if len(parents) > 1 or term_id in ontology else None
        if pair and not any(map(ontology.disjoint_pair, [[term_id], *map(above, parents)])):
            kinds = f"a kind of both {' and '.join(map(describe, pair))}, which are declared disjoint"
            culprits = [term_id] if term_id in causes else sorted(above(term_id).intersection(causes))
            for number, moved in dict.fromkeys(cause for culprit in culprits for cause in causes[culprit]):
                who = "it" if term_id == entries[number].id else describe(term_id)
                yield _Clash(number, moved, f"{f'if {describe(moved)} moved, ' * bool(moved)}{who} would be {kinds}")


def _edges(entry: Suggestion, waiting: bool) -> Iterator[tuple[str, str]]:
    """A genus counts even if other parents were chosen, since its logical definition stays."""
    parents: Iterable[str] = entry.accepted
    if not (entry.existing or entry.barred) and (entry.accepted or waiting):
        given = (*(candidate.parent_id for candidate in entry.candidates if candidate.given), *entry.unranked)
        parents = [
            *(entry.accepted or entry.wanted.parents or given),
            *(genus for axiom in entry.term.axioms for genus in axiom.genus),
        ]
    yield from ((entry.id, parent) for parent in parents)
    yield from ((child, entry.id) for child in entry.moved)
