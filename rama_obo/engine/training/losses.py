"""What training minimises."""

import torch
from torch import Tensor
from torch.nn import functional

from rama_obo.engine.networks.scorer import IMPOSSIBLE, EvidenceScorer, Logits
from rama_obo.engine.training.examples import Examples


def ranking_loss(logits: Tensor, right: Tensor) -> Tensor:
    """Each right answer against all the wrong ones, so that right answers do not compete: [Q, K] -> [Q]."""
    wrong = logits.masked_fill(right, IMPOSSIBLE).logsumexp(1, keepdim=True)
    return (functional.softplus(wrong - logits) * right).sum(1) / right.sum(1).clamp(min=1)


def placement_loss(logits: Logits, examples: Examples) -> Tensor:
    """Find the parents; then, under the right ones, find the children or see that there are none."""
    parents = ranking_loss(logits.parent, examples.parents) + _binary(logits.parent, examples.parents).sum(1) / 2
    weights = examples.parents / examples.parents.sum(1, keepdim=True).clamp(min=1)
    leaf = (_binary(logits.leaf, examples.is_leaf[:, None]) * weights).sum(1)
    children = _binary(logits.child, examples.children[..., None]) * examples.candidates.of_ancestors(weights)
    return (parents + leaf + children.sum((1, 2)) / 2 / examples.children.sum(1).clamp(min=1).sqrt()).mean()


def scorer_loss(scorer: EvidenceScorer, examples: Examples) -> Tensor:
    """The scorer's first guess must be good too, since the candidates hear each other's."""
    logits, first_guess, _ = scorer(examples.candidates)
    return placement_loss(logits, examples) + 0.3 * ranking_loss(first_guess, examples.parents).mean()


def paper_loss(fits: Tensor) -> Tensor:
    """Binary cross-entropy of positions [Q, 1 + negatives], of which the first is the right one."""
    return _binary(fits, torch.arange(fits.shape[1], device=fits.device) == 0).mean()


def _binary(logits: Tensor, right: Tensor) -> Tensor:
    return functional.softplus(logits) - logits * right
