"""Choosing each row's first parent so that no cycle arises."""

from collections.abc import Mapping, Sequence

from rama_obo.placement.hierarchy import Hierarchy
from rama_obo.values.ranking import RankedParent


def choose_parents(hierarchy: Hierarchy, options: Mapping[str, Sequence[RankedParent]]) -> dict[str, int]:
    """Add each row's best parent to the hierarchy, and say how many of its options had to be passed over.

    A cycle is broken at the row that loses the least confidence by taking its next possible parent.
    Edges that the hierarchy already has are never given up.
    """
    chooser = _Chooser(hierarchy, options)
    for row in sorted(options, key=lambda row: -_loss(options[row], 0, 1)):
        chooser.place(row)
    return chooser.choice


def _loss(options: Sequence[RankedParent], old: int, new: int) -> float:
    before, after = (options[index].confidence if index < len(options) else 0.0 for index in (old, new))
    return before - after


class _Chooser:
    def __init__(self, hierarchy: Hierarchy, options: Mapping[str, Sequence[RankedParent]]) -> None:
        self.hierarchy = hierarchy
        self.options = options
        self.choice: dict[str, int] = {}
        self.movable: dict[str, str] = {}  # row -> the parent that was added for it here

    def place(self, row: str) -> None:
        self._take(row, 0)
        parent = self.movable.get(row)
        while parent and self.movable.get(row) == parent and self.hierarchy.is_within(parent, row):
            cycle = [(row, parent), *self.hierarchy.path(parent, row)]
            fallbacks = {child: self._fallback(child) for child, above in cycle if self.movable.get(child) == above}
            loser = min(fallbacks, key=lambda child: _loss(self.options[child], self.choice[child], fallbacks[child]))
            self.hierarchy.remove(loser, self.movable.pop(loser))
            self._take(loser, fallbacks[loser])

    def _take(self, row: str, index: int) -> None:
        self.choice[row] = index
        if index < len(self.options[row]) and (parent := self.options[row][index].id) not in self.hierarchy.parents(
            row
        ):
            self.hierarchy.add(row, parent)
            self.movable[row] = parent

    def _fallback(self, row: str) -> int:
        """The row's next option that does not lie below it."""
        options = self.options[row]
        later = range(self.choice[row] + 1, len(options))
        return next((index for index in later if not self.hierarchy.is_within(options[index].id, row)), len(options))
