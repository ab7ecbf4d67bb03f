"""What the models think of new edges, and which parents they would choose."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

from rama_obo.checker.change import Change, is_live
from rama_obo.checker.findings import Finding, Suggested, in_order
from rama_obo.checker.models import Link, Models
from rama_obo.checker.rankings import rank
from rama_obo.ontology import Term
from rama_obo.values.ranking import RankedParent, Ranking

DOUBT = -6.6  # the score under which an edge is doubtful; `python -m tools.fit_check` makes it, and the weights
SIBLING_WEIGHT = 12.0
VERIFIER_WEIGHT = 3.0
LEAST_CONFIDENCE = 1e-4
SUGGESTIONS = 3
Review = Callable[[Sequence[Term], Mapping[str, Ranking]], dict[str, Ranking]]  # a judge's


def consult(
    change: Change, findings: Sequence[Finding], models: Models, most: int | None, review: Review | None = None
) -> list[Finding]:
    """The findings, now with parents for terms that have none, and the `most` doubtful of the other new edges."""
    links = links_to_judge(change, findings) if most != 0 else []
    orphans = {f.id: change.head[f.id] for f in findings if f.kind == "no-parent" and f.label}
    if not (links or orphans) or not any(term.label for term in change.teacher.live):
        return list(findings)
    terms = [*orphans.values(), *dict(links)]
    rankings = rank(change, terms, models.ranker)
    rankings = review(terms, rankings) if review else rankings
    advice = {i: _suggest(change, _possible(change, term, rankings[i])) for i, term in orphans.items()}
    advised = [f._replace(suggestions=advice.get(f.id, ())) if f.kind == "no-parent" else f for f in findings]
    return advised + in_order(doubtful(change, links, rankings, models))[:most]


def links_to_judge(change: Change, findings: Sequence[Finding]) -> list[Link]:
    """New edges between labelled terms, unless the base implied them or a finding already names them."""
    head, faulty = change.head, {(finding.id, finding.parent_id) for finding in findings}
    return [
        (term, head[parent])
        for term, parent in change.edges()
        if change.is_new_edge(term.id, parent) and (term.id, parent) not in faulty and is_live(head, parent)
        if term.label and head[parent].label and not change.before.is_within(term.id, parent)
    ]


def doubtful(
    change: Change, links: Sequence[Link], rankings: Mapping[str, Ranking], models: Models
) -> Iterator[Finding]:
    """A score is the ranker's log odds plus the verifier's weighted score, which is asked only where it matters."""
    odds = {link: ranker_odds(change, *link, rankings[link[0].id]) for link in links}
    unsure = [link for link in links if odds[link] - VERIFIER_WEIGHT < DOUBT]
    for (term, parent), verdict in zip(unsure, models.verify(unsure), strict=True):
        score = odds[term, parent] + VERIFIER_WEIGHT * verdict
        if score < DOUBT:
            better = _suggest(change, _rivals(change, term, parent, rankings[term.id]))
            says = f"may not be a kind of {change.name(parent.id)}"
            more = {"score": round(score, 2), "suggestions": better}
            yield change.finding("doubtful-parent", "warning", term, says, parent.id, **more)


def ranker_odds(change: Change, term: Term, parent: Term, ranking: Ranking) -> float:
    """Log odds of the parent against its best rival.

    As is_a is transitive, candidates below the parent speak for it. Its siblings speak against it twice: a distant
    rival may be a second true parent, but siblings mostly exclude each other. The term's other parents are rivals
    too, or a right parent would shield a wrong one; as a curator chose both, they count only once.
    """
    candidates, rivals = _possible(change, term, ranking), _rivals(change, term, parent, ranking)
    support = sum(each.confidence for each in candidates if change.now.is_within(each.id, parent.id))
    best = max((each.confidence for each in candidates if not change.now.is_within(each.id, parent.id)), default=0.0)
    siblings = sum(each.confidence for each in rivals if set(parent.parents) & set(change.head.parents(each.id)))
    return math.log((support + LEAST_CONFIDENCE) / (best + LEAST_CONFIDENCE)) - SIBLING_WEIGHT * siblings


def _rivals(change: Change, term: Term, parent: Term, ranking: Ranking) -> list[RankedParent]:
    """The candidates that the term does not have as parents, and that do not lie below this one."""
    candidates = _possible(change, term, ranking)
    return [each for each in candidates if each.id not in term.parents and not change.now.is_within(each.id, parent.id)]


def _possible(change: Change, term: Term, ranking: Ranking) -> list[RankedParent]:
    """The candidates that the change has left live, and that would make no cycle."""
    return [p for p in ranking.parents if is_live(change.head, p.id) and not change.now.is_within(p.id, term.id)]


def _suggest(change: Change, candidates: Sequence[RankedParent]) -> tuple[Suggested, ...]:
    return tuple(Suggested(each.id, change.head.label(each.id), each.confidence) for each in candidates[:SUGGESTIONS])
