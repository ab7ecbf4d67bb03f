"""From the engine's rankings to a consistent batch: no cycle, no redundant parent, duplicates, status."""

from collections.abc import Sequence
from functools import partial

from rama_obo.ontology import Ontology
from rama_obo.placement.assessment import Accept, Assessment, Rules
from rama_obo.placement.batch import Batch, Given
from rama_obo.placement.cycles import choose_parents
from rama_obo.placement.hierarchy import Hierarchy
from rama_obo.placement.plausibility import as_ranked
from rama_obo.placement.settling import settle
from rama_obo.values.ranking import Ranking
from rama_obo.values.suggestions import Suggestion

__all__ = ["Accept", "Batch", "Rules", "often_has_several_parents", "place"]

OFTEN = 0.05  # share of an ontology's own terms; ENVO's release has 0.12, and DO's asserted parents 0.004


def often_has_several_parents(ontology: Ontology) -> bool:
    counts = [len(term.parents) for term in ontology.live if not ontology.is_imported(term.id)]
    return sum(count > 1 for count in counts) > OFTEN * len(counts)


def place(batch: Batch, rankings: Sequence[Ranking], rules: Rules) -> list[Suggestion]:
    hierarchy = Hierarchy(batch.ontology)
    given = _add_given_parents(hierarchy, batch, rankings)
    by_key = {row.key: ranking for row, ranking in zip(batch.rows, rankings, strict=True)}
    passed_over = choose_parents(hierarchy, {key: ranking.parents for key, ranking in by_key.items()})
    assess = partial(Assessment, batch, hierarchy, as_ranked(batch.ontology, by_key), rules)
    suggestions = [
        assess(row, parents, matches, ranking, passed_over[row.key]).suggestion()
        for row, parents, matches, ranking in zip(batch.rows, given, batch.matches, rankings, strict=True)
    ]
    return settle(batch.names, suggestions)


def _add_given_parents(hierarchy: Hierarchy, batch: Batch, rankings: Sequence[Ranking]) -> list[Given]:
    """The likeliest go first, so that a cycle among given parents loses its least likely edge."""
    edges = []
    for number, (given, ranking) in enumerate(zip(batch.given, rankings, strict=True)):
        confidence = {parent.id: parent.confidence for parent in ranking.parents}
        edges += [(-confidence.get(parent, 0.0), number, parent) for parent in given.parents]
    kept = list(batch.given)
    for _, number, parent in sorted(edges):
        if not hierarchy.add_unless_cycle(batch.rows[number].key, parent):
            parents, options, problems = kept[number]
            problem = f"the given parent {batch.names.describe(parent)} would close a cycle"
            kept[number] = Given(tuple(each for each in parents if each != parent), options, (*problems, problem))
    return kept
