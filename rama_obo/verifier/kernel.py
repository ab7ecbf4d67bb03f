"""What the default adds: kernel ridge regression, in which labels spread between similar parents too.

The paper's regulariser ties pairs that have the same parent and similar children. Here two pairs are as alike as
their children are, times their parents, by vectors and by spelling. Rules and other evidence add a linear term.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import torch

from rama_obo.verifier.words import tokens

BLOCK = 5000  # most examples solved together, which keeps time linear and memory bounded
ASKED_AT_ONCE = 2000
AXIS_SAMPLE = 1000
RIDGE = 0.25
EVIDENCE_WEIGHT = 0.3


class Likeness(NamedTuple):
    """Two terms are alike by exp(sharpness · (cosine - 1)) + spelling · their shared spelling + floor."""

    sharpness: float
    spelling: float
    floor: float


CHILDREN = Likeness(sharpness=2.0, spelling=0.5, floor=0.5)
PARENTS = Likeness(sharpness=3.0, spelling=1.0, floor=0.3)


class Kernel:
    """Likeness of pairs. `pairs` [n, 2] are rows of `texts` and of unit `vectors`; `evidence` is [n, e]."""

    def __init__(self, texts: Sequence[str], vectors: torch.Tensor, pairs: torch.Tensor, evidence: torch.Tensor):
        self.texts, self.vectors, self.pairs, self.evidence = texts, vectors, pairs, evidence

    def between(self, rows: torch.Tensor, columns: torch.Tensor) -> torch.Tensor:
        """[rows, columns], for numbers of pairs."""
        alike = self._terms(self.pairs[rows, 0], self.pairs[columns, 0], CHILDREN)
        alike *= self._terms(self.pairs[rows, 1], self.pairs[columns, 1], PARENTS)
        return alike.addmm_(self.evidence[rows], self.evidence[columns].T, alpha=EVIDENCE_WEIGHT)

    def _terms(self, rows: torch.Tensor, columns: torch.Tensor, likeness: Likeness) -> torch.Tensor:
        (rows, row_places), (columns, column_places) = (each.unique(return_inverse=True) for each in (rows, columns))
        alike = (self.vectors[rows] @ self.vectors[columns].T).sub_(1).mul_(likeness.sharpness).exp_()
        spelling = shared_spelling(*([self.texts[i] for i in each.tolist()] for each in (rows, columns)))
        alike.add_(spelling, alpha=likeness.spelling).add_(likeness.floor)
        return alike.index_select(1, column_places).index_select(0, row_places)

    def blocks(self, known: torch.Tensor, asked: torch.Tensor) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
        """Halve the pairs along the axis on which they differ most, parents above all, until each part is a block."""
        if len(asked) and len(known) <= BLOCK:
            yield known, asked
        elif len(asked):
            sample = self._points(known[:: len(known) // AXIS_SAMPLE + 1])
            axis = torch.linalg.svd(sample - sample.mean(0), full_matrices=False).Vh[0]
            along, asked_along = (
                torch.cat([self._points(part) @ axis for part in each.split(BLOCK)]) for each in (known, asked)
            )
            lower, upper = along.argsort(stable=True).chunk(2)
            is_lower = asked_along <= along[lower[-1]]
            yield from self.blocks(known[lower], asked[is_lower])
            yield from self.blocks(known[upper], asked[~is_lower])

    def _points(self, numbers: torch.Tensor) -> torch.Tensor:
        children, parents = self.pairs[numbers].T
        return self.vectors[parents] + self.vectors[children] / 10


def regress(kernel: Kernel, labels: torch.Tensor) -> torch.Tensor:
    """Scores for the kernel's pairs after the first `labels` [examples] of 1 and -1."""
    numbers = torch.arange(len(kernel.pairs))
    scores = torch.zeros(len(numbers))
    for known, asked in kernel.blocks(numbers[: len(labels)], numbers[len(labels) :]):
        gram = kernel.between(known, known)
        gram.diagonal().add_(RIDGE)
        weights = torch.cholesky_solve(labels[known, None], torch.linalg.cholesky(gram))[:, 0]
        for part in asked.split(ASKED_AT_ONCE):
            scores[part] = kernel.between(part, known) @ weights
    return scores[len(labels) :]


def shared_spelling(rows: Sequence[str], columns: Sequence[str]) -> torch.Tensor:
    """The cosine [rows, columns] between texts, as sets of tokens and of neighbouring tokens."""
    (in_rows, row_sizes), (in_columns, column_sizes) = _postings(rows), _postings(columns)
    shared = torch.zeros(len(rows), len(columns))
    counts = shared.numpy()  # indexing in a loop costs far less there
    for gram in in_rows.keys() & in_columns.keys():
        counts[[[row] for row in in_rows[gram]], in_columns[gram]] += 1
    return shared.mul_(row_sizes.rsqrt()[:, None]).mul_(column_sizes.rsqrt())


def _postings(texts: Sequence[str]) -> tuple[dict[object, list[int]], torch.Tensor]:
    """Which texts hold each gram, and how many grams each text has. The last token counts twice, as a likely head."""
    holders, sizes = defaultdict(list), []
    for number, text in enumerate(texts):
        parts = tokens(text) or [text]
        grams: set[object] = {*parts, *pairwise([*parts, ""])}
        sizes.append(float(len(grams)))
        for gram in grams:
            holders[gram].append(number)
    return holders, torch.tensor(sizes)
