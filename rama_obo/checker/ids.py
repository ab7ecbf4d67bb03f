"""IDs that do not name one thing for good."""

from collections import Counter
from collections.abc import Iterator

from rama_obo.checker.change import Change
from rama_obo.checker.findings import Finding
from rama_obo.ontology import Ontology
from rama_obo.values.suggestions import is_temporary


def faults(change: Change) -> Iterator[Finding]:
    yield from _fused(change)
    yield from _shared(change)
    yield from _temporary(change)


def _fused(change: Change) -> Iterator[Finding]:
    """ROBOT makes one term of two that were given the same ID, even if one of them is obsolete."""
    gained = _rival_counts(change.head) - _rival_counts(change.base)
    for term_id, field, texts in change.head.rivals:
        if gained[term_id, field] and _is_judged(change, term_id) and term_id not in change.head.other_ids:
            quoted = ", ".join(f'"{text}"' for text in texts)
            says = f"has {len(texts)} {field}s, as when two terms are given one ID: {quoted}"
            yield change.finding("id-clash", "error", change.head[term_id], says)


def _rival_counts(ontology: Ontology) -> Counter[tuple[str, str]]:
    return Counter((rivals.id, rivals.field) for rivals in ontology.rivals for _ in rivals.texts)


def _shared(change: Change) -> Iterator[Finding]:
    head, base = change.head, change.base
    for term_id, kind in head.other_ids.items():
        if _is_judged(change, term_id) and not (term_id in base and term_id in base.other_ids):
            says = f"shares its ID with {'an' if kind[0] in 'aeiou' else 'a'} {kind}"
            yield change.finding("id-clash", "error", head[term_id], says)


def _is_judged(change: Change, term_id: str) -> bool:
    """An audit is of the ontology's own terms."""
    return term_id in change.head and (change.head.is_own(term_id) or not change.is_audit)


def _temporary(change: Change) -> Iterator[Finding]:
    for term in change.head.live:
        if is_temporary(term.id) and change.is_new(term.id):
            says = "has a temporary ID; give it a lasting one, as `suggest --id-range` does"
            yield change.finding("temporary-id", "error", term, says)
