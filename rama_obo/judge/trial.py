"""The trial that a judge must pass on an ontology before it is sent a new term."""

from __future__ import annotations

from functools import cache, partial
from typing import TYPE_CHECKING

from rama_obo.errors import warn
from rama_obo.judge.answers import Answer
from rama_obo.judge.endpoint import Endpoint, Reply
from rama_obo.judge.hidden_terms import HiddenTerm, hidden_terms
from rama_obo.judge.trust import Observation, Trust, observe
from rama_obo.ontology import Ontology
from rama_obo.plumbing import progress
from rama_obo.values.ranking import SHORTLIST

if TYPE_CHECKING:
    from rama_obo.engine import Ranker

QUESTIONS = 20
OPEN_FROM, OPEN_TO = 0.2, 0.96  # between these standings, a judge is asked as many again
TO_PASS = 0.8


class Trial:
    def __init__(self, ontology: Ontology, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._hidden = cache(
            lambda ranker, defined: hidden_terms(ontology, partial(ranker.rank, top=SHORTLIST), defined)
        )

    def passed(self, ranker: Ranker, kinds: set[bool]) -> list[Observation] | None:
        """The judge's answers, or None if it fails. `kinds` says whether the new terms have definitions."""
        checked = self._ask(ranker, kinds)
        record = f"placed {sum(each.if_known > 0 for each in checked)} of {len(checked)} hard hidden terms rightly"
        if Trust(checked).standing < TO_PASS:
            verdict = "That shows no knowledge beyond the ranker's, and earns it no trust here"
            warn(f"the judge {record}. {verdict}, so all results are the ranker's")
            return None
        progress.say(f"The judge {record}")
        return checked

    def _ask(self, ranker: Ranker, kinds: set[bool]) -> list[Observation]:
        asked: list[tuple[HiddenTerm, Reply]] = []
        for _ in range(2):
            more = self._next(ranker, kinds, {term.id for term, _ in asked})
            asked += zip(more, self.endpoint.ask([term.question for term in more], "Trying the judge"), strict=True)
            checked = [observe(term.question, reply, term.right) for term, reply in asked if isinstance(reply, Answer)]
            if not checked or not OPEN_FROM < Trust(checked).standing < OPEN_TO:
                break
        if causes := [reply for _, reply in asked if isinstance(reply, str)]:
            why = "; ".join(sorted(set(causes)))
            warn(f"the judge gave no answer on {len(causes)} of {len(asked)} hidden terms ({why})")
        return checked

    def _next(self, ranker: Ranker, kinds: set[bool], taken: set[str]) -> list[HiddenTerm]:
        """Hidden terms are asked as the new ones are: with definitions, without, or half and half."""

        def fresh(defined: bool, count: int) -> list[HiddenTerm]:
            return [term for term in self._hidden(ranker, defined) if term.id not in taken][:count] if count else []

        defined = fresh(True, QUESTIONS // len(kinds) if True in kinds else 0)
        taken = taken | {term.id for term in defined}
        return defined + fresh(False, QUESTIONS - len(defined))
