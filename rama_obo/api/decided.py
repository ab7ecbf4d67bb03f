"""Applying decisions under every guard, whether they come from a review file or from Python."""

from collections.abc import Mapping

from rama_obo.completion import disjoint_entries
from rama_obo.errors import RamaError
from rama_obo.placement.deciding import Decider
from rama_obo.values.decision import Decision
from rama_obo.values.suggestions import Suggestion


def decided(
    decider: Decider, decisions: Mapping[str, Decision | None], places: Mapping[str, str]
) -> tuple[Suggestion, ...]:
    """As `Decider.apply`, and disjoint parents are refused too. Where several terms cause that, an edit is named."""
    entries, keys = decider.apply(decisions, places), list(decider.entries)
    if clashes := disjoint_entries(decider.ontology, entries):
        number, problem = min(clashes, key=lambda clash: keys[clash[0]] not in decisions)
        parts = places.get(keys[number]), entries[number].label, "cannot be accepted", problem
        raise RamaError(": ".join(filter(None, parts)))
    return entries
