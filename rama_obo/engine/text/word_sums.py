"""Phrases as sums of their words' hashes. Replacing a phrase in a label is then a subtraction and an addition."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from rama_obo.engine.ragged import Ragged, runs
from rama_obo.engine.text.name_search import MAX_NAME_WORDS, MAX_NAMESAKES
from rama_obo.engine.text.phrases import words

INNER_WORDS = 3  # at most, in a phrase that touches neither end of its label
_IGNORED = words("a an the of")  # so that "colour of leaf" is "leaf colour"


class Phrases(NamedTuple):
    """Runs of words in labels; each tensor is [phrases]."""

    label: Tensor
    start: Tensor
    end: Tensor


class WordSums:
    """Of word sequences. A sum ignores the order of its words, and is zero for none."""

    def __init__(self, sequences: Ragged) -> None:
        self.sequences, hashes = sequences, sequences.values
        mixed = (hashes * hashes * 2_862_933_555_777_941_757 >> 7) * 3_935_559_000_370_003_845 + hashes
        self.words = Ragged(mixed.masked_fill(torch.isin(hashes, torch.tensor(_IGNORED)), 0), sequences.lengths)
        self._running = functional.pad(self.words.values.cumsum(0), (1, 0))
        self.totals = self._running[sequences.starts + sequences.lengths] - self._running[sequences.starts]

    def of(self, phrases: Phrases) -> Tensor:
        starts = self.sequences.starts[phrases.label]
        return self._running[starts + phrases.end] - self._running[starts + phrases.start]

    def phrases(self, labels: Tensor) -> Phrases:
        """The parts of these sequences that a rewrite may replace: the short ones, and all that touch an end."""
        lengths = self.sequences.lengths[labels, None]
        start, end = torch.triu_indices(MAX_NAME_WORDS + 1, MAX_NAME_WORDS + 1, 1)
        wanted = (end <= lengths) & (end - start < lengths) & (lengths <= MAX_NAME_WORDS)
        wanted &= (end - start <= INNER_WORDS) | (start == 0) | (end == lengths)
        row, shape = wanted.nonzero().T
        return Phrases(labels[row], start[shape], end[shape])


class Lookup:
    """From keys to the values that stand under them."""

    def __init__(self, keys: Tensor, values: Tensor) -> None:
        self._keys, order = keys.sort(stable=True)
        self._values = values[order]

    def __call__(self, keys: Tensor, most: int = MAX_NAMESAKES) -> tuple[Tensor, Tensor]:
        """For each match, the place of its key in `keys`, and its value."""
        first = torch.searchsorted(self._keys, keys)
        counts = (torch.searchsorted(self._keys, keys, right=True) - first).clamp_(max=most)
        return torch.repeat_interleave(counts), self._values[runs(first, counts)]
