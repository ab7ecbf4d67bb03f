"""From the engine's rankings to a consistent batch: no cycle, no redundant parent, duplicates, status."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from rama_obo.ontology import Ontology
from rama_obo.placement.assessment import Accept, Assessment, Rules
from rama_obo.placement.batch import Batch, Given
from rama_obo.placement.cycles import choose_parents
from rama_obo.placement.hierarchy import Hierarchy
from rama_obo.placement.plausibility import as_ranked
from rama_obo.placement.settling import settle
from rama_obo.values.decision import Decision
from rama_obo.values.ranking import Ranking
from rama_obo.values.suggestions import Suggestion

__all__ = ["Accept", "Batch", "Rules", "often_has_several_parents", "place"]

OFTEN = 0.05  # share of an ontology's own terms; ENVO's release has 0.12, and DO's asserted parents 0.004


def often_has_several_parents(ontology: Ontology) -> bool:
    counts = [len(term.parents) for term in ontology.live if not ontology.is_imported(term.id)]
    return sum(count > 1 for count in counts) > OFTEN * len(counts)


def place(
    batch: Batch, rankings: Sequence[Ranking], rules: Rules, decisions: Mapping[str, Decision] | None = None
) -> list[Suggestion]:
    """`decisions` are those kept from an earlier run, by the key of their row. All else gives way to them."""
    decisions = decisions or {}
    wanted = [*(given.parents for given in batch.given), *(decision.parents for decision in decisions.values())]
    hierarchy = Hierarchy(batch.ontology, batch.unranked(chain(*wanted)))
    for key, decision in decisions.items():
        for edge in decision.edges(key):
            hierarchy.add(*edge)
    given = _add_given_parents(hierarchy, batch, rankings)
    by_key = {row.key: ranking for row, ranking in zip(batch.rows, rankings, strict=True)}
    passed_over = choose_parents(hierarchy, {key: ranking.parents for key, ranking in by_key.items()})
    assess = partial(Assessment, batch, hierarchy, as_ranked(batch.ontology, by_key), rules)
    suggestions = [
        assess(row, parents, matches, ranking, passed_over[row.key], decisions.get(row.key)).suggestion()
        for row, parents, matches, ranking in zip(batch.rows, given, batch.all_matches(rankings), rankings, strict=True)
    ]
    return settle(batch.names, [_with_possible_moves(hierarchy, batch, each) for each in suggestions])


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


def _with_possible_moves(hierarchy: Hierarchy, batch: Batch, entry: Suggestion) -> Suggestion:
    parents, moves = entry.proposal.parents, entry.proposal.moves
    possible = tuple(child for child in moves if hierarchy.add_unless_cycle(child, entry.id))
    notes = [f"moving {batch.names.describe(child)} would close a cycle" for child in moves if child not in possible]
    return replace(entry, proposal=Decision(parents, possible), notes=(*entry.notes, *notes)) if notes else entry
