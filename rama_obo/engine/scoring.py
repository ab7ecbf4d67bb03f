"""From a batch of queries to scored candidates: retrieval, the model of this ontology, and then the reranker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from rama_obo.engine import explanations
from rama_obo.engine.evidence.candidates import Candidates
from rama_obo.engine.evidence.features import Evidence
from rama_obo.engine.evidence.query_batch import QueryBatch
from rama_obo.engine.networks.calibration import kind_of
from rama_obo.engine.networks.model import EvidenceModel, Model, Scores
from rama_obo.engine.networks.scorer import IMPOSSIBLE, EvidenceScorer
from rama_obo.engine.reranking.confidence import ANSWERS, genus_shares, modifiers
from rama_obo.engine.reranking.influence import without_words, word_influence
from rama_obo.engine.reranking.shortlist import Shortlist, Shortlister
from rama_obo.engine.storage.shipped import Shipped


class Scored(NamedTuple):
    """Q queries with K candidates."""

    rows: Tensor  # [Q]
    found: Candidates  # without their features, which are large
    evidence: Tensor  # [Q, K, *]: those that `explanations` puts into words
    scores: Scores
    confidences: Tensor  # [Q, K]
    confident_from: Tensor  # [Q]
    influence: tuple[Tensor, Tensor] | None = None  # slots [Q, n], and how far each word moves them [Q, n, words]


@dataclass(frozen=True)
class Scoring:
    model: Model
    shipped: Shipped
    batch: QueryBatch
    given: Sequence[Sequence[int]]
    everything: bool = False

    def scored(self, count: int) -> Iterator[Scored]:
        """`count` candidates for each query, a few queries at a time.

        Terms that are placed independently are mostly old ones, hidden as in training. The model is measured on
        those, and the reranker would add nothing.
        """
        if self.batch.independent or not isinstance(self.model, EvidenceModel):
            yield from (part for part, _ in self._by_model(count, self.given))
            return
        parts, listed = self.shortlisted(count, self.model.scorer)
        device = self.model.device
        shares = genus_shares(listed, torch.zeros(len(listed.nodes), dtype=torch.long)).to(device)
        soundness = self.shipped.reranker.soundness(self.batch.queries.texts)
        for part, fall in parts:
            part = self._reranked(part, listed.take(part.rows).to(device), shares[part.rows], fall)
            yield part._replace(confidences=part.confidences.minimum(soundness[part.rows, None]))

    def shortlisted(self, count: int, scorer: EvidenceScorer) -> tuple[list[tuple[Scored, Tensor]], Shortlist]:
        """The model's own scores, each with how far they fall without the query's words, and all the shortlists."""
        accuracy = self.model.calibration.accuracy[self._kinds].to(self.batch.visible.device)
        shortlister, parts = Shortlister(self.batch, self.given, accuracy), []
        forced = [[*own, *suggested] for own, suggested in zip(self.given, shortlister.suggested, strict=True)]
        for part, found in self._by_model(count, forced):
            shortlister.add(part.rows, found, part.scores.logits, self.shipped.scorer(found)[0].parent)
            parts.append((part, part.scores.logits.parent - without_words(scorer, found)))
        return parts, shortlister.shortlist()

    @property
    def _kinds(self) -> Tensor:
        return kind_of(self.batch.queries.texts.defined, self.batch.independent).to(self.model.device)

    def _by_model(self, count: int, forced: Sequence[Sequence[int]]) -> Iterator[tuple[Scored, Candidates]]:
        model, calibration = self.model, self.model.calibration
        for rows, found in Evidence(self.batch, model.retrieval, count, model.settings.reach).candidates(forced):
            found, kinds = found.to(model.device), self._kinds[rows.to(model.device)]
            scores = model(self.batch.queries.texts.encodings.states, found, everything=self.everything)
            evidence = torch.stack(list(map(found.feature, explanations.FEATURES)), 2).half()
            light = found._replace(compared=found.compared.new_empty(0), other=found.other.new_empty(0))
            confidences = calibration(scores.logits.parent, kinds)
            is_modifier = modifiers(found).gather(1, scores.logits.parent.argmax(1, True))[:, 0] > 0
            for_modifiers = self.shipped.reranker.confident_from[ANSWERS.index("modifier")]
            confident_from = calibration.confident_from[kinds].where(~is_modifier, for_modifiers)
            yield Scored(rows, light, evidence, scores, confidences, confident_from), found

    def _reranked(self, part: Scored, listed: Shortlist, genus_share: Tensor, fall: Tensor) -> Scored:
        """What the shortlist left out keeps its order, below the last that it holds."""
        reranked, own = self.shipped.reranker(listed, genus_share), part.scores.logits.parent
        last = reranked.logits.masked_fill(~listed.real, -IMPOSSIBLE).amin(1, True)
        gap = (own - own.gather(1, listed.slots).masked_fill(~listed.real, -IMPOSSIBLE).amin(1, True)).clamp(max=-0.01)
        parent = (last + gap).scatter(1, listed.slots, reranked.logits)
        parent[:, 0] = own[:, 0]  # the root
        logits = part.scores.logits._replace(parent=parent)
        return part._replace(
            scores=Scores(logits, logits.positions(part.found)),
            confidences=parent.sigmoid(),
            confident_from=reranked.confident_from,
            influence=word_influence(listed, reranked.logits, fall.gather(1, listed.slots)),
        )
