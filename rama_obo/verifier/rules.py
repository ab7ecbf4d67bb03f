"""The paper's three linguistic rules, and how far the training pairs bear each out."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence

import torch

from rama_obo.verifier.pairs import Examples, Pair
from rama_obo.verifier.words import Phrase

SIGNS = torch.tensor([1.0, -1.0, -1.0])  # same head; the child's head modifies the parent; a thematic parent
THEMATIC_FROM = 3  # not-is-a pairs under a head, before it can be learned as thematic
THEMATIC_ODDS = 20  # and how many of them it needs for each is-a pair


def match(
    examples: Examples, asked: Sequence[Pair], phrases: Mapping[str, Phrase], thematic: Container[str] | None
) -> torch.Tensor:
    """Which rules each pair meets, as bool [examples + asked, 3].

    A thematic word names a topic, such as "politics", and so is nothing's hypernym. Unless they are given they are
    learned, for each example without its own label, which would flatter the rule's rate.
    """
    counts = Counter((phrases[pair.parent].head, is_a) for pair, is_a in examples.items())

    def is_thematic(head: str, own_label: bool | None) -> bool:
        if thematic is not None:
            return head in thematic
        yes, no = (counts[head, is_a] - (own_label is is_a) for is_a in (True, False))
        return no >= max(THEMATIC_FROM, THEMATIC_ODDS * yes)

    rows = []
    for pair, label in [*examples.items(), *((pair, None) for pair in asked)]:
        child, parent = phrases[pair.child], phrases[pair.parent]
        rows.append((child.head == parent.head, child.head in parent.modifiers, is_thematic(parent.head, label)))
    return torch.tensor(rows)


def rates(matches: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """Each rule's true-positive or true-negative rate [3], from `matches` [n, 3] and `labels` [n] of 1 and -1."""
    right = matches & (labels[:, None] == SIGNS)
    return right.sum(0) / matches.sum(0).clamp(min=1)


def targets(matches: torch.Tensor, rule_rates: torch.Tensor) -> torch.Tensor:
    """The signed rate [n] of the best rule that each pair meets, or 0. A rule that is mostly wrong is not used."""
    rate, best = (matches * rule_rates * (rule_rates > 0.5)).max(1)
    return rate * SIGNS[best]
