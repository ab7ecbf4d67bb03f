"""Encoded texts, cached by content, so that a new release encodes only what changed."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cache as memoize
from pathlib import Path
from typing import NamedTuple

import safetensors.torch
import torch
from torch import Tensor

from rama_obo.engine.devices import compact, evidence_device
from rama_obo.engine.ragged import concatenated, runs
from rama_obo.engine.text.encoder import DEFINITION, MAX_TOKENS, PADDING, Encoder, Text, pool
from rama_obo.plumbing import cache, progress

TEXTS_A_SHARD = 2048
LAYOUT = 2  # raise it when the same text would be stored differently


class Shard(NamedTuple):
    keys: Tensor  # [texts], hashes of their content
    vectors: Tensor  # [texts, 2, encoder width], float16: of the whole text, and of its definition
    lengths: Tensor  # [texts]
    states: Tensor  # [tokens, state width], float16
    parts: Tensor  # [tokens]

    def take(self, rows: Tensor) -> "Shard":
        tokens = runs((self.lengths.cumsum(0) - self.lengths)[rows], self.lengths[rows])
        return Shard(self.keys[rows], self.vectors[rows], self.lengths[rows], self.states[tokens], self.parts[tokens])


class Encodings:
    """A pooled vector and token states for each of a set of texts, numbered on from those of `base`."""

    def __init__(
        self, texts: dict[int, Text], shards: Iterable[Shard], device: torch.device, base: "Encodings | None" = None
    ) -> None:
        self.device, self._base, self._first = device, base, len(base.texts) if base else 0
        columns = concatenated(shards, [len(texts)] * 3 + [len(texts) * MAX_TOKENS] * 2)
        self._all = Shard(*(column.to(device) for column in columns))
        self._starts = self._all.lengths.cumsum(0) - self._all.lengths
        # Numbered in the order asked for, and not as the cache happens to hold them.
        stored = {key: row for row, key in enumerate(self._all.keys.tolist())}
        self._stored = torch.tensor([stored[key] for key in texts], device=device)
        self.texts: list[Text] = list(texts.values())
        self._numbers = {text: number for number, text in enumerate(self.texts, self._first)}

    def numbers(self, texts: Iterable[Text]) -> Tensor:
        return torch.tensor([self._numbers[text] for text in texts], dtype=torch.long, device=self.device)

    def vectors(self, numbers: Tensor, *, of_definition: bool = False) -> Tensor:
        """[numbers, encoder width], for texts of its own."""
        return compact(self._all.vectors[self._stored[numbers - self._first], int(of_definition)])

    def states(self, numbers: Tensor) -> tuple[Tensor, Tensor]:
        """For ascending numbers: padded token states [n, tokens, width], and what each token is part of [n, tokens]."""
        numbers = numbers.to(self.device)
        rows = self._stored[numbers[numbers >= self._first] - self._first]
        places = torch.arange(MAX_TOKENS, device=self.device)
        present = places < self._all.lengths[rows, None]
        tokens = (self._starts[rows, None] + places) * present
        states, parts = torch.nn.functional.embedding(tokens, self._all.states), self._all.parts[tokens] * present
        if self._base:
            earlier_states, earlier_parts = self._base.states(numbers[numbers < self._first])
            return torch.cat([earlier_states, states]), torch.cat([earlier_parts, parts])
        return states, parts


def encode(encoder: Encoder, texts: Iterable[Text], state_width: int, beside: Encodings | None = None) -> Encodings:
    """Encode at least one text. Token states are narrowed to `state_width`, unless that is 0.

    Texts encoded `beside` an ontology's are new terms, which are asked about once and so stay out of the cache.
    """
    wanted = {content_key("\0".join(text)): text for text in dict.fromkeys(texts)}
    shards = _shards(encoder, dict(wanted), state_width, cached=beside is None)
    return Encodings(wanted, shards, beside.device if beside else evidence_device(encoder.device, len(wanted)), beside)


def _shards(encoder: Encoder, missing: dict[int, Text], state_width: int, cached: bool) -> Iterator[Shard]:
    group = f"{encoder.fingerprint}.{state_width}.{LAYOUT}"
    for path in cache.entries("encodings", group) if cached else ():
        if missing and (shard := _read(path, missing)):
            yield shard
            for key in shard.keys.tolist():
                del missing[key]
    keys = sorted(missing, key=lambda key: -sum(map(len, missing[key])))
    for start in progress.track(range(0, len(keys), TEXTS_A_SHARD), "Encoding"):
        shard = _encode(encoder, {key: missing[key] for key in keys[start : start + TEXTS_A_SHARD]}, state_width)
        if cached:
            cache.put("encodings", group, safetensors.torch.save(shard._asdict()))
        yield shard


def content_key(content: str) -> int:
    return int.from_bytes(hashlib.blake2b(content.encode(errors="replace"), digest_size=8).digest(), "big", signed=True)


def _read(path: Path, wanted: dict[int, Text]) -> Shard | None:
    """The wanted part of a cached shard, if it has one and is whole."""
    try:
        with safetensors.safe_open(path, "pt") as file:
            keys = file.get_tensor("keys").tolist()
    except (OSError, safetensors.SafetensorError):
        cache.discard(path)
        return None
    rows = [row for row, key in enumerate(keys) if key in wanted]
    if not rows or (content := cache.get(path)) is None:
        return None
    shard = Shard(**safetensors.torch.load(content))
    return shard if len(rows) == len(keys) else shard.take(torch.tensor(rows))


def _encode(encoder: Encoder, texts: dict[int, Text], state_width: int) -> Shard:
    keys = torch.tensor(list(texts))
    batches = []
    for rows, states, parts in encoder.batches(list(texts.values())):
        present = parts != PADDING
        vectors = torch.stack([pool(states, present), pool(states, parts == DEFINITION)], 1)
        kept = states[present]
        if state_width:
            kept = kept @ _narrowing(encoder.width, state_width).to(kept.device)
        batches.append((keys[rows], vectors.half(), present.sum(1), kept.half(), parts[present].byte()))
    return Shard(*(torch.cat(column).cpu() for column in zip(*batches, strict=True)))


@memoize
def _narrowing(width: int, narrow: int) -> Tensor:
    """A fixed random projection [width, narrow], which keeps angles about as they are and depends on no ontology."""
    signs = hashlib.shake_128(b"rama-obo").digest(width * narrow)  # unlike a generator, the same in every release
    return (torch.tensor(list(signs)).view(width, narrow) % 2 * 2 - 1) / narrow**0.5
