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

TEXTS_A_SHARD = 4096
LAYOUT = 3  # raise it when the same text would be stored differently


class Shard(NamedTuple):
    keys: Tensor  # [texts], hashes of their content
    vectors: Tensor  # [texts, encoder width], compact
    defined: Tensor  # [texts]
    lengths: Tensor  # [texts], in token states that are kept
    definitions: Tensor  # [defined texts, encoder width], compact
    states: Tensor  # [tokens, state width], float16
    parts: Tensor  # [tokens]

    def take(self, rows: Tensor) -> "Shard":
        tokens = runs((self.lengths.cumsum(0) - self.lengths)[rows], self.lengths[rows])
        definitions = self.definitions[(self.defined.cumsum(0) - 1)[rows[self.defined[rows]]]]
        return Shard._make(
            [*(column[rows] for column in self[:4]), definitions, self.states[tokens], self.parts[tokens]]
        )


class Encodings:
    """Pooled vectors, and token states if asked for, of a set of texts, numbered on from those of `base`."""

    def __init__(
        self, texts: dict[int, Text], stored: Shard, device: torch.device, base: "Encodings | None" = None
    ) -> None:
        self.device, self._base, self._first = device, base, len(base.texts) if base else 0
        self._all = Shard(*(column.to(device) for column in stored))
        self._starts = self._all.lengths.cumsum(0) - self._all.lengths
        self._definitions = self._all.defined.cumsum(0) - 1
        # Numbered in the order asked for, and not as the cache happens to hold them.
        places = {key: row for row, key in enumerate(stored.keys.tolist())}
        self._stored = torch.tensor([places[key] for key in texts], dtype=torch.long, device=device)
        self.texts: list[Text] = list(texts.values())
        self._numbers = {text: number for number, text in enumerate(self.texts, self._first)}

    def __contains__(self, text: Text) -> bool:
        return text in self._numbers

    def numbers(self, texts: Iterable[Text]) -> Tensor:
        own, earlier = self._numbers, self._base._numbers if self._base else {}
        return torch.tensor([own[t] if t in own else earlier[t] for t in texts], dtype=torch.long, device=self.device)

    def vectors(self, numbers: Tensor, *, of_definition: bool = False) -> Tensor:
        """[*numbers, encoder width]; zero for the definition of a text that has none."""
        is_own = numbers >= self._first
        rows = self._stored[numbers[is_own] - self._first]
        vectors = self._all.vectors.new_zeros(*numbers.shape, self._all.vectors.shape[1])
        if self._base:
            vectors[~is_own] = self._base.vectors(numbers[~is_own], of_definition=of_definition)
        if of_definition:
            is_own[is_own.clone()] = defined = self._all.defined[rows]
            vectors[is_own] = self._all.definitions[self._definitions[rows[defined]]]
        else:
            vectors[is_own] = self._all.vectors[rows]
        return vectors

    def states(self, numbers: Tensor) -> tuple[Tensor, Tensor]:
        """For ascending numbers: padded token states [n, tokens, width], and what each token is part of [n, tokens]."""
        numbers = numbers.to(self.device)
        if self._base and not self.texts:
            return self._base.states(numbers)
        rows = self._stored[numbers[numbers >= self._first] - self._first]
        places = torch.arange(MAX_TOKENS, device=self.device)
        present = places < self._all.lengths[rows, None]
        tokens = (self._starts[rows, None] + places) * present
        states, parts = torch.nn.functional.embedding(tokens, self._all.states), self._all.parts[tokens] * present
        if self._base:
            earlier_states, earlier_parts = self._base.states(numbers[numbers < self._first])
            return torch.cat([earlier_states, states]), torch.cat([earlier_parts, parts])
        return states, parts


def encode(
    encoder: Encoder, texts: Iterable[Text], state_width: int | None = None, beside: Encodings | None = None
) -> Encodings:
    """Token states are narrowed to `state_width`; 0 keeps them whole, and None keeps none.

    Texts encoded `beside` an ontology's are new terms, which are asked about once and so stay out of the cache.
    """
    wanted = {content_key("\0".join(t)): t for t in dict.fromkeys(texts) if beside is None or t not in beside}
    width = state_width or encoder.width
    shards = [_nothing(encoder.width, width)], _shards(encoder, dict(wanted), state_width, cached=beside is None)
    room = [len(wanted)] * 5 + [0 if state_width is None else len(wanted) * MAX_TOKENS] * 2
    stored = Shard(*concatenated((shard for part in shards for shard in part), room))
    return Encodings(wanted, stored, beside.device if beside else evidence_device(encoder.device, len(wanted)), beside)


def content_key(content: str) -> int:
    return int.from_bytes(hashlib.blake2b(content.encode(errors="replace"), digest_size=8).digest(), "big", signed=True)


def _nothing(width: int, state_width: int) -> Shard:
    whole, vectors = torch.empty(0, dtype=torch.long), compact(torch.empty(0, width))
    return Shard(whole, vectors, whole.bool(), whole, vectors, torch.empty(0, state_width).half(), whole.byte())


def _shards(encoder: Encoder, missing: dict[int, Text], state_width: int | None, cached: bool) -> Iterator[Shard]:
    group = f"{encoder.cache_key}.{state_width}.{LAYOUT}"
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


def _encode(encoder: Encoder, texts: dict[int, Text], state_width: int | None) -> Shard:
    keys = torch.tensor(list(texts))
    batches = []
    for rows, states, parts in encoder.batches(list(texts.values())):
        present, in_definition = parts != PADDING, parts == DEFINITION
        defined, kept = in_definition.any(1), present & (state_width is not None)
        vectors, definitions = compact(pool(states, present)), compact(pool(states[defined], in_definition[defined]))
        own = states[kept] @ _narrowing(encoder.width, state_width).to(states.device) if state_width else states[kept]
        batches.append((keys[rows], vectors, defined, kept.sum(1), definitions, own.half(), parts[kept].byte()))
    return Shard(*(torch.cat(column).cpu() for column in zip(*batches, strict=True)))


@memoize
def _narrowing(width: int, narrow: int) -> Tensor:
    """A fixed random projection [width, narrow], which keeps angles about as they are and depends on no ontology."""
    signs = hashlib.shake_128(b"rama-obo").digest(width * narrow)  # unlike a generator, the same in every release
    return (torch.tensor(list(signs)).view(width, narrow) % 2 * 2 - 1) / narrow**0.5
