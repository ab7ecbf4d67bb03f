"""The labels and synonyms of a list of terms, to be found in texts or by their sum of words."""

from collections.abc import Sequence
from functools import cached_property

import torch
from torch import Tensor

from rama_obo.engine.ragged import Ragged
from rama_obo.engine.text.name_search import NameSearch
from rama_obo.engine.text.word_sums import Lookup, WordSums


class Names:
    def __init__(self, words: Ragged, counts: Tensor) -> None:
        """The `words` of each name, and how many names each term has; its label comes first."""
        self.words, self.sums = words, Ragged(WordSums(words).totals, counts)
        self.owners, self.is_label = self.sums.owners, self.sums.places == 0  # [names]

    @classmethod
    def of(cls, names: Sequence[Sequence[Sequence[int]]]) -> "Names":
        """From the words of each name of each term."""
        counts = torch.tensor(list(map(len, names)), dtype=torch.long)
        return cls(Ragged.of([name for own in names for name in own]), counts)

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
