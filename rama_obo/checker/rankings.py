"""Asking the ranker about terms that may be new, or already part of what it learned from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rama_obo.checker.change import Change, is_live
from rama_obo.ontology import Term
from rama_obo.placement.folds import folds
from rama_obo.plumbing import progress
from rama_obo.values.new_term import NewTerm
from rama_obo.values.ranking import Ranking

if TYPE_CHECKING:
    from rama_obo.engine import Ranker

TOP = 20


def rank(change: Change, terms: Sequence[Term], ranker: Ranker) -> dict[str, Ranking]:
    """New terms go in one batch, so that they can be each other's parents. Old ones are hidden, a fold at a time."""
    old = {term.id: term for term in terms if is_live(change.teacher, term.id)}
    new = [term for term in terms if not is_live(change.teacher, term.id)]
    if new:
        new += [term for term in change.terms if term.label and not is_live(change.teacher, term.id)]
    hidden = [[old[term_id] for term_id in fold] for fold in folds(list(old), change.teacher, change.head)]
    rankings: dict[str, Ranking] = {}
    for batch in progress.track([*filter(None, [new]), *hidden], "Checking edges"):
        rows = _rows(change, batch)
        found = dict(zip(rows, ranker.rank(list(rows.values()), independent=change.is_audit, top=TOP), strict=True))
        rankings |= {term.id: found[term.id] for term in batch}
    return rankings


def _rows(change: Change, batch: Sequence[Term]) -> dict[str, NewTerm]:
    """The terms, and those of their parents that the ranker does not know."""
    head, teacher = change.head, change.teacher
    unknown = [head[p] for term in batch for p in term.parents if is_live(head, p) and not is_live(teacher, p)]
    terms = {term.id: term for term in [*batch, *unknown] if term.label}
    return {
        i: NewTerm(
            t.label, t.definition, i, tuple(p for p in t.parents if p in terms or is_live(teacher, p)), t.synonyms
        )
        for i, t in terms.items()
    }
