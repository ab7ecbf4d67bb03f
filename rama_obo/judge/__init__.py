"""A language model as judge of the ranker's shortlist: rankings in, rankings out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from rama_obo.errors import RamaError, warn
from rama_obo.judge.answers import Answer
from rama_obo.judge.endpoint import Endpoint, Reply
from rama_obo.judge.questions import Question, Questions, lot, one_line
from rama_obo.judge.revision import revise
from rama_obo.judge.trial import Trial
from rama_obo.judge.trust import Trust, observe
from rama_obo.ontology import Ontology
from rama_obo.plumbing import progress
from rama_obo.values.new_term import NewTerm
from rama_obo.values.ranking import Judgement, Ranking

if TYPE_CHECKING:
    from rama_obo.engine import Ranker

TO_STAY_HEARD = 0.5  # the standing that a judge must still have after its answers on new terms
MOST_UNCHECKED = 100  # such answers that count, since only the ranker vouches for them
SETTLED = 0.95  # the confidence from which a confident term is not worth a question
MOST_NAMED = 3  # of the terms that got no answer for one cause


class Judge:
    """One model, on one ontology. Making it fails if the model cannot be had, so make it before any slow work."""

    def __init__(self, model: str, ontology: Ontology) -> None:
        if not isinstance(model, str) or not model.strip():
            raise RamaError("the judge must be the name of a model")
        self.ontology, self.endpoint = ontology, Endpoint(model)
        progress.say(f"Sending terms and their candidates to the judge {model} at {self.endpoint.address}")
        self.endpoint.greet()
        self._trial = Trial(ontology, self.endpoint)

    def review(
        self,
        ranker: Ranker,
        terms: Sequence[NewTerm],
        rankings: Sequence[Ranking],
        wanted: Collection[str],
        independent: bool = False,
    ) -> list[Ranking]:
        """The rankings of a batch, with the judge's word on those of the `wanted` terms that are in any doubt."""
        by_id = {term.id: ranking for term, ranking in zip(terms, rankings, strict=True)}
        questions = Questions(self.ontology, terms, rankings, independent)
        doubtful = (term for term in terms if term.id in wanted and not _is_settled(by_id[term.id]))
        asked = [(term, question) for term in doubtful if (question := questions.about(term)).candidates]
        checked = self._trial.passed(ranker, {bool(term.definition) for term, _ in asked}) if asked else None
        if checked is None:
            return list(rankings)
        replies = self.endpoint.ask([question for _, question in asked], "Judging")
        _name_unanswered([term for term, _ in asked], replies)
        judgements, observed = {}, {}
        for (term, question), reply in zip(asked, replies, strict=True):
            if isinstance(reply, Answer):
                judgements[term.id], observed[term.id] = _judgement(question, reply), observe(question, reply)
        new = {term_id: each for term_id, each in judgements.items() if term_id not in self.ontology}
        trust = Trust(checked, [observed[term_id] for term_id in _independent(new, questions.likeliest)])
        if trust.standing < TO_STAY_HEARD:
            warn("the judge's answers on these terms look like guesses, so all results are the ranker's")
            return list(rankings)
        by_id |= {i: revise(by_id[i], judgement, trust.weigh(observed[i])) for i, judgement in judgements.items()}
        return list(by_id.values())


def _is_settled(ranking: Ranking) -> bool:
    best = ranking.parents[0].confidence if ranking.parents else 0.0
    return ranking.confident_from < 1 and best >= max(SETTLED, ranking.confident_from)


def _independent(judgements: Mapping[str, Judgement], likeliest: Mapping[str, str]) -> list[str]:
    """The ranker errs a family at a time, so terms with one best parent count only as often as their answers differ."""
    families = defaultdict(list)
    for term_id in judgements:
        families[likeliest[term_id]].append(term_id)
    counted = (i for ids in families.values() for i in ids[: len({judgements[i].parent_id for i in ids})])
    return sorted(counted, key=lot)[:MOST_UNCHECKED]


def _judgement(question: Question, answer: Answer) -> Judgement:
    ids = ["", *(candidate.id for candidate in question.candidates)]
    return Judgement(ids[answer.parent], ids[answer.same_as], answer.reason)


def _name_unanswered(terms: Sequence[NewTerm], replies: Sequence[Reply]) -> None:
    labels = defaultdict(list)
    for term, reply in zip(terms, replies, strict=True):
        if isinstance(reply, str):
            labels[reply].append(f'"{one_line(term.label, 60)}"')
    for cause, some in labels.items():
        named = ", ".join(some[:MOST_NAMED]) + (f" and {len(some) - MOST_NAMED:,} more" if some[MOST_NAMED:] else "")
        warn(f"the judge gave no answer ({cause}), so the ranker's result stands for {named}")
