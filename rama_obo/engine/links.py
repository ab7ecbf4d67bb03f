"""Sparse evidence: values for the few pairs of a query and a term that have any."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor


class Links(NamedTuple):
    """A pair may come several times, and its strongest value counts."""

    source: Tensor  # [links]
    target: Tensor  # [links]
    values: dict[str, Tensor]  # [links] for each name, never below zero

    @classmethod
    def joined(cls, parts: Sequence["Links"]) -> "Links":
        names = dict.fromkeys(name for part in parts for name in part.values)
        values = {
            name: torch.cat([part.values.get(name, torch.zeros(len(part.source))) for part in parts]) for name in names
        }
        return cls(torch.cat([part.source for part in parts]), torch.cat([part.target for part in parts]), values)

    def take(self, kept: Tensor) -> "Links":
        return Links(self.source[kept], self.target[kept], {name: own[kept] for name, own in self.values.items()})

    def of_rows(self, rows: Tensor) -> "Links":
        """Those of a run of sources, which are numbered afresh."""
        own = self.take(((self.source >= rows[0]) & (self.source <= rows[-1])).nonzero()[:, 0])
        return own._replace(source=own.source - rows[0])

    def dense(self, values: Tensor, terms: int, sources: int) -> Tensor:
        """`values` [links] as a matrix [terms, sources]."""
        cells = self.target * sources + self.source
        return torch.zeros(terms * sources).scatter_reduce_(0, cells, values, "amax").view(terms, sources)

    def at(self, slots: Tensor, count: int, prefix: str = "") -> dict[str, Tensor]:
        """Each value for `count` candidates [count, sources], given the slot of every term [terms, sources]."""
        columns = slots.shape[1]
        cells = slots[self.target, self.source] * columns + self.source
        table = torch.zeros(len(self.values), (count + 1) * columns)
        table.scatter_reduce_(1, cells.expand(len(table), -1), torch.stack(list(self.values.values())), "amax")
        return {prefix + name: own.view(-1, columns)[:count] for name, own in zip(self.values, table, strict=True)}
