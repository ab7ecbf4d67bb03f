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
from rama_obo.engine.networks.model import Model, Scores
from rama_obo.engine.networks.scorer import IMPOSSIBLE
from rama_obo.engine.reranking.confidence import genus_shares
from rama_obo.engine.reranking.influence import word_influence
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
        """`count` candidates for each query, a few queries at a time."""
        if not self.model.is_reranked(self.batch.independent):
            yield from (part for part, _ in self._by_model(count, self.given))
            return
        parts, listed = self.shortlisted(count)
        rows, device = torch.arange(len(listed.nodes)), self.model.device
        shares = genus_shares(listed, rows if self.batch.independent else torch.zeros_like(rows)).to(device)
        soundness = self.shipped.reranker.soundness(self.batch.queries.texts)
        for part in parts:
            part = self._reranked(part, listed.take(part.rows).to(device), shares[part.rows])
            most = 1.0 if self.batch.independent else soundness[part.rows, None]
            yield part._replace(confidences=part.confidences.clamp(max=most))

    def shortlisted(self, count: int) -> tuple[list[Scored], Shortlist]:
        """The model's own scores, and the shortlists of all the queries."""
        accuracy = self.model.calibration.accuracy[self._kinds].to(self.batch.visible.device)
        shortlister, parts = Shortlister(self.batch, self.given, accuracy), []
        forced = [[*own, *suggested] for own, suggested in zip(self.given, shortlister.suggested, strict=True)]
        for part, found in self._by_model(count, forced):
            shortlister.add(part.rows, found, part.scores.logits, self.shipped.scorer(found)[0].parent)
            parts.append(part)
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
            yield Scored(rows, light, evidence, scores, confidences, calibration.confident_from[kinds]), found

    def _reranked(self, part: Scored, listed: Shortlist, genus_share: Tensor) -> Scored:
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
            influence=word_influence(self.shipped.reranker, listed, reranked),
        )
