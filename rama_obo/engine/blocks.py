"""A long table is ranked in blocks of like rows, so that time and memory grow with its length and not its square."""

from collections import Counter
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from rama_obo.engine.text.encodings import Encodings
from rama_obo.engine.text.mentions import occurrences
from rama_obo.engine.text.texts import Texts
from rama_obo.engine.text.wording import Wording
from rama_obo.values.new_term import NewTerm

WHOLE = 2500  # rows that are still ranked as one block
SIZE = 1000  # of a block, at most
GUESTS = 500  # of the rows that a block names, the commonest


def blocks(
    terms: Sequence[NewTerm], wordings: Sequence[Wording], encodings: Encodings, ontology: Texts, independent: bool
) -> list[tuple[list[int], list[int]]]:
    """Each block's own rows, and as guests the others that it names or was given as parents."""
    rows = torch.arange(len(terms))
    if len(terms) <= WHOLE or independent:
        return [(own.tolist(), []) for own in rows.split(WHOLE)]
    texts, numbers = Texts(wordings, encodings, ontology), {term.id: row for row, term in enumerate(terms)}
    found = occurrences(texts, [(texts, torch.ones(len(terms), dtype=torch.bool))])
    found = found.take(found.longest & ((found.start == 0) | (found.in_label == 1)))
    result = []
    for own in _halved(rows, texts.vectors["whole"].float()):
        named = Counter(found.named[torch.isin(found.text, own) & ~torch.isin(found.named, own)].tolist())
        given = {numbers[parent] for row in own.tolist() for parent in terms[row].parents if parent in numbers}
        guests = given.union(row for row, _ in named.most_common(GUESTS)).difference(own.tolist())
        result.append((own.tolist(), sorted(guests)))
    return result


def _halved(rows: Tensor, vectors: Tensor) -> Iterator[Tensor]:
    """Split again and again across the direction in which the rows differ most."""
    if len(rows) <= SIZE:
        yield rows.sort().values
        return
    centred = vectors[rows] - vectors[rows].mean(0)
    direction = torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -1]
    for half in rows[(centred @ direction).argsort(stable=True)].chunk(2):
        yield from _halved(half, vectors)
