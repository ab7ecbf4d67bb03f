"""From log odds to the chance of being right, measured on terms of the ontology that training never asked about."""

import torch
from torch import Tensor, nn

KINDS = 4  # of query: with a definition or not, alone or in a batch
FEWEST_QUERIES = 150  # to calibrate on; with fewer, confidences are rough
PRECISION = 0.96  # wanted of `confident` on held-out terms, with room for real terms being harder
LOWEST_CONFIDENT, HIGHEST_CONFIDENT = 0.85, 0.99
STIFFNESS = 4.0  # with which a curve keeps its first shape, where there are few queries


def kind_of(defined: Tensor, independent: bool) -> Tensor:
    return defined.long() + 2 * independent


class Calibration(nn.Module):
    """For each kind of query, a logistic curve that keeps the order of candidates, and where `confident` begins."""

    curves: Tensor
    confident_from: Tensor
    queries: Tensor
    accuracy: Tensor  # of the first parent, for each kind of query; zero where it was not measured

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("curves", torch.tensor([1.0, 0.135, 0.0]).repeat(KINDS, 1))
        self.register_buffer("confident_from", torch.full((KINDS,), HIGHEST_CONFIDENT))
        self.register_buffer("queries", torch.tensor(0))
        self.register_buffer("accuracy", torch.zeros(KINDS))

    @property
    def rough(self) -> bool:
        return int(self.queries) < FEWEST_QUERIES

    def forward(self, logits: Tensor, kinds: Tensor) -> Tensor:
        """Parent logits [Q, K] -> chances [Q, K]."""
        return _curve(self.curves[kinds], _inputs(logits)).sigmoid()

    def fit(self, logits: Tensor, right: Tensor, kinds: Tensor, distinct_queries: int) -> None:
        """Fit to the three best parents of each query. `logits` and `right` are [Q, K], with the root in slot 0."""
        best = logits[:, 1:].topk(min(3, logits.shape[1] - 1)).indices + 1
        inputs, right = _inputs(logits).take_along_dim(best[..., None], 1), right.gather(1, best).float()
        for kind in range(KINDS):
            self.curves[kind] = _fit_curve(
                self.curves[kind], inputs[kinds == kind].flatten(0, 1), right[kinds == kind].flatten()
            )
        self.queries.fill_(distinct_queries)
        chances = _curve(self.curves[kinds], inputs)[:, 0].sigmoid()
        for kind in range(KINDS):
            self.confident_from[kind] = _threshold(chances[kinds == kind], right[kinds == kind, 0])
            self.accuracy[kind] = (right[kinds == kind, 0].sum() + right[:, 0].mean() * 5) / ((kinds == kind).sum() + 5)


def _inputs(logits: Tensor) -> Tensor:
    return torch.stack([logits, logits.log_softmax(1), torch.ones_like(logits)], -1)


def _curve(curves: Tensor, inputs: Tensor) -> Tensor:
    return (inputs * curves[:, None]).sum(-1)


def _fit_curve(start: Tensor, inputs: Tensor, right: Tensor) -> Tensor:
    """Logistic regression by damped Newton steps, held towards `start`, with slopes that are not negative."""
    curve, floor = start.clone(), start.new_tensor([0.05, 0, -torch.inf])
    for _ in range(40):
        chances = (inputs @ curve).sigmoid()
        gradient = inputs.T @ (chances - right) + STIFFNESS * (curve - start)
        free = (curve > floor) | (gradient < 0)
        hessian = (inputs.T * chances * (1 - chances)) @ inputs * free * free[:, None] + STIFFNESS * torch.eye(3).to(
            start
        )
        curve = (curve - torch.linalg.solve(hessian, gradient * free).clamp(-0.5, 0.5) / 2).maximum(floor)
    return curve


def _threshold(chances: Tensor, right: Tensor) -> float:
    """The lowest chance from which the answers were precise enough, counting half a mistake more than was seen."""
    for threshold in torch.linspace(LOWEST_CONFIDENT, HIGHEST_CONFIDENT, 15).tolist():
        answered = right[chances >= threshold]
        if answered.sum() >= PRECISION * (len(answered) + 0.5):
            return threshold
    return HIGHEST_CONFIDENT
