"""Which terms of a batch the ontology has gained since they were suggested, under whatever ID."""

from collections.abc import Mapping

from rama_obo.placement.duplicates import MOST_MATCHES, DuplicateFinder, same_name
from rama_obo.values.suggestions import Suggestion


def merged_since(finder: DuplicateFinder, entries: Mapping[str, Suggestion]) -> dict[str, str]:
    """For the key of each entry that was new and no longer is, the ID that it has in the ontology."""
    labels = {same_name(entry.label) for entry in entries.values()}
    found = {key: _merged_as(finder, entry, labels) for key, entry in entries.items() if not entry.existing}
    return {key: term_id for key, term_id in found.items() if term_id}


def _merged_as(finder: DuplicateFinder, entry: Suggestion, labels: set[str]) -> str:
    """A term that `suggest` did not see, with the entry's label, or renamed but with its definition."""
    seen = {match.id for match in entry.matches}
    if len(seen) >= MOST_MATCHES:  # so it may have seen more
        found = finder.twins(entry.term)
    else:
        found = list(finder.labelled(entry.label))
        alike = finder.defined_as(entry.term.definition)
        found += alike if len(alike) == 1 and same_name(alike[0].label) not in labels else ()
    return next((term.id for term in found if term.id not in seen), "")
