"""What retrieval hands to the networks."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional


class Candidates(NamedTuple):
    """K candidates for each of Q queries. Slot 0 is the root; nodes past the graph's are rows of the batch.

    A position is a candidate with a way: 0 as the parent of a leaf, 1 + n as the child of its n-th ancestor.
    """

    nodes: Tensor  # [Q, K]
    real: Tensor  # [Q, K], false for the filling where there are too few terms
    compared: Tensor  # [Q, K, *], float16: evidence that also counts by how far it is from the best candidate's
    other: Tensor  # [Q, K, *], float16: the rest of the evidence
    prior: Tensor  # [Q, K], the retrieval score as a parent
    is_genus: Tensor  # [Q, K], whether its name is the whole genus of the definition
    above: Tensor  # [Q, K, reach], slots of each candidate's nearest ancestors, or K
    steps: Tensor  # [Q, K, reach], from the candidate up to them; 0 to a row's guessed parent
    query: Tensor  # [Q], numbers of encoded texts, as are the next two
    texts: Tensor  # [Q, K]
    siblings: Tensor  # [Q, K, 2], the candidate's children most and least like the query

    def take(self, rows: Tensor) -> "Candidates":
        rows = rows.to(self.nodes.device)
        return Candidates(*(column.index_select(0, rows) for column in self))

    def to(self, device: torch.device) -> "Candidates":
        return Candidates(*(column.to(device) for column in self))

    def evidence(self) -> Tensor:
        """[Q, K, features]"""
        compared = self.compared.float()
        best = (compared - 1e4 * ~self.real[..., None]).amax(1, keepdim=True)
        return torch.cat([compared, compared - best, self.other], 2)

    def valid_positions(self) -> Tensor:
        """[Q, K, 1 + reach]"""
        return (
            functional.pad((self.above < self.real.shape[1]) & (self.steps > 0), (1, 0), value=True)
            & self.real[..., None]
        )

    def of_ancestors(self, values: Tensor) -> Tensor:
        """The `values` [Q, K] of each candidate's ancestors [Q, K, reach], zero where there is none."""
        return functional.pad(values, (0, 1)).gather(1, self.above.flatten(1)).view_as(self.above)

    def at_ancestors(self, values: Tensor, reduce: str = "sum", start: Tensor | None = None) -> Tensor:
        """`values` [Q, K, reach] gathered at the ancestors that they are meant for [Q, K]."""
        totals = functional.pad(values.new_zeros(self.real.shape) if start is None else start, (0, 1))
        return totals.scatter_reduce(1, self.above.flatten(1), values.flatten(1), reduce)[:, :-1]
