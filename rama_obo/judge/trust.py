"""How far a judge's answer should move the ranker's chances.

A judge that states the confidence s knows the answer with the chance skill × s. Otherwise it errs, taking a wrong
candidate by the ranker's chances, or it echoes the ranker's first, or it takes any at all. Its skill, and its mixture
of those three ways, follow from its answers by Bayes' rule. An echo and a blind guess say nothing, and earn nothing.
"""

from collections.abc import Collection, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from rama_obo.judge.answers import Answer
from rama_obo.judge.questions import Question

FALLIBLE = 0.1  # the share of the ranker's chances that is spread evenly, lest it rule a candidate out
BY_HEART = 0.05  # the chance that a judge has old terms by heart, so that they say nothing of its skill
LEAST_SKILL = 0.5  # of a judge that is worth hearing

# Every judge that is considered, all alike likely at first: a column of skills, and a row of mixtures.
_SKILLS = np.linspace(0.025, 0.975, 20)[:, None]
_MIXTURES = np.array([parts for parts in product(range(1, 19, 2), repeat=3) if sum(parts) == 19]).T[:, None] / 19


class Observation(NamedTuple):
    """An answer: its stated confidence, and its chance in each way in which it could come about."""

    confidence: float
    if_known: float
    if_erred: float
    if_echoed: float
    if_blind: float

    def ways(self) -> np.ndarray:
        """For each way, skill and mixture: the chance that the judge goes that way and gives this answer."""
        knows = _SKILLS * self.confidence * np.ones_like(_MIXTURES[:1])
        return np.concatenate([knows, (1 - knows) * _MIXTURES]) * np.array(self[1:])[:, None, None]


class Weight(NamedTuple):
    """The chances that the judge knew an answer and that it erred. What is left is the chance that it says nothing."""

    knew: float
    erred: float


def observe(question: Question, answer: Answer, right: Collection[int] = ()) -> Observation:
    """`right` holds the numbers of the right candidates, where they are known."""
    listed = [candidate.confidence for candidate in question.candidates]
    chances = np.array([max(0.0, 1 - sum(listed)), *listed])
    chances = (1 - FALLIBLE) * chances / chances.sum() + FALLIBLE / len(chances)
    truth = np.isin(range(len(chances)), list(right)) / len(right) if right else chances
    as_mistake = chances[answer.parent] / (1 - chances)  # for each candidate that may be the right one
    if_erred = 0.0 if answer.parent in right else np.delete(truth * as_mistake, answer.parent).sum()
    is_first = answer.parent == 1 + np.argmax(listed)
    return Observation(answer.confidence, truth[answer.parent], if_erred, float(is_first), 1 / len(chances))


class Trust:
    """What is believed of a judge, after answers that were checked, and others that only the ranker can vouch for."""

    def __init__(self, checked: Sequence[Observation], unchecked: Sequence[Observation] = ()) -> None:
        tried = _normalised(_log_likelihood(checked))
        on_new_terms = (1 - BY_HEART) * tried + BY_HEART / tried.size
        self._belief = _normalised(np.log(on_new_terms) + _log_likelihood(unchecked))

    @property
    def standing(self) -> float:
        """The chance that the judge is worth hearing."""
        return float(self._belief[_SKILLS[:, 0] > LEAST_SKILL].sum())

    def weigh(self, observation: Observation) -> Weight:
        ways = observation.ways()
        knew, erred, *_ = (self._belief * ways / ways.sum(0)).sum((1, 2)).tolist()
        return Weight(knew, erred)


def _log_likelihood(observations: Sequence[Observation]) -> np.ndarray:
    return sum((np.log(each.ways().sum(0)) for each in observations), np.zeros((len(_SKILLS), _MIXTURES.shape[-1])))


def _normalised(logs: np.ndarray) -> np.ndarray:
    chances = np.exp(logs - logs.max())
    return chances / chances.sum()
