"""What the rows of a batch say about each other. Each claims a parent by a quick guess, in place of an edge."""

import torch
from torch import Tensor

from rama_obo.engine.evidence.query_batch import SHARPNESS, QueryBatch
from rama_obo.engine.evidence.relatives import Relatives
from rama_obo.engine.evidence.retrieval import Retrieval
from rama_obo.engine.index.graph import NOBODY, ROOT_NODE
from rama_obo.engine.index.similarity import WIDER_MEASURES
from rama_obo.engine.ragged import Ragged

MANY = 12  # claims. Real batches have families far larger than any in training, and more must not count for more.


class RowVotes:
    def __init__(self, batch: QueryBatch, retrieval: Retrieval) -> None:
        self._batch = batch
        self.parents, self._chances = torch.full((len(batch),), NOBODY), torch.zeros(len(batch))
        rows = torch.arange(len(batch.graph), len(batch))
        rows = rows if len(rows) > 1 else rows[:0]  # nobody would hear the claim of an only row
        if len(rows):
            self.parents[rows], self._chances[rows] = retrieval.first_guesses(batch)
        self._claimants = Ragged.grouped(self.parents[rows], rows, len(batch))

    def features(self, rows: Tensor, similarity: dict[str, Tensor], nodes: Tensor) -> dict[str, Tensor]:
        """Evidence [K, Q] about the candidates `nodes` [K, Q] of the queries in `rows`."""
        batch, claimants = self._batch, Relatives(self._claimants, nodes)
        own = torch.full_like(rows, ROOT_NODE) if batch.independent else rows + len(batch.graph)
        chances = self._chances[:, None] * (torch.arange(len(batch))[:, None] != own)
        inner = batch.facts["looks inner"].relu()[:, None]
        unclaimed = (1 - self._claimants.reduce(self._chances[:, None], "sum")).relu()
        say = (similarity["family"] * SHARPNESS / 2).softmax(0) * chances
        claimed, sure = self.parents[nodes], self._chances[nodes]
        return {
            "claims": claimants.reduce(chances, "sum").clamp(max=MANY).log1p(),
            "inner claims": claimants.reduce(chances * inner**2, "sum").clamp(max=MANY).log1p(),
            "empty family below": claimants.reduce(chances.sqrt() * inner * unclaimed, "max"),
            "claims the query": (claimed == own) * sure,
            "claims what the query does": (claimed == self.parents[own]) * sure,
            "sure of its own claim": sure,
            **{f"best claimant: {measure}": claimants.reduce(similarity[measure], "max") for measure in WIDER_MEASURES},
            "vote of rows": claimants.reduce(say, "sum").sqrt(),
        }
