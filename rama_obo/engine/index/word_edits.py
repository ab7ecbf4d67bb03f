"""The words that a parent's label adds to its child's and those that it drops, counted over the edges."""

from typing import NamedTuple

import torch
from torch import Tensor

from rama_obo.engine.index.tally import Tally, key_of
from rama_obo.engine.text.wording import LABEL_WORDS


class Edit(NamedTuple):
    """From the labels of children to those of parents. Words are hashes [pairs, LABEL_WORDS], zero for none."""

    kept: Tensor
    dropped: Tensor
    added: Tensor

    @classmethod
    def between(cls, lower: Tensor, upper: Tensor) -> "Edit":
        same = lower[:, :, None] == upper[:, None]
        return cls(lower * (kept := same.any(2)), lower * ~kept, upper * ~same.any(1))

    def swaps(self) -> tuple[Tensor, Tensor, Tensor]:
        """Each dropped word with each added one: the pair, the added word's place, and a key for the two."""
        pair, dropped, added = ((self.dropped != 0)[:, :, None] & (self.added != 0)[:, None]).nonzero().T
        return pair, added, key_of(self.dropped[pair, dropped], self.added[pair, added])


class WordEdits:
    def __init__(self, words: Tensor, children: Tensor, parents: Tensor) -> None:
        """`words` [terms, LABEL_WORDS] are those of each label."""
        edit = Edit.between(words[children], words[parents])
        removed, added = edit.dropped.sum(1), edit.added.sum(1)
        self._changes, self._removals, self._additions = Tally.of(added - removed), Tally.of(removed), Tally.of(added)
        self._swaps = Tally.of(edit.swaps()[2])
        own = words[children]
        self._drops = Tally.of(own[own != 0], (edit.dropped != 0)[own != 0], torch.ones_like(own[own != 0]))
        self._added_words = Tally.of(edit.added[edit.added != 0])
        alike = (edit.kept != 0).any(1) & (added != removed)
        self._rules = torch.stack([removed[alike], (added - removed)[alike]])

    def commonest_first(self) -> tuple[Tensor, Tensor]:
        """The distinct edits that keep a word: the sum of the words removed, and the change in the label's sum."""
        changes, groups, counts = self._rules[1].unique(return_inverse=True, return_counts=True)
        order = counts.argsort(descending=True, stable=True)
        return torch.zeros_like(changes).scatter_reduce(0, groups, self._rules[0], "amax", include_self=False)[
            order
        ], changes[order]

    def features(self, lower: Tensor, upper: Tensor) -> dict[str, Tensor]:
        """How usual it is [pairs] for the labels `lower` to have the parents `upper`."""
        edit = Edit.between(lower, upper)
        is_dropped, is_added = edit.dropped != 0, edit.added != 0
        removed, added, drops, adds = edit.dropped.sum(1), edit.added.sum(1), is_dropped.sum(1), is_added.sum(1)
        pair, place, keys = edit.swaps()
        swapped = torch.zeros(edit.added.numel()).scatter_reduce_(
            0, pair * LABEL_WORDS + place, self._swaps[keys][0], "amax"
        )
        swapped = swapped.view_as(is_added).log1p()
        droppable, addable = torch.ones(is_dropped.shape), torch.zeros(is_added.shape)
        droppable[is_dropped] = self._drops.rate(edit.dropped[is_dropped], 0.5)
        addable[is_added] = self._added_words[edit.added[is_added]][0].log1p()
        counts = {
            "words kept": (edit.kept != 0).sum(1),
            "words dropped": drops,
            "words added": adds,
            "edges with this edit": self._changes[added - removed][0],
            "edges with the reverse edit": self._changes[removed - added][0],
            "edges that drop these words": self._removals[removed][0] * (drops > 0),
            "edges that add these words": self._additions[added][0] * (adds > 0),
        }
        return {name: values.float().log1p() for name, values in counts.items()} | {
            "only drops words": (adds == 0) & (drops > 0),
            "only adds words": (drops == 0) & (adds > 0),
            "swaps one word": (drops == 1) & (adds == 1),
            "rarest swap": swapped.masked_fill(~is_added, 9).amin(1) * (adds > 0),
            "mean swap": swapped.sum(1) / adds.clamp(min=1),
            "rarest added word": addable.masked_fill(~is_added, 9).amin(1) * (adds > 0),
            "least droppable word": droppable.amin(1),
            "all words droppable": droppable.prod(1).sqrt(),
        }
