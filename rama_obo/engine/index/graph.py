"""The is_a graph over numbered terms, with some of them hidden."""

from collections.abc import Collection, Sequence
from functools import cached_property

import torch
from torch import Tensor

from rama_obo.engine.ragged import Ragged

ROOT_NODE = 0  # the pseudo root's number
NOBODY = -1  # the pseudo leaf, or a missing sibling
DEEPEST = 20  # steps are counted no further than any real ontology goes


class Graph:
    """Children of a hidden term hang from its nearest visible ancestors, as if it had never been added."""

    def __init__(self, parents: Sequence[Sequence[int]], hidden: Collection[int] = ()) -> None:
        self._original = parents
        self.hidden = frozenset(hidden)
        self.parents = [
            () if node in self.hidden else own if self.hidden.isdisjoint(own) else self._bridged(node)
            for node, own in enumerate(parents)
        ]
        self.up = Ragged.of(self.parents)
        self.down = Ragged.grouped(self.up.values, self.up.owners, len(parents))
        self.visible = torch.ones(len(parents), dtype=torch.bool)
        self.visible[list(self.hidden)] = False
        self._ancestors: dict[int, Tensor] = {}  # filled as nodes are asked about

    def __len__(self) -> int:
        return len(self.parents)

    def visible_parents(self, node: int) -> list[int]:
        """The nearest visible ancestors in the whole graph."""
        return self.nearest_visible(node, self._original) or [ROOT_NODE]

    def nearest_visible(self, node: int, links: Sequence[Sequence[int]]) -> list[int]:
        reached, seen = [node], {node}
        for current in reached:
            if current == node or current in self.hidden:
                reached.extend(new := [other for other in links[current] if other not in seen])
                seen.update(new)
        return [other for other in reached[1:] if other not in self.hidden]

    def _bridged(self, node: int) -> list[int]:
        """A bridge is left out where another parent already leads to its end."""
        found = self.visible_parents(node)
        if len(found) == 1:
            return found
        implied = {ROOT_NODE}.union(*(ancestors(parent, self._original, 64) for parent in found))
        return [parent for parent in found if parent in self._original[node] or parent not in implied] or found

    def nearest_ancestors(self, nodes: Tensor, limit: int) -> tuple[Tensor, Tensor]:
        """The nearest ancestors of each node, and the steps up to them; both [*nodes, limit], padded with NOBODY."""
        if limit not in self._ancestors:
            self._ancestors[limit] = torch.full((2, len(self), limit), NOBODY)
        table, distinct = self._ancestors[limit], nodes.unique()
        new = distinct[table[0, distinct, 0] == NOBODY]
        rows = [ancestors(node, self.parents, limit) for node in new.tolist()]
        found, steps = Ragged.of(rows), Ragged.of([row.values() for row in rows])
        table[:, new[found.owners], found.places] = torch.stack([found.values, steps.values])
        return table[0][nodes], table[1][nodes]

    def edges(self, most: int) -> tuple[Tensor, Tensor]:
        """Children and their parents other than the root: all, or an even sample of up to `most`."""
        real = (self.up.values != ROOT_NODE).nonzero()[:, 0]
        real = real[:: len(real) // most + 1]
        return self.up.owners[real], self.up.values[real]

    def has_edges(self, children: Tensor, parents: Tensor) -> Tensor:
        """Whether each of `children` [n] is a direct child of its one of `parents` [n]."""
        own = self.up.take(children)
        return torch.zeros_like(children).index_add_(0, own.owners, (own.values == parents[own.owners]).long()) > 0

    def upwards(self, nodes: Tensor, most: int) -> tuple[Tensor, Tensor, Tensor]:
        """The `nodes` and their ancestors within `most` steps, as pairs: the node's place, the ancestor, the steps."""
        levels = [torch.arange(len(nodes)) * len(self) + nodes]
        for _ in range(most):
            parents = self.up.take(levels[-1] % len(self))
            levels.append((levels[-1][parents.owners] // len(self) * len(self) + parents.values).unique())
        steps = torch.repeat_interleave(torch.tensor(list(map(len, levels))))
        pairs, groups = torch.cat(levels).unique(return_inverse=True)
        fewest = torch.zeros_like(pairs).scatter_reduce(0, groups, steps, "amin", include_self=False)
        return pairs // len(self), pairs % len(self), fewest

    def is_below(self, nodes: Tensor, others: Tensor) -> Tensor:
        """Whether each of `nodes` [n] is a descendant of its one of `others` [n]."""
        below = torch.zeros(len(nodes), dtype=torch.bool)
        pairs, reached = torch.arange(len(nodes)), nodes
        for _ in range(DEEPEST):
            parents = self.up.take(reached)
            steps = (pairs[parents.owners] * len(self) + parents.values).unique()
            pairs, reached = steps // len(self), steps % len(self)
            below[pairs[reached == others[pairs]]] = True
            pairs, reached = pairs[~below[pairs]], reached[~below[pairs]]
        return below

    @cached_property
    def depths(self) -> Tensor:
        """Steps down from the root."""
        depths = torch.full((len(self),), DEEPEST)
        level = torch.tensor([ROOT_NODE])
        for depth in range(DEEPEST):
            depths[level] = depth
            level = self.down.take(level).values.unique()
            level = level[depths[level] == DEEPEST]
        return depths


def ancestors(node: int, parents: Sequence[Sequence[int]], limit: int) -> dict[int, int]:
    """Up to `limit` ancestors, nearest first, each with the steps up to it."""
    steps = {node: 0}
    queue = [node]
    for current in queue:
        for parent in parents[current]:
            if parent not in steps and len(queue) <= limit:
                steps[parent] = steps[current] + 1
                queue.append(parent)
    del steps[node]
    return steps
