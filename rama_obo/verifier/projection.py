"""The paper's initial stage: one linear map from child to parent for is-a pairs, and one for the rest."""

import torch

RIDGE = 1e-3  # lambda


def fit(children: torch.Tensor, parents: torch.Tensor, ridge: float = RIDGE) -> torch.Tensor:
    """The M [d, d] that minimises |children M - parents|² + ridge |M|², for vectors [n, d]."""
    gram = ridge * torch.eye(children.shape[1], dtype=torch.float64)
    cross = torch.zeros_like(gram)
    for x, y in zip(children.split(4096), parents.split(4096), strict=True):  # so small a ridge needs float64
        gram += x.double().T @ x.double()
        cross += x.double().T @ y.double()
    return torch.linalg.solve(gram, cross).to(children.dtype)


def predict(
    is_a: torch.Tensor, not_is_a: torch.Tensor, children: torch.Tensor, parents: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor]:
    """The score [n] and confidence [n] of pairs [n, d], from how near each map [d, d] takes the child to the parent."""
    near, far = ((children @ projection - parents).norm(dim=1) for projection in (is_a, not_is_a))
    return torch.tanh(far - near), (far - near).abs() / torch.maximum(near, far).clamp(min=1e-12)
