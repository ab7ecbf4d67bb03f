"""Faults of the is_a graph that take no model to see."""

from collections.abc import Iterator
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import chain, permutations

from rama_obo.checker.change import Change, is_live
from rama_obo.checker.findings import Finding
from rama_obo.ontology import Ontology, Term, reachable
from rama_obo.placement.hierarchy import Hierarchy
from rama_obo.values.suggestions import is_temporary

LONGEST_PATH_SHOWN = 8


def faults(change: Change) -> Iterator[Finding]:
    if any(change.is_new_edge(term.id, parent) for term, parent in change.edges()):
        cycles = _cycles(change.head)
        yield from _new_cycles(change, cycles)
        yield from _redundant_parents(change, cycles)
    if change.head.disjoint_sets:
        yield from _disjoint_parents(change)
    yield from _dead_parents(change)
    yield from _orphans(change)


def _cycles(ontology: Ontology) -> dict[str, str]:
    """For each term that is its own ancestor, one term that stands for all that share a cycle with it."""
    graph = {term.id: term.parents for term in ontology.live}
    tangled = _unsortable(graph)  # on a cycle or below one
    tangled = _unsortable({i: tuple(c for c in ontology.children(i) if c in tangled) for i in tangled})
    cycles: dict[str, str] = {}
    for term_id in sorted(tangled):
        if term_id not in cycles:
            above = reachable([term_id], lambda i: (parent for parent in graph[i] if parent in tangled))
            members = reachable([term_id], lambda i: above.intersection(ontology.children(i)))  # noqa: B023
            cycles |= dict.fromkeys(members, term_id)
    return cycles


def _unsortable(graph: dict[str, tuple[str, ...]]) -> set[str]:
    sorter, left = TopologicalSorter(graph), set(graph)
    with suppress(CycleError):
        sorter.prepare()
    while ready := sorter.get_ready():
        sorter.done(*ready)
        left.difference_update(ready)
    return left


def _new_cycles(change: Change, cycles: dict[str, str]) -> Iterator[Finding]:
    """One for each tangle, at the last new edge in it; an edit to an older term is the likelier slip."""
    closing = {}
    for term, parent in sorted(change.edges(), key=lambda edge: not change.is_new(edge[0].id)):
        if term.id in cycles and cycles[term.id] == cycles.get(parent) and change.is_new_edge(term.id, parent):
            closing[cycles[term.id]] = term, parent
    for term, parent in closing.values():
        path = [parent, *(above for _, above in change.now.path(parent, term.id))]
        shown = [*map(change.name, path[:LONGEST_PATH_SHOWN]), *(["..."] if path[LONGEST_PATH_SHOWN:] else [])]
        yield change.finding("cycle", "error", term, f"is its own ancestor: it is_a {' is_a '.join(shown)}", parent)


def _redundant_parents(change: Change, cycles: dict[str, str]) -> Iterator[Finding]:
    """A new edge can also make an old one redundant, anywhere below it."""
    moved = {term.id for term, parent in change.edges() if change.is_new_edge(term.id, parent)}
    affected = moved | reachable(moved, change.head.children)
    for term in change.terms:
        if len(term.parents) < 2 or term.id not in affected or term.id in cycles:
            continue
        known = {} if change.is_new(term.id) else _implied(change.before, term.id)
        for parent, nearer in _implied(change.now, term.id).items():
            statements = change.statements(term, parent)
            is_genus = statements and statements[0].genus  # part of a logical definition, so it must stay
            if parent not in known and not is_genus and cycles.get(parent, parent) != cycles.get(nearer, nearer):
                says = f"need not state the parent {change.name(parent)}: its parent {change.name(nearer)} implies it"
                yield change.finding("redundant-parent", "warning", term, says, parent, other_id=nearer)


def _implied(hierarchy: Hierarchy, term_id: str) -> dict[str, str]:
    """Each parent that lies above another parent, with that other."""
    pairs = permutations(hierarchy.parents(term_id), 2)
    return {parent: other for parent, other in pairs if hierarchy.is_within(other, parent)}


def _disjoint_parents(change: Change) -> Iterator[Finding]:
    """Terms that can have no member. Only the topmost are named, as all below them follow."""
    head, members = change.head, set(chain(*change.head.disjoint_sets))
    for term in change.terms:
        pair = head.disjoint_pair([term.id]) if len(term.parents) > 1 or term.id in members else None
        if not pair or change.base.disjoint_pair([term.id]) or any(head.disjoint_pair([p]) for p in term.parents):
            continue
        leading = [parent for parent in term.parents if any(change.now.is_within(parent, top) for top in pair)]
        parent = max(leading, key=lambda parent: change.is_new_edge(term.id, parent))
        says = f"is a kind of both {' and '.join(map(change.name, pair))}, which are declared disjoint"
        other = next(top for top in pair if not change.now.is_within(parent, top))
        yield change.finding("disjoint-parents", "error", term, says, parent, other_id=other)


def _dead_parents(change: Change) -> Iterator[Finding]:
    """Parents that are obsolete, or that no file declares."""
    head, base = change.head, change.base
    for term, parent in change.edges():
        if is_live(head, parent) or not (change.is_new_edge(term.id, parent) or is_live(base, parent)):
            continue
        if parent in head:
            successor = next((i for i in head[parent].replaced_by if is_live(head, i)), "")
            says = f"has the obsolete parent {change.name(parent)}"
            says += f", which {change.name(successor)} replaces" if successor else ""
            yield change.finding("obsolete-parent", "error", term, says, parent, other_id=successor)
        elif parent in base:
            says = f"has the parent {change.name(parent)}, which was removed"
            yield change.finding("obsolete-parent", "error", term, says, parent)
        elif is_temporary(parent):
            says = f"has the parent {parent}, a temporary ID that no term has"
            yield change.finding("temporary-id", "error", term, says, parent)
        elif head.is_own(parent) or not (change.is_audit or base.can_be_parent(parent)):
            says = f"has the parent {parent}, which is declared nowhere"
            yield change.finding("doubtful-parent", "warning", term, says, parent)


def _orphans(change: Change) -> Iterator[Finding]:
    """A term with children may be meant as a root."""
    head = change.head
    for term in change.terms:
        if not term.parents and _was_no_root(change, term):
            if not head.children(term.id):
                yield change.finding("no-parent", "error", term, "has no parent")
            elif not change.is_audit:
                yield change.finding("no-parent", "warning", term, "has no parent, and so starts a new tree")


def _was_no_root(change: Change, term: Term) -> bool:
    is_mere_mention = not term.label and change.head.is_imported(term.id)
    return not is_mere_mention and (change.is_new(term.id) or bool(change.base.parents(term.id)))
