"""What training minimises."""

import torch
from torch import Tensor
from torch.nn import functional

from rama_obo.engine.networks.scorer import IMPOSSIBLE, Logits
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


def sample_positions(examples: Examples, negatives: int) -> Tensor:
    """One right position and `negatives` wrong ones for each query, as a mask [Q, K, 1 + reach]."""
    right = examples.right_positions().flatten(1)
    wrong = examples.candidates.valid_positions().flatten(1) & ~right
    draws = torch.rand(right.shape, device=right.device) + 1
    chosen = torch.zeros_like(right)
    for pool, count in ((right, 1), (wrong, negatives)):
        drawn = (draws * pool).topk(min(count, pool.shape[1])).indices
        chosen |= torch.zeros_like(pool).scatter_(1, drawn, True) & pool
    return chosen.unflatten(1, (examples.parents.shape[1], -1))


def paper_loss(fits: Tensor, chosen: Tensor, examples: Examples) -> Tensor:
    return (_binary(fits, examples.right_positions()) * chosen).sum() / chosen.sum()


def _binary(logits: Tensor, right: Tensor) -> Tensor:
    return functional.softplus(logits) - logits * right
