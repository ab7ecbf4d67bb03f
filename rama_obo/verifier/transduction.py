"""The paper's transductive stage. It minimises, over the final scores F of labelled and unlabelled pairs,

    |W (F - S)|² + |F - R|² + mu1 / 2 · Fᵀ Σ⁻¹ F + mu2 / 2 · |F|²

where S holds labels and initial scores, and W their confidences. R differs from F only where F falls short of a
rule's rate. Σ holds the cosines between children of the same parent, so each parent is a block of its own.

The paper descends the gradient. Here each block is solved exactly, and without inverting Σ, which is singular as
soon as a parent has more children than the vectors have dimensions.
"""

import torch

MU1 = MU2 = 1e-4
MOST_ROUNDS = 50


def solve_block(
    children: torch.Tensor,
    initial: torch.Tensor,
    confidence: torch.Tensor,
    rule: torch.Tensor,
    mu1: float = MU1,
    mu2: float = MU2,
) -> torch.Tensor:
    """F [n] for the pairs of one parent, from unit vectors [n, d], S [n], W [n] and signed rule rates [n].

    Given the set of rules that bind, the objective is quadratic. That set is updated until it stays the same.
    """
    children, initial, weight, rule = children.double(), initial.double(), confidence.double() ** 2, rule.double()
    final, binding = initial, None
    for _ in range(MOST_ROUNDS):
        falls_short = rule * final < rule**2
        if binding is not None and torch.equal(binding, falls_short):
            break
        binding = falls_short
        final = _smooth(children, weight + binding + mu2 / 2, weight * initial + binding * rule, mu1 / 2)
    return final.float()


def _smooth(x: torch.Tensor, precision: torch.Tensor, pull: torch.Tensor, ridge: float) -> torch.Tensor:
    """Solve (diag(precision) + ridge Σ⁻¹) F = pull for Σ = x xᵀ, in n or in d dimensions, whichever is fewer."""
    n, d = x.shape
    if n <= d:
        sigma = x @ x.T
        return sigma @ torch.linalg.solve(sigma + torch.diag(ridge / precision), pull / precision)
    return x @ torch.linalg.solve(x.T @ (precision[:, None] * x) + ridge * torch.eye(d), x.T @ pull)
