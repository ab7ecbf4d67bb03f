"""Each query's best parents by the evidence scorer, with all that the reranker reads of them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from rama_obo.engine.evidence import schema
from rama_obo.engine.evidence.candidates import Candidates
from rama_obo.engine.evidence.query_batch import QueryBatch
from rama_obo.engine.networks.scorer import IMPOSSIBLE, Logits
from rama_obo.engine.ragged import Ragged
from rama_obo.engine.reranking import peers
from rama_obo.engine.reranking.alignment import Aligner, Alignment

SIZE = 40
OF_SCORES = (
    *("own odds", "own share", "general odds", "general share", "chance", "best chance", "leaf odds", "is a leaf"),
    *("parents' chance", "ancestors' chance", "children's chance", "descendants' chance"),
    *("hidden terms placed right", "terms", "rows"),
)
FEATURES = (*schema.FEATURES, *OF_SCORES, *peers.FEATURES)


class Shortlist(NamedTuple):
    """S candidates for each of Q queries."""

    slots: Tensor  # [Q, S], among the candidates
    nodes: Tensor  # [Q, S]
    real: Tensor  # [Q, S]
    logits: Tensor  # [Q, S, 2]: by the scorer as it learned from this ontology, and as it shipped
    features: Tensor  # [Q, S, FEATURES], float16
    parent_words: Tensor  # the rest is an Alignment
    query_words: Tensor
    pairs: Tensor
    partners: Tensor

    @property
    def alignment(self) -> Alignment:
        return Alignment(*self[-len(Alignment._fields) :])

    def feature(self, name: str) -> Tensor:
        """[Q, S]"""
        return self.features[..., FEATURES.index(name)].float()

    def take(self, rows: Tensor) -> "Shortlist":
        return Shortlist(*(column.index_select(0, rows) for column in self))

    def to(self, device: torch.device) -> "Shortlist":
        return Shortlist(*(column.to(device) for column in self))


class Shortlister:
    """Takes the queries of a batch a few at a time. Only when it has them all can the rows hear each other."""

    def __init__(self, batch: QueryBatch, given: Sequence[Sequence[int]], accuracy: Tensor) -> None:
        """`accuracy` [queries] is how often hidden terms that were asked for in the same way were placed right."""
        self._batch, self._accuracy = batch, accuracy
        self._aligner, self._peers = Aligner(batch), peers.Peers(batch, given)
        self.suggested = self._peers.suggested()
        self._suggested = Ragged.of(self.suggested)
        self._parts: list[tuple[Shortlist, Tensor, Tensor]] = []

    def add(self, rows: Tensor, found: Candidates, own: Logits, general: Tensor) -> None:
        """`general` [Q, K] are the parent logits of the scorer as it shipped."""
        found, own = found.to(rows.device), Logits(*(column.to(rows.device) for column in own))
        logits = torch.stack([own.parent, general.to(rows.device)], 2)
        order = logits.mean(2) + 100 * found.among(self._suggested.take(rows))
        order[:, 0] = 4 * IMPOSSIBLE  # the root is never suggested
        slots = order.masked_fill_(~found.real, 4 * IMPOSSIBLE).topk(min(SIZE, order.shape[1])).indices
        real, nodes = found.real.gather(1, slots) & (slots > 0), found.nodes.gather(1, slots)

        chances = (logits.sum(2) / 2).softmax(1)
        leaves = (chances * own.leaf.sigmoid()).sum(1, keepdim=True)
        scores = [
            *(part for each in logits.unbind(2) for part in (each.clamp(-12, 8), each.log_softmax(1).clamp(min=-14))),
            *(chances, chances.amax(1, keepdim=True), own.leaf.clamp(-6, 6), leaves),
            *((share + 0.01).log() for share in found.of_relatives(chances)),
            self._accuracy[rows, None],
            *(torch.tensor(size).log() for size in (min(len(self._batch.graph), 20_000), self._row_count())),
        ]
        columns = found.evidence(slots).half(), _at(torch.stack(torch.broadcast_tensors(*scores), 2), slots).half()
        alignment = self._aligner(rows, nodes, found.nearest_child.gather(1, slots))
        part = Shortlist(slots, nodes, real, _at(logits, slots), torch.cat(columns, 2), *alignment)
        self._parts.append((part, chances.gather(1, slots) * real, leaves[:, 0]))

    def shortlist(self) -> Shortlist:
        parts, chances, leaves = zip(*self._parts, strict=True)
        self._parts = []
        found = joined(parts)
        heard = self._peers.features(found.nodes, torch.cat(chances), torch.cat(leaves))
        return found._replace(features=torch.cat([found.features, torch.stack(list(heard.values()), 2).half()], 2))

    def _row_count(self) -> int:
        return 1 if self._batch.independent else min(len(self._accuracy), 300)


def joined(parts: Iterable[Shortlist]) -> Shortlist:
    return Shortlist(*map(torch.cat, zip(*parts, strict=True)))


def _at(values: Tensor, slots: Tensor) -> Tensor:
    return values.take_along_dim(slots[..., None], 1)
