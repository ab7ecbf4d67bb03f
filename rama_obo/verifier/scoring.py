"""The stages put together: the published method, before and after its transductive step, and the default."""

from collections import defaultdict
from collections.abc import Sequence, Set

import torch
from torch.nn.functional import normalize

from rama_obo.verifier import kernel, projection, rules, transduction
from rama_obo.verifier.pairs import Examples, Pair
from rama_obo.verifier.vectors import Embed
from rama_obo.verifier.words import parse, tokens

PUBLISHED_SHARE = 0.2  # of the default's score


class Problem:
    """Labelled examples and the pairs asked about, as tensors in which the examples come first."""

    def __init__(self, examples: Examples, asked: Sequence[Pair], embed: Embed, thematic: Set[str] | None = None):
        self.examples, self.asked = examples, asked
        self.unknown = [pair for pair in dict.fromkeys(asked) if pair not in examples]
        self.pairs = [*examples, *self.unknown]
        rows = {text: row for row, text in enumerate(sorted({text for pair in self.pairs for text in pair}))}
        self.texts = list(rows)
        self.rows = torch.tensor([(rows[child], rows[parent]) for child, parent in self.pairs])  # [pairs, 2]
        self.labels = torch.tensor([1.0 if is_a else -1.0 for is_a in examples.values()])
        self.vectors = embed(self.texts)  # [texts, d]
        self.units = normalize(self.vectors, dim=1)
        lexicon = rows.keys() | (thematic or set())
        phrases = {text: parse(text, lexicon) for text in rows}
        self.matches = rules.match(examples, self.unknown, phrases, thematic)  # [pairs, 3]

    def answer(self, scores: torch.Tensor) -> list[float]:
        """A score for each pair as it was asked, from scores [unknown]. A labelled pair keeps its label."""
        found = dict(zip(self.unknown, scores.clamp(-1, 1).tolist(), strict=True))
        return [round(found[pair], 4) if pair in found else 2.0 * self.examples[pair] - 1 for pair in self.asked]


def initial(problem: Problem) -> list[float]:
    """The published method before its transductive step."""
    return problem.answer(_project(problem)[0])


def published(problem: Problem) -> list[float]:
    return problem.answer(_transduce(problem))


def default(problem: Problem) -> list[float]:
    return problem.answer(torch.lerp(_regress(problem), _transduce(problem), PUBLISHED_SHARE))


def _project(problem: Problem) -> tuple[torch.Tensor, torch.Tensor]:
    """Score and confidence [unknown]; both 0 where a term has no vector."""
    known, unknown = problem.rows.tensor_split([len(problem.labels)])
    has_vectors = problem.vectors.any(1)
    usable = has_vectors[known].all(1)
    is_a, not_is_a = (projection.fit(*problem.vectors[known[usable & (problem.labels == sign)].T]) for sign in (1, -1))
    scores, confidences = projection.predict(is_a, not_is_a, *problem.vectors[unknown.T])
    return scores * has_vectors[unknown].all(1), confidences * has_vectors[unknown].all(1)


def _transduce(problem: Problem) -> torch.Tensor:
    labels, known = problem.labels, len(problem.labels)
    scores, confidences = _project(problem)
    final, weights = torch.cat([labels, scores]), torch.cat([torch.ones(known), confidences])
    rule = rules.targets(problem.matches, rules.rates(problem.matches[:known], labels))
    rule[:known] = 0  # a label outweighs any rule
    blocks = defaultdict(list)
    for number, pair in enumerate(problem.pairs):
        blocks[pair.parent].append(number)
    for block in (torch.tensor(numbers) for numbers in blocks.values() if numbers[-1] >= known):
        children = problem.units[problem.rows[block, 0]]
        final[block] = transduction.solve_block(children, final[block], weights[block], rule[block])
    return final[known:]


def _regress(problem: Problem) -> torch.Tensor:
    parts = problem.rows.split(kernel.BLOCK)
    cosines = torch.cat([problem.units[part].prod(1).sum(1, keepdim=True) for part in parts])
    evidence = torch.cat([problem.matches, torch.tensor(list(map(_overlap, problem.pairs))), 2 * cosines], dim=1)
    return kernel.regress(kernel.Kernel(problem.texts, problem.units, problem.rows, evidence), problem.labels)


def _overlap(pair: Pair) -> tuple[bool, ...]:
    """Whether the child ends in the parent, holds it elsewhere, is held by it, or ends in the same token."""
    child, parent = (f" {' '.join(tokens(text) or [text])} " for text in pair)
    ends = child.endswith(parent)
    return ends, parent in child and not ends, child in parent, child.split()[-1] == parent.split()[-1]
