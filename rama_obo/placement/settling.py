"""From what is wanted for each term to what can go into a patch. `suggest` and `patch` end with this same step.

The report's outcome.js does the same in the browser, and a test holds the two together.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from rama_obo.ontology import reachable
from rama_obo.placement.hierarchy import Hierarchy
from rama_obo.placement.names import Names
from rama_obo.values.suggestions import Suggestion


def settle(names: Names, entries: Sequence[Suggestion]) -> list[Suggestion]:
    """Leave no term without the new terms that it needs, and no edge that others imply. Obstacles say what and why.

    What is wanted must form no cycle.
    """
    waits = _waits(names, entries)
    hierarchy = Hierarchy(names.ontology)
    for entry, obstacles in zip(entries, waits, strict=True):
        for child, parent in () if obstacles else entry.wanted.edges(entry.id):
            hierarchy.add(child, parent)
    return [
        _with(entry, (), (), obstacles) if obstacles else _without_implied(names, hierarchy, entry)
        for entry, obstacles in zip(entries, waits, strict=True)
    ]


def _waits(names: Names, entries: Sequence[Suggestion]) -> list[list[str]]:
    """For each entry, what keeps all that is wanted for it out of the patch."""
    named = [names.rows_named_by(each.term) if each.wanted.parents and not each.existing else [] for each in entries]
    dependants = defaultdict(list)
    for entry, rows in zip(entries, named, strict=True):
        for needed in (*entry.wanted.parents, *(row.key for row in rows)):
            dependants[needed].append(entry.id)
    absent = {entry.id for entry in entries if not (entry.wanted.parents or entry.existing or entry.barred)}
    absent |= {row.key for rows in named for row in rows if row.barred}
    absent |= reachable(absent, lambda needed: (i for i in dependants.get(needed, ()) if i not in names.ontology))
    waits = []
    for entry, rows in zip(entries, named, strict=True):
        parents = entry.wanted.parents
        notes = [f"waits for its new parent {names.describe(parent)}" for parent in parents if parent in absent]
        notes += [f'waits for "{row.term.label}", which one of its axioms names' for row in rows if row.key in absent]
        if entry.wanted.moves and not parents and not entry.existing:
            notes.append("no children are moved under a term that is not accepted")
        waits.append(notes)
    return waits


def _without_implied(names: Names, hierarchy: Hierarchy, entry: Suggestion) -> Suggestion:
    wanted, describe = entry.wanted, names.describe
    parents = [parent for parent in wanted.parents if not hierarchy.implies(entry.id, parent)]
    children = [child for child in wanted.moves if not hierarchy.implies(child, entry.id)]
    notes = [f"{describe(i)} is left out, as the term is below it already" for i in wanted.parents if i not in parents]
    notes += [f"{describe(i)} is not moved, as it is below the term already" for i in wanted.moves if i not in children]
    return _with(entry, parents, children, notes)


def _with(entry: Suggestion, parents: Sequence[str], children: Sequence[str], obstacles: Sequence[str]) -> Suggestion:
    notes = (*(note for note in entry.notes if note not in entry.obstacles), *obstacles)
    return replace(entry, accepted=tuple(parents), moved=tuple(children), notes=notes, obstacles=tuple(obstacles))
