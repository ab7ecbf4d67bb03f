"""Terms that exist twice."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from rama_obo.checker.change import Change, is_live
from rama_obo.checker.findings import Finding
from rama_obo.ontology import Ontology, Term
from rama_obo.placement.duplicates import DuplicateFinder, same_name
from rama_obo.placement.suspects import suspects
from rama_obo.values.match import Match
from rama_obo.values.ranking import Ranking


def duplicates(change: Change) -> Iterator[Finding]:
    for term, matches in _audit(change) if change.is_audit else _newly_matched(change):
        certain = [match for match in matches if _has_same_label(term, match)]
        if certain:
            says = f"has the same label as {', '.join(match.id for match in certain)}"
            yield change.finding("duplicate", "error", term, says, other_id=certain[0].id)
        elif matches:
            says = "; ".join(map(str, matches))
            yield change.finding("duplicate", "warning", term, says, other_id=matches[0].id)


def suspected(change: Change, findings: Sequence[Finding], rankings: Mapping[str, Ranking]) -> Iterator[Finding]:
    """The new terms that the models take for another, where their names have not given them away."""
    head, found = change.head, {finding.id for finding in findings if finding.kind == "duplicate"}
    for term_id, ranking in rankings.items():
        if change.is_new(term_id) and term_id not in found:
            told_apart = partial(_are_related, change, term_id)
            matches = [each for each in suspects(ranking, (), head.label, told_apart) if is_live(head, each.id)]
            says = list(map(str, matches))
            if ranking.judgement and ranking.judgement.same_as and ranking.judgement.reason:
                says.append(ranking.judgement.saying("says"))
            if matches:
                yield change.finding("duplicate", "warning", head[term_id], "; ".join(says), other_id=matches[0].id)


def _are_related(change: Change, one: str, other: str) -> bool:
    return change.now.is_within(one, other) or change.now.is_within(other, one)


def _has_same_label(term: Term, match: Match) -> bool:
    return match.kind != "obsolete" and same_name(term.label) == same_name(match.label)


def _audit(change: Change) -> Iterator[tuple[Term, Sequence[Match]]]:
    """Equal labels only, as a grown ontology shares many synonyms on purpose; and each pair once."""
    finder, audited = DuplicateFinder(change.head), {term.id for term in change.terms}
    for term in change.terms:
        twins = finder.labelled(term.label)[:2]
        other = next((twin for twin in twins if twin is not term), None)
        if other and (other is twins[0] or other.id not in audited):
            yield term, [Match("label", other.id, other.label, other.label)]


def _newly_matched(change: Change) -> Iterator[tuple[Term, Sequence[Match]]]:
    """What each new or renamed term matches, and did not match under its old names."""
    base = change.base
    named = {t.id: t for t in change.terms if change.is_new(t.id) or _names(t) != _names(base[t.id])}
    if not named:
        return
    finder = DuplicateFinder(Ontology(term for term in change.head.values() if term.id not in named))
    old_terms = [base[term_id] for term_id in named if not change.is_new(term_id)]
    known = {
        (term.id, match.id, _has_same_label(term, match))
        for term, matches in zip(old_terms, finder.find(old_terms), strict=True)
        for match in matches
    }
    for term, matches in zip(named.values(), finder.find(list(named.values())), strict=True):
        fresh = [match for match in matches if (term.id, match.id, _has_same_label(term, match)) not in known]
        yield term, [match for match in fresh if term.id not in change.head[match.id].replaced_by]


def _names(term: Term) -> tuple[str, tuple[str, ...]]:
    return term.label, term.synonyms
