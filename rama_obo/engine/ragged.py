"""Rows of unequal length, in two flat tensors."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional


@dataclass(frozen=True)
class Ragged:
    values: Tensor  # [items, ...]
    lengths: Tensor  # [rows]

    @classmethod
    def of(cls, rows: Sequence[Collection[int]]) -> "Ragged":
        values = np.fromiter(chain.from_iterable(rows), np.int64)
        return cls(torch.as_tensor(values), torch.as_tensor(np.fromiter(map(len, rows), np.int64)))

    @classmethod
    def grouped(cls, owners: Tensor, values: Tensor, rows: int) -> "Ragged":
        """Put each value in the row that `owners` names."""
        return cls(values[owners.argsort(stable=True)], torch.bincount(owners, minlength=rows))

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def starts(self) -> Tensor:
        return self.lengths.cumsum(0) - self.lengths

    @cached_property
    def owners(self) -> Tensor:
        """The row of each item."""
        return torch.repeat_interleave(self.lengths)

    @cached_property
    def places(self) -> Tensor:
        """The place of each item in its row."""
        return torch.arange(len(self.values)) - self.starts[self.owners]

    def take(self, rows: Tensor, most: int | None = None) -> "Ragged":
        """These rows, or the first `most` items of each."""
        lengths = self.lengths[rows] if most is None else self.lengths[rows].clamp(max=most)
        return Ragged(self.values[runs(self.starts[rows], lengths)], lengths)

    def padded(self, width: int) -> Tensor:
        """The first `width` items of each row [rows, width], and zero where it has fewer."""
        table, kept = self.values.new_zeros(len(self), width), self.places < width
        return table.index_put_((self.owners[kept], self.places[kept]), self.values[kept])

    def reduce(self, table: Tensor, mode: str, weights: Tensor | None = None) -> Tensor:
        """The sum, mean or max of the rows of `table` [*, width] that each row lists; zero for an empty row."""
        return functional.embedding_bag(self.values, table, self.starts, mode=mode, per_sample_weights=weights)


def runs(starts: Tensor, lengths: Tensor) -> Tensor:
    """The ranges [start, start + length), one after another."""
    shifts = torch.repeat_interleave(starts - lengths.cumsum(0) + lengths, lengths)
    return shifts + torch.arange(len(shifts))


def concatenated(parts: Iterable[Sequence[Tensor]], most: Sequence[int]) -> list[Tensor]:
    """`torch.cat` of each column, given the `most` rows that each can have.

    Each part is copied in as it comes, so that nothing is held twice. Room that is never written takes no memory.
    """
    columns: list[Tensor] = []
    sizes = [0] * len(most)
    for part in parts:
        columns = columns or [own.new_empty(rows, *own.shape[1:]) for own, rows in zip(part, most, strict=True)]
        for number, own in enumerate(part):
            columns[number][sizes[number] : sizes[number] + len(own)] = own
            sizes[number] += len(own)
    return [column[:size] for column, size in zip(columns, sizes, strict=True)]
