"""Vectors for terms: from one of the engine's encoders, or from a file of word vectors."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import torch

from rama_obo.errors import RamaError, warn
from rama_obo.verifier.pairs import Pair, normal
from rama_obo.verifier.words import tokens, words

Embed = Callable[[Sequence[str]], torch.Tensor]  # n texts to [n, d]; zeros for a text that it cannot place

FOREIGN_SHARE = 0.05
_FOREIGN = re.compile(r"[^\W\d_\0-\u024f\u1e00-\u1eff]{2}")  # two letters that are not Latin; one may be a symbol


def encoder_for(pairs: Sequence[Pair], name: str | None = None, device: str | None = None) -> Embed:
    """The named encoder; else the multilingual one where over a twentieth of the pairs are in another script."""
    from rama_obo.engine.settings import DEFAULT_ENCODER, MULTILINGUAL_ENCODER
    from rama_obo.engine.text.encoder import Encoder

    foreign = sum(any(map(_FOREIGN.search, pair)) for pair in pairs) > FOREIGN_SHARE * len(pairs)
    return Encoder(name or (MULTILINGUAL_ENCODER if foreign else DEFAULT_ENCODER), device).embed


def read_word_vectors(path: str | os.PathLike[str]) -> Embed:
    return partial(_look_up, Path(path))


def _look_up(path: Path, texts: Sequence[str]) -> torch.Tensor:
    """A term's own vector, else the mean of its words'. Only the vectors that the texts can use are kept."""
    letters = {token for text in texts for token in tokens(text)}
    table: dict[str, torch.Tensor] = {}
    size = 0
    for number, word, values in _entries(path):
        if word not in table and letters.issuperset(tokens(word)):
            table[word] = _vector(values, size, f"{path}:{number}")
            size = len(table[word])
    parts = [[text] if text in table else [word for word in words(text, table) if word in table] for text in texts]
    missing = [text for text, known in zip(texts, parts, strict=True) if not known]
    if len(missing) == len(texts):
        raise RamaError(f"{path}: has a vector for none of the terms")
    if missing:
        warn(f"{path}: has no vector for {len(missing):,} of {len(texts):,} terms, such as {missing[0][:60]!r}")
    zero = torch.zeros(size)
    return torch.stack([sum((table[word] for word in known), zero) / max(len(known), 1) for known in parts])


def _entries(path: Path) -> Iterator[tuple[int, str, str]]:
    """Line number, word and numbers of the word2vec or GloVe text format. An underscore joins a phrase."""
    try:
        with path.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip() and not (number == 1 and re.fullmatch(r"\d+\s+\d+\s*", line)):
                    word, *values = re.split(r"[ \t]", line.lstrip(" \t"), maxsplit=1)
                    yield number, normal(word.replace("_", " ")), "".join(values)
    except UnicodeDecodeError as error:
        raise RamaError(f"{path}: not UTF-8 text; word vectors must be in the text format, and unzipped") from error
    except OSError as error:
        raise RamaError(f"{path}: {error.strerror}") from error


def _vector(values: str, size: int, where: str) -> torch.Tensor:
    try:
        vector = torch.tensor([float(value) for value in values.split()])
    except ValueError:
        vector = torch.zeros(0)
    if not len(vector) or len(vector) != (size or len(vector)) or not vector.isfinite().all():
        raise RamaError(f"{where}: expected a word and {size or 'its'} numbers, separated by spaces")
    return vector
