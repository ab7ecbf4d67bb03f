"""Existing terms are placed again by hiding them from the ranker, a fold at a time."""

from collections.abc import Sequence

from rama_obo.ontology import Ontology
from rama_obo.values.ranking import HIDDEN_SHARE


def folds(term_ids: Sequence[str], known: Ontology, graph: Ontology | None = None) -> list[list[str]]:
    """Spread terms evenly over as few folds as will do, so that none is hidden together with a parent or a child.

    `known` is the ranker's ontology. Parents and children are those of `graph`, if that is another.
    """
    graph = graph or known
    size = max(1, int(HIDDEN_SHARE * len(known.live)))
    found: list[list[str]] = [[] for _ in range(0, len(term_ids), size)]
    fold_of: dict[str, int] = {}
    for term_id in term_ids:
        taken = {fold_of.get(other) for other in (*graph.parents(term_id), *graph.children(term_id))}
        free = [number for number, fold in enumerate(found) if number not in taken and len(fold) < size]
        fold_of[term_id] = min(free, key=lambda number: len(found[number]), default=len(found))
        if not free:
            found.append([])
        found[fold_of[term_id]].append(term_id)
    return [fold for fold in found if fold]
