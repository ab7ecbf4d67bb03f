"""Texts as weighted sets of words or character trigrams."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from rama_obo.engine.ragged import Ragged

BUCKETS = 1 << 20


@dataclass(frozen=True)
class Bags:
    items: Ragged  # distinct buckets of each text
    weights: Tensor  # [items]

    @classmethod
    def of(cls, texts: Ragged) -> "Bags":
        pairs = np.sort((texts.owners * BUCKETS + texts.values % BUCKETS).numpy(force=True))
        distinct = torch.as_tensor(pairs[np.diff(pairs, prepend=-1) > 0])
        return cls.unweighted(Ragged(distinct % BUCKETS, torch.bincount(distinct // BUCKETS, minlength=len(texts))))

    @classmethod
    def unweighted(cls, items: Ragged) -> "Bags":
        return cls(items, torch.ones(len(items.values)))

    def counts(self, rows: Tensor | None = None) -> Tensor:
        """In how many texts each bucket occurs [BUCKETS]."""
        return torch.bincount((self.items if rows is None else self.items.take(rows)).values, minlength=BUCKETS).float()

    def weighted(self, table: Tensor) -> "Bags":
        """Each bucket with its weight in `table` [BUCKETS]."""
        return Bags(self.items, table[self.items.values])

    def totals(self) -> Tensor:
        return torch.zeros(len(self.items)).index_add_(0, self.items.owners, self.weights)

    def normalized(self, power: int) -> "Bags":
        """Scaled to a sum (power 1) or a length (power 2) of one."""
        norms = Bags(self.items, self.weights**power).totals() ** (1 / power)
        return Bags(self.items, self.weights / norms[self.items.owners])

    def take(self, rows: Tensor) -> "Bags":
        return Bags(self.items.take(rows), Ragged(self.weights, self.items.lengths).take(rows).values)

    def dot(self, queries: "Bags") -> Tensor:
        """[texts, queries]. Only the queries' own buckets are made dense."""
        buckets, numbers = queries.items.values.unique(return_inverse=True)
        table = torch.zeros(len(buckets) + 1, len(queries.items))
        table[numbers + 1, queries.items.owners] = queries.weights
        lookup = torch.zeros(BUCKETS, dtype=torch.int32)
        lookup[buckets] = torch.arange(1, len(table), dtype=torch.int32)
        rows = lookup.index_select(0, self.items.values)
        return torch.nn.functional.embedding_bag(
            rows, table, self.items.starts.int(), mode="sum", per_sample_weights=self.weights
        )


def trigrams(texts: Sequence[str]) -> Ragged:
    padded = [f"^{text.casefold()}$" if text else "" for text in texts]
    codes = np.frombuffer(("".join(padded) + "  ").encode("utf-32-le", "replace"), np.uint32).astype(np.int64)
    hashes = torch.as_tensor(codes[:-2] * 1_000_003 + codes[1:-1] * 8_191 + codes[2:])
    starts = Ragged(hashes, torch.tensor([len(text) for text in padded], dtype=torch.long))
    return Ragged(hashes[starts.places < starts.lengths[starts.owners] - 2], (starts.lengths - 2).clamp(min=0))
