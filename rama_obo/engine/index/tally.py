"""Counting by hashed keys, and rates from those counts."""

from dataclasses import dataclass

import torch
from torch import Tensor

SMOOTHING = 3  # cases: a key with fewer is judged mostly by its wider class


@dataclass(frozen=True)
class Tally:
    keys: Tensor  # [keys], distinct and ascending
    sums: Tensor  # [keys + 1, columns]; the last row is zero, for a key that was never seen

    @classmethod
    def of(cls, keys: Tensor, *columns: Tensor) -> "Tally":
        """With no `columns` [n], the `keys` [n] are counted."""
        distinct, groups = keys.unique(return_inverse=True)
        values = torch.stack([column.float() for column in columns or [torch.ones_like(keys)]], 1)
        return cls(distinct, torch.zeros(len(distinct) + 1, values.shape[1]).index_add_(0, groups, values))

    def __getitem__(self, keys: Tensor) -> tuple[Tensor, ...]:
        """Each column's sums, in the shape of `keys`."""
        return self.sums[find(self.keys, keys)].unbind(-1)

    def rate(self, keys: Tensor, usual: Tensor | float) -> Tensor:
        """The first column's share of the second, drawn towards the `usual` one."""
        right, cases = self[keys]
        return (right + SMOOTHING * usual) / (cases + SMOOTHING)


def find(ordered: Tensor, keys: Tensor) -> Tensor:
    """The place of each key among distinct `ordered` ones, or -1."""
    if not len(ordered):
        return torch.full_like(keys, -1)
    places = torch.searchsorted(ordered, keys.contiguous()).clamp_(max=len(ordered) - 1)
    return places.masked_fill_(ordered[places] != keys, -1)


def key_of(*parts: Tensor | int) -> Tensor:
    """One hash of several whole numbers, in their order."""
    key = torch.tensor(0)
    for part in parts:
        key = (key ^ (key >> 29)) * 6_364_136_223_846_793_005 + part + 1
    return key
