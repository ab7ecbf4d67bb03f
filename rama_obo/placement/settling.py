"""Taking back what was accepted and cannot go into a patch. `suggest` and `patch` end with this same step."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from rama_obo.ontology import reachable
from rama_obo.placement.hierarchy import Hierarchy
from rama_obo.placement.names import Names
from rama_obo.values.suggestions import Suggestion


def settle(names: Names, entries: Sequence[Suggestion]) -> list[Suggestion]:
    """Leave no term without the new terms that it needs, and no edge that others imply. Notes say what and why.

    The accepted parents must form no cycle.
    """
    entries = _hold_back(names, entries)
    hierarchy = Hierarchy(names.ontology)
    for entry in entries:
        for parent in entry.accepted:
            hierarchy.add(entry.id, parent)
    entries = [_with_possible_moves(names, hierarchy, entry) for entry in entries]
    return [_without_implied(names, hierarchy, entry) for entry in entries]


def _hold_back(names: Names, entries: Sequence[Suggestion]) -> list[Suggestion]:
    named = [names.rows_named_by(entry.term) if entry.accepted and not entry.existing else [] for entry in entries]
    dependants = defaultdict(list)
    for entry, rows in zip(entries, named, strict=True):
        for needed in (*entry.accepted, *(row.key for row in rows)):
            dependants[needed].append(entry.id)
    absent = {entry.id for entry in entries if not (entry.accepted or entry.existing or entry.barred)}
    absent |= {row.key for rows in named for row in rows if row.barred}
    absent |= reachable(absent, lambda needed: (i for i in dependants.get(needed, ()) if i not in names.ontology))
    held = []
    for entry, rows in zip(entries, named, strict=True):
        notes = [f"waits for its new parent {names.describe(parent)}" for parent in entry.accepted if parent in absent]
        notes += [f'waits for "{row.term.label}", which one of its axioms names' for row in rows if row.key in absent]
        if entry.moved and not entry.accepted and not entry.existing:
            notes.append("no children are moved under a term that is not accepted")
        held.append(replace(entry, accepted=(), moved=(), notes=(*entry.notes, *notes)) if notes else entry)
    return held


def _with_possible_moves(names: Names, hierarchy: Hierarchy, entry: Suggestion) -> Suggestion:
    cyclic = [child for child in entry.moved if not hierarchy.add_unless_cycle(child, entry.id)]
    return _drop(entry, [], cyclic, [f"moving {names.describe(child)} would close a cycle" for child in cyclic])


def _without_implied(names: Names, hierarchy: Hierarchy, entry: Suggestion) -> Suggestion:
    parents = [parent for parent in entry.accepted if _remove_if_implied(hierarchy, entry.id, parent)]
    children = [child for child in entry.moved if _remove_if_implied(hierarchy, child, entry.id)]
    notes = [f"{names.describe(parent)} is left out, as the term is below it already" for parent in parents]
    notes += [f"{names.describe(child)} is not moved, as it is below the term already" for child in children]
    return _drop(entry, parents, children, notes)


def _remove_if_implied(hierarchy: Hierarchy, child: str, parent: str) -> bool:
    if not hierarchy.has_added(child, parent):  # it was asked for twice, and is gone
        return True
    hierarchy.remove(child, parent)
    implied = any(hierarchy.is_within(other, parent) for other in hierarchy.parents(child))
    if not implied:
        hierarchy.add(child, parent)
    return implied


def _drop(entry: Suggestion, parents: Sequence[str], children: Sequence[str], notes: Sequence[str]) -> Suggestion:
    if not notes:
        return entry
    return replace(
        entry,
        accepted=tuple(parent for parent in entry.accepted if parent not in parents),
        moved=tuple(child for child in entry.moved if child not in children),
        notes=(*entry.notes, *notes),
    )
