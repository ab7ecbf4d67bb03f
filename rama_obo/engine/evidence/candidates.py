"""What retrieval hands to the networks."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from rama_obo.engine.evidence.schema import COMPARED, OTHER
from rama_obo.engine.ragged import Ragged


class Candidates(NamedTuple):
    """K candidates for each of Q queries. Slot 0 is the root; nodes past the graph's are rows of the batch.

    A position is a candidate with a way: 0 as the parent of a leaf, 1 + n as the child of its n-th ancestor.
    """

    nodes: Tensor  # [Q, K]
    real: Tensor  # [Q, K], false for the filling where there are too few terms
    compared: Tensor  # [Q, K, *], float16: evidence that also counts by how far it is from the best candidate's
    other: Tensor  # [Q, K, *], float16: the rest of the evidence
    above: Tensor  # [Q, K, reach], slots of each candidate's nearest ancestors, or K
    steps: Tensor  # [Q, K, reach], from the candidate up to them; 0 to a row's guessed parent
    query: Tensor  # [Q], numbers of encoded texts, as are the next two
    texts: Tensor  # [Q, K]
    siblings: Tensor  # [Q, K, 2], the candidate's children most and least like the query
    nearest_child: Tensor  # [Q, K], the first of those as a node; the root for none

    def take(self, rows: Tensor) -> "Candidates":
        rows = rows.to(self.nodes.device)
        return Candidates(*(column.index_select(0, rows) for column in self))

    def to(self, device: torch.device) -> "Candidates":
        return Candidates(*(column.to(device) for column in self))

    def evidence(self, slots: Tensor | None = None) -> Tensor:
        """The features [Q, K, *] that `schema.FEATURES` names, or those of the candidates in `slots` [Q, S]."""
        compared, other = self.compared.float(), self.other
        best = (compared - 1e4 * ~self.real[..., None]).amax(1, keepdim=True)
        if slots is not None:
            compared, other = (own[torch.arange(len(slots))[:, None], slots] for own in (compared, other))
        return torch.cat([compared, compared - best, other], 2)

    def among(self, nodes: Ragged) -> Tensor:
        """Whether each candidate [Q, K] is one of the `nodes` of its query."""
        rows = torch.arange(len(nodes))[:, None]
        return torch.isin(rows << 32 | self.nodes, nodes.owners << 32 | nodes.values) & self.real

    def feature(self, name: str) -> Tensor:
        """[Q, K]"""
        table, names = (self.compared, COMPARED) if name in COMPARED else (self.other, OTHER)
        return table[..., names.index(name)].float()

    def valid_positions(self) -> Tensor:
        """[Q, K, 1 + reach]"""
        return (
            functional.pad((self.above < self.real.shape[1]) & (self.steps > 0), (1, 0), value=True)
            & self.real[..., None]
        )

    def of_ancestors(self, values: Tensor) -> Tensor:
        """The `values` [Q, K] of each candidate's ancestors [Q, K, reach], zero where there is none."""
        return functional.pad(values, (0, 1)).gather(1, self.above.flatten(1)).view_as(self.above)

    def of_relatives(self, values: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The sums [Q, K] of `values` over each candidate's parents, ancestors, children and descendants."""
        direct = self.steps <= 1
        up, down = self.of_ancestors(values), values[..., None].expand_as(direct)
        return (up * direct).sum(2), up.sum(2), self.at_ancestors(down * direct), self.at_ancestors(down)

    def at_ancestors(self, values: Tensor, reduce: str = "sum", start: Tensor | None = None) -> Tensor:
        """`values` [Q, K, reach] gathered at the ancestors that they are meant for [Q, K]."""
        totals = functional.pad(values.new_zeros(self.real.shape) if start is None else start, (0, 1))
        return totals.scatter_reduce(1, self.above.flatten(1), values.flatten(1), reduce)[:, :-1]
