"""Terms as an agent is shown them. It pays for every word, so what is empty is left out and what is long is cut."""

from collections.abc import Iterable, Sequence
from typing import Any

from rama_obo.ontology import Ontology, Term
from rama_obo.values.suggestions import Suggestions

Answer = dict[str, Any]

BRIEF = 240  # characters of a definition, where several terms are listed


def filled(**fields: Any) -> Answer:
    return {name: value for name, value in fields.items() if value not in ("", None, [], (), {}) and value is not False}


def named(ontology: Ontology, term_id: str) -> str:
    """As the tools take a term too."""
    label = ontology.label(term_id)
    return f"{term_id} ({label})" if label else term_id


def all_named(ontology: Ontology, term_ids: Iterable[str]) -> list[str]:
    return [named(ontology, each) for each in term_ids]


def some(items: Sequence[Any], limit: int) -> list[Any]:
    return [*items[:limit], *([f"... and {len(items) - limit:,} more"] if len(items) > limit else [])]


def term_of(ontology: Ontology, term_id: str) -> Term:
    """A parent that the file never declares has nothing but its ID."""
    return ontology.get(term_id) or Term(term_id)


def shortened(definition: str) -> str:
    return definition if len(definition) <= BRIEF else f"{definition[:BRIEF]}..."


def brief(ontology: Ontology, term_id: str) -> Answer:
    """What tells a term from others, besides its ID and label."""
    term = term_of(ontology, term_id)
    return filled(
        definition=shortened(term.definition),
        parents=all_named(ontology, term.parents),
        obsolete=term.obsolete,
        replaced_by=all_named(ontology, term.replaced_by),
    )


def matched(result: Suggestions, term_id: str) -> Answer:
    """As `brief`, for a term that may be a reference's."""
    if term := result.reference_terms.get(term_id):
        return filled(definition=shortened(term.definition), to_import_from=term.reference)
    return brief(result.ontology, term_id)
