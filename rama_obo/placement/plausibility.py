"""Whether a parent that a curator gave is far from every parent that the engine finds plausible."""

from collections.abc import Mapping

from rama_obo.ontology import ROOT, Ontology
from rama_obo.placement.hierarchy import Hierarchy
from rama_obo.values.ranking import Ranking
from rama_obo.values.reference_term import ReferenceTerm

PLAUSIBLE = 10  # how many of the best parents are; a ranking must be asked for at least so many
# In a small ontology the relatives of ten terms are most of it, so fewer count, unless they have a real chance.
FEWEST, TERMS_FOR_EACH, REAL_CHANCE = 3, 25, 0.01


def is_far(parent: str, ranking: Ranking, graph: Hierarchy) -> bool:
    """Whether a parent is none of the plausible ones, nor an ancestor, a child or a sibling of one.

    `graph` is `as_ranked`, since rows may be each other's parents.
    """
    count = max(FEWEST, len(graph.ontology.live) // TERMS_FOR_EACH)
    ranked = enumerate(ranking.parents[:PLAUSIBLE])
    best = {each.id for place, each in ranked if place < count or each.confidence >= REAL_CHANCE}
    if not best or any(graph.is_within(each, parent) for each in best):
        return False
    best_and_parents = best.union(*map(graph.parents, best)) - {ROOT}
    return best_and_parents.isdisjoint(graph.parents(parent))


def is_far_in_reference(parent: ReferenceTerm, ranking: Ranking, graph: Hierarchy) -> bool:
    """The engine cannot see a reference's term, so that goes by its ancestors in the ontology, if it has any."""
    return bool(parent.below) and all(is_far(ancestor, ranking, graph) for ancestor in parent.below)


def as_ranked(ontology: Ontology, rankings: Mapping[str, Ranking]) -> Hierarchy:
    """The ontology with each row under its best parent. Under given ones, rows would vouch for a shared slip."""
    hierarchy = Hierarchy(ontology)
    for row, ranking in rankings.items():
        if ranking.parents:
            hierarchy.add(row, ranking.parents[0].id)
    return hierarchy
