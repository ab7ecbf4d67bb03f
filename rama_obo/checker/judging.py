"""A language model's opinion of a change's edges, which reaches the findings through the rankings."""

from collections.abc import Mapping, Sequence

from rama_obo.checker.change import Change, is_live
from rama_obo.checker.findings import Finding
from rama_obo.checker.models import Models
from rama_obo.judge import Judge
from rama_obo.ontology import Term
from rama_obo.values.new_term import NewTerm
from rama_obo.values.ranking import Judgement, Ranking

ASKED_FOR_EACH = 2  # where only so many doubts are listed, the judge sees this many terms for each


class Judging:
    def __init__(self, model: str, change: Change, models: Models, most_doubts: int | None) -> None:
        self.judge, self.change, self.models = Judge(model, change.teacher), change, models
        self.most_doubts = most_doubts
        self.judgements: dict[str, Judgement] = {}

    def review(self, terms: Sequence[Term], rankings: Mapping[str, Ranking]) -> dict[str, Ranking]:
        """The rankings, after the judge has seen the terms with no parent and those whose parents are least likely."""
        head, teacher = self.change.head, self.change.teacher
        placed = sorted((term for term in terms if term.parents), key=lambda term: _support(term, rankings[term.id]))
        most = None if self.most_doubts is None else ASKED_FOR_EACH * self.most_doubts
        wanted = {term.id for term in [*placed[:most], *(term for term in terms if not term.parents)]}
        known = [*rankings, *(parent.id for term_id in sorted(wanted) for parent in rankings[term_id].parents)]
        rows = {i: head[i] for i in known if i in wanted or (is_live(head, i) and not is_live(teacher, i))}
        batch = [NewTerm(t.label, t.definition, t.id, t.parents, t.synonyms) for t in rows.values()]
        revised = self.judge.review(
            self.models.ranker, batch, [rankings.get(i, Ranking(())) for i in rows], wanted, self.change.is_audit
        )
        self.judgements = {i: each.judgement for i, each in zip(rows, revised, strict=True) if each.judgement}
        return {**rankings, **dict(zip(rows, revised, strict=True))}

    def explained(self, finding: Finding) -> Finding:
        judgement = self.judgements.get(finding.id)
        if not judgement or not (finding.kind == "no-parent" or finding.score is not None):
            return finding
        choice = self.change.name(judgement.parent_id) if judgement.parent_id else "none of the candidates"
        return finding._replace(message=f"{finding.message}; {judgement.saying(f'chose {choice}')}")


def _support(term: Term, ranking: Ranking) -> float:
    """How far the least likely of the term's parents is behind the best candidate."""
    chances = {parent.id: parent.confidence for parent in ranking.parents}
    return min(chances.get(parent, 0.0) for parent in term.parents) - max(chances.values(), default=0.0)
