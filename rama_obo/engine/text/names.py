"""The labels and synonyms of a list of terms, to be found in texts or by their sum of words."""

from collections.abc import Sequence
from functools import cached_property

import torch
from torch import Tensor

from rama_obo.engine.ragged import Ragged
from rama_obo.engine.text.name_search import NameSearch
from rama_obo.engine.text.word_sums import Lookup, WordSums


class Names:
    def __init__(self, names: Sequence[Sequence[Sequence[int]]]) -> None:
        """For each term, the words of its label and then of each synonym."""
        self.words = Ragged.of([name for own in names for name in own])
        self.sums = Ragged(WordSums(self.words).totals, torch.tensor(list(map(len, names)), dtype=torch.long))
        self.owners, self.is_label = self.sums.owners, self.sums.places == 0  # [names]

    @cached_property
    def search(self) -> NameSearch:
        return NameSearch(self.words)

    @cached_property
    def _by_sum(self) -> Lookup:
        named = self.sums.values.nonzero()[:, 0]
        return Lookup(self.sums.values[named], named)

    def with_sums(self, sums: Tensor) -> tuple[Tensor, Tensor]:
        """For each name that has one of these sums: the place of that sum, and the name."""
        return self._by_sum(sums)
