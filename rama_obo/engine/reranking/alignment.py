"""RAMA's mutual attention between the words of a query and of its candidates, at the encoder's full width.

The correlation of two words is the cosine of their vectors. Each word is described by its row or column of these
matrices: how well its best partner fits, where that stands, and how alike the words without a partner are.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from rama_obo.engine.devices import fast_dtype
from rama_obo.engine.evidence.query_batch import QueryBatch
from rama_obo.engine.ragged import Ragged
from rama_obo.engine.text.wording import DEFINITION_WORDS, LABEL_WORDS

FAMILY_WORDS = 32  # the commonest in the labels of a candidate's children
FAMILY_SAMPLE = 200  # children
IN_LABEL = ("in label", "is in label", "near an unmatched word", "near the label's noun", "moved")
IN_DEFINITION = ("in definition", "is in definition", "early in definition", "in genus", "near the definition")
PLACE = ("rarity", "is the noun", "follows the noun", "is first", "is last")
OF_PARENT_WORDS = (*IN_LABEL, *IN_DEFINITION, "in sibling", "is in sibling", *PLACE)
OF_QUERY_WORDS = (
    *("in parent", "is in parent", "near an unmatched word", "in sibling", "is in sibling", "near a sibling's own"),
    *("near a sibling's unmatched", "in family", "is in family", "often in family", "near the family"),
    *("in own definition", *PLACE),
)
OF_PAIRS = ("unmatched words of parent", "unmatched words of sibling")


class Alignment(NamedTuple):
    """For S candidates of Q queries, in float16. A missing word is all zero, and no other is."""

    parent_words: Tensor  # [Q, S, LABEL_WORDS, OF_PARENT_WORDS]
    query_words: Tensor  # [Q, S, LABEL_WORDS, OF_QUERY_WORDS], of its label
    pairs: Tensor  # [Q, S, OF_PAIRS]
    partners: (
        Tensor  # [Q, S, LABEL_WORDS]: the place of each parent word's partner in the definition, or else the label
    )


class Aligner:
    def __init__(self, batch: QueryBatch) -> None:
        texts = [group.texts for group in batch.groups]
        self._batch, self._queries = batch, batch.queries.texts
        self._labels = torch.cat([own.word_numbers for own in texts])
        self._rarity = torch.cat([own.word_rarity for own in texts])
        self._nouns = torch.cat([own.lengths["head"] for own in texts]) - 1
        self._definitions = self._queries.definition_word_numbers()

    def __call__(self, rows: Tensor, nodes: Tensor, siblings: Tensor) -> Alignment:
        """`siblings` [Q, S] are the children of the candidates `nodes` that are most like the queries in `rows`."""
        queries = self._queries
        numbers = queries.word_numbers[rows], self._definitions[rows], self._labels[nodes], self._labels[siblings]
        label, definition, parent, sibling = map(self._vectors, numbers)
        in_label, in_definition, in_parent, in_sibling = (own > 0 for own in numbers)
        in_label, family_numbers = in_label[:, None], self._family(nodes)

        def meet(theirs: Tensor, ours: Tensor) -> Tensor:
            """[Q, S, their words, our words]"""
            return (theirs.flatten(1, 2) @ ours.mT).unflatten(1, theirs.shape[1:3]).float()

        with_label, with_definition = meet(parent, label), meet(parent, definition)
        of_sibling, of_family = meet(sibling, label), self._meet_common(family_numbers, label)
        inherited = (parent @ sibling.mT).float()
        spare_label, spare_parent = (
            (1 - _same(with_label.amax(2))) * in_label,
            (1 - _same(with_label.amax(3))) * in_parent,
        )
        spare_sibling, new_label = (
            (1 - _same(of_sibling.amax(3))) * in_sibling,
            (1 - _same(of_sibling.amax(2))) * in_label,
        )
        places, later = torch.arange(LABEL_WORDS), torch.arange(DEFINITION_WORDS)
        noun, genus = (queries.lengths[kind][rows, None, None] for kind in ("head", "genus"))
        rarity, own_rarity = self._rarity[nodes], queries.word_rarity[rows, None]

        (best, partner), (best_later, partner_later) = with_label.max(3), with_definition.max(3)
        parent_words = [
            *_match(best),
            (with_label * spare_label[:, :, None]).amax(3),
            (with_label * (places == noun[..., None] - 1)).amax(3),
            (partner - places).sign() * _same(best),
            *_match(best_later),
            (with_definition * 0.9**later).amax(3),
            (with_definition * (later < genus[..., None])).amax(3),
            3 * with_definition.sum(3) / in_definition.sum(1).clamp(min=1)[:, None, None],
            *_match(inherited.amax(3)),
            *_place(rarity, self._nouns[nodes, None], in_parent),
        ]
        family = of_family.topk(3, 2).values
        query_words = [
            *_match(with_label.amax(2)),
            (with_label * spare_parent[..., None]).amax(2),
            *_match(of_sibling.amax(2)),
            (of_sibling * ((1 - _same(inherited.amax(2))) * in_sibling)[..., None]).amax(2),
            (of_sibling * spare_sibling[..., None]).amax(2),
            *_match(family[:, :, 0]),
            family.mean(2),
            2 * of_family.sum(2) / (family_numbers > 0).sum(2, keepdim=True).clamp(min=1),
            (label @ definition.mT).float().amax(2)[:, None],
            *_place(own_rarity, noun - 1, in_label),
        ]
        pairs = [
            (_pooled(spare_parent * rarity, parent) * _pooled(spare_label * own_rarity, label[:, None])).sum(2),
            (_pooled(spare_sibling, sibling) * _pooled(new_label, label[:, None])).sum(2),
        ]
        partners = partner_later.where(queries.defined[rows, None, None], partner).char()
        words = _stacked(parent_words, in_parent), _stacked(query_words, in_label)
        return Alignment(*words, torch.stack(pairs, 2).half(), partners)

    def _vectors(self, numbers: Tensor) -> Tensor:
        return functional.embedding(*self._table(numbers))

    def _meet_common(self, numbers: Tensor, ours: Tensor) -> Tensor:
        """[Q, S, their words, our words] for words [Q, S, their words] that recur, so that each is multiplied once."""
        places, table = self._table(numbers)
        cosines = (table @ ours.flatten(0, 1).T).unflatten(1, ours.shape[:2])
        return cosines[places, torch.arange(len(ours))[:, None, None]].float()

    def _table(self, numbers: Tensor) -> tuple[Tensor, Tensor]:
        """The place of each word among the distinct ones, and their vectors. Number 0, the empty text, is no word."""
        distinct, places = numbers.unique(return_inverse=True)
        table = self._queries.encodings.vectors(distinct).mul_(distinct[:, None] > 0)
        return places, table.to(fast_dtype(table.device))

    def _family(self, nodes: Tensor) -> Tensor:
        """[Q, S, FAMILY_WORDS]: the words that the labels of each candidate's children add to its own."""
        distinct, inverse = nodes.unique(return_inverse=True)
        children = self._batch.down.take(distinct, FAMILY_SAMPLE)
        words = self._labels[children.values]
        added = (words[..., None] != self._labels[distinct[children.owners], None]).all(2) & (words > 0)
        pairs, counts = (children.owners[:, None] << 32 | words)[added].unique(return_counts=True)
        pairs = pairs[counts.argsort(descending=True, stable=True)]
        return Ragged.grouped(pairs >> 32, pairs & 0xFFFFFFFF, len(distinct)).padded(FAMILY_WORDS)[inverse]


def _same(cosines: Tensor) -> Tensor:
    """One for the same word, and zero for any that is less alike than its forms are."""
    return (5 * cosines - 4).clamp(0, 1)


def _match(cosines: Tensor) -> tuple[Tensor, Tensor]:
    return cosines, _same(cosines)


def _place(rarity: Tensor, noun: Tensor, present: Tensor) -> tuple[Tensor, ...]:
    places = torch.arange(LABEL_WORDS)
    return rarity, places == noun, places > noun, places == 0, places == present.sum(2, keepdim=True) - 1


def _pooled(weights: Tensor, vectors: Tensor) -> Tensor:
    """The direction [Q, S, width] of words weighted [Q, S, words]."""
    weights = weights.to(vectors)
    total = weights @ vectors[:, 0] if vectors.shape[1] == 1 else (weights[:, :, None] @ vectors)[:, :, 0]
    return functional.normalize(total.float(), dim=2)


def _stacked(columns: list[Tensor], present: Tensor) -> Tensor:
    return torch.stack(torch.broadcast_tensors(*(column.half() for column in columns)), 3) * present[..., None]
