"""Finding names in texts."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from rama_obo.engine.ragged import Ragged

MAX_NAME_WORDS = 16
MAX_NAMESAKES = 48  # terms with one name that a mention is taken to mean
_FACTOR = np.int64(1_000_000_000_039)


class Found(NamedTuple):
    """Occurrences of names in texts; each tensor is [occurrences]."""

    text: Tensor
    name: Tensor
    start: Tensor
    length: Tensor
    namesakes: Tensor


class NameSearch:
    """Word sequences, to be found in texts by hashes that grow one word at a time."""

    def __init__(self, names: Ragged) -> None:
        words, starts, lengths = _arrays(names.values, names.starts, names.lengths)
        # For each length: hashes of all prefixes, hashes of whole names, and those names.
        self._levels: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        open_names = np.flatnonzero((lengths > 0) & (lengths <= MAX_NAME_WORDS))
        hashes = np.zeros(len(open_names), np.int64)
        while len(open_names):
            hashes = hashes * _FACTOR + words[starts[open_names] + len(self._levels)]
            whole = lengths[open_names] == len(self._levels) + 1
            order = np.argsort(hashes[whole], kind="stable")
            self._levels.append((np.sort(hashes), hashes[whole][order], open_names[whole][order]))
            open_names, hashes = open_names[~whole], hashes[~whole]

    def find(self, texts: Ragged) -> Found:
        words, owners, places, lengths = _arrays(texts.values, texts.owners, texts.places, texts.lengths)
        room = lengths[owners] - places
        at, hashes = np.arange(len(words)), np.zeros(len(words), np.int64)
        found = [np.zeros((5, 0), np.int64)]
        for length, (prefixes, whole, names) in enumerate(self._levels, 1):
            hashes = hashes * _FACTOR + words[at + length - 1]
            known = prefixes[np.searchsorted(prefixes, hashes) % len(prefixes)] == hashes
            at, hashes = at[known], hashes[known]
            first = np.searchsorted(whole, hashes)
            counts = np.searchsorted(whole, hashes, "right") - first
            hit = np.repeat(np.arange(len(at)), np.minimum(counts, MAX_NAMESAKES))
            name = names[first[hit] + np.arange(len(hit)) - np.searchsorted(hit, hit)]
            found.append(np.stack([owners[at[hit]], name, places[at[hit]], np.full(len(hit), length), counts[hit]]))
            at, hashes = at[room[at] > length], hashes[room[at] > length]
        return Found(*torch.as_tensor(np.concatenate(found, 1)))


def _arrays(*tensors: Tensor) -> list[np.ndarray]:
    return [tensor.numpy(force=True) for tensor in tensors]
