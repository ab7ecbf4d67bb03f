"""Summing up a similarity over the children, or other kin, of each candidate."""

import torch
from torch import Tensor

from rama_obo.engine.index.graph import NOBODY
from rama_obo.engine.ragged import Ragged


class Relatives:
    """The terms that `links` gives for each of the candidates [K, Q]."""

    def __init__(self, links: Ragged, nodes: Tensor) -> None:
        self._shape = nodes.shape
        self._kin = links.take(nodes.flatten())
        self._cells = self._kin.values * nodes.shape[1] + self._kin.owners % nodes.shape[1]

    def reduce(self, matrix: Tensor, mode: str) -> Tensor:
        """The sum, mean or max [K, Q] from a matrix [terms, Q]; zero for a candidate with no kin."""
        values = matrix.view(-1).index_select(0, self._cells)
        reduced = torch.segment_reduce(values, mode, lengths=self._kin.lengths, unsafe=True)
        return reduced.masked_fill_(self._kin.lengths == 0, 0).view(self._shape)

    def extremes(self, similarity: Tensor) -> Tensor:
        """Each candidate's most and least alike kin [Q, K, 2], or NOBODY."""
        keys = ((similarity.view(-1)[self._cells] + 2) * 1e6).long() << 32 | self._kin.values  # sorts by similarity
        empty = torch.full((self._shape.numel(),), NOBODY)
        found = [empty.scatter_reduce(0, self._kin.owners, keys, end, include_self=False) for end in ("amax", "amin")]
        ends = torch.stack(found, 1)
        return ends.where(ends == NOBODY, ends & 0xFFFFFFFF).view(*self._shape, 2).transpose(0, 1)
