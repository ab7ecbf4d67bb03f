"""Choosing the few terms that may be a query's parents or children, by weighted sums of evidence."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import torch
from torch import Tensor

from rama_obo.engine.evidence.query_batch import QueryBatch
from rama_obo.engine.index.graph import ROOT_NODE
from rama_obo.engine.links import Links
from rama_obo.engine.ragged import Ragged

PARENT_SHARE = 0.6  # of the candidates; the others are retrieved as children
PARENT_MEASURES = (
    *("family", "expected whole", "expected label", "is genus", "contained in words"),
    *("inherited label", "inherited words", "label words"),
)
CHILD_MEASURES = ("whole", "family", "expects whole", "has as genus", "containing in words")
_PLAIN_MENTIONS = (
    *("definition: longest", "definition: has the noun", "definition: is genus"),
    *("label: has the noun", "label: share", "label: is stem"),
)
_EXCLUDED, _FORCED = -1e4, 1e4

Summands = Iterator[tuple[str, Tensor]]  # each [terms, rows], or [terms, 1]


class Retrieval(NamedTuple):
    """The weight of each summand, by name; zero where it has none."""

    parent: Mapping[str, float]
    child: Mapping[str, float]

    def parent_prior(self, batch: QueryBatch, rows: Tensor, similarity: dict[str, Tensor], vote: Tensor) -> Tensor:
        """The log chance of each term being the parent [terms, rows], which also ranks them before any training."""
        prior = _sum(parent_summands(batch, rows, similarity, vote), self.parent)
        return prior.masked_fill_(~batch.allowed(rows), _EXCLUDED).log_softmax(0)

    def child_prior(self, batch: QueryBatch, rows: Tensor, similarity: dict[str, Tensor], as_parent: Tensor) -> Tensor:
        """[terms, rows], highest for what is like the query, names it, and hangs under a likely parent."""
        prior = _sum(child_summands(batch, rows, similarity, as_parent), self.child)
        return prior.masked_fill_(~batch.allowed(rows), _EXCLUDED).sub_(batch.facts["is a row"][:, None])

    def first_guesses(self, batch: QueryBatch) -> tuple[Tensor, Tensor]:
        """A quick guess at each row's parent [rows] and its chance, from which the other rows can take a hint."""
        guesses = []
        for rows in batch.chunks():
            similarity = batch.compare(rows, PARENT_MEASURES)
            guesses.append(self.parent_prior(batch, rows, similarity, batch.votes(similarity["family"])).max(0))
        return torch.cat([guess.indices for guess in guesses]), torch.cat([guess.values for guess in guesses]).exp()


def parent_summands(batch: QueryBatch, rows: Tensor, similarity: dict[str, Tensor], vote: Tensor) -> Summands:
    yield "vote", (vote + 1e-4).log_()
    yield "grandchild vote", (batch.down.reduce(vote, "sum") + 1e-3).log_()
    yield "parent's vote", batch.up.reduce(vote, "sum").sqrt_()
    yield "mention", _plainest(batch.says.of_rows(rows), vote)
    for name, links in (("mention rate", batch.mention_rates), ("rewrite rate", batch.rewrites)):
        own = links.of_rows(rows)
        yield name, own.dense(own.values[name].sqrt(), *vote.shape)
    for name in PARENT_MEASURES:
        yield name, similarity[name].relu() if name.startswith("inherited") else similarity[name]
    # Terms without children get no votes, least of all rows, whose labels must say whether they head a family.
    facts = batch.facts | {"is an inner row": batch.facts["is a row"] * batch.facts["looks inner"]}
    for name in ("is a row", "is an inner row", "looks inner", "has children", "children", "is imported"):
        yield name, facts[name][:, None]


def child_summands(batch: QueryBatch, rows: Tensor, similarity: dict[str, Tensor], as_parent: Tensor) -> Summands:
    yield "under a parent", batch.up.reduce(as_parent.exp(), "sum").sqrt_()
    yield "mention", _plainest(batch.is_named.of_rows(rows), as_parent)
    yield from ((name, similarity[name]) for name in CHILD_MEASURES)


def retrieve(as_parent: Tensor, as_child: Tensor, forced: Ragged, count: int) -> Tensor:
    """[count, rows]: the root, what is `forced`, the likeliest parents, and of the others the likeliest children."""
    ranked = as_parent.T.clone(memory_format=torch.contiguous_format)
    ranked[forced.owners, forced.values] = _FORCED
    ranked[:, ROOT_NODE] = 2 * _FORCED
    parents = ranked.topk(max(1, round(count * PARENT_SHARE))).indices
    children = ranked.copy_(as_child.T).scatter_(1, parents, -torch.inf).topk(count - parents.shape[1]).indices
    return torch.cat([parents, children], 1).T.contiguous()


def _sum(summands: Summands, weights: Mapping[str, float]) -> Tensor:
    name, first = next(summands)
    total = first * weights.get(name, 0)
    for name, summand in summands:
        total.add_(summand, alpha=weights.get(name, 0))
    return total


def _plainest(mentions: Links, like: Tensor) -> Tensor:
    """The strength of the plainest mention between each term and query [terms, rows]."""
    strength = sum((mentions.values[name] for name in _PLAIN_MENTIONS), torch.tensor(0.3))
    return mentions.dense(strength * mentions.values["unambiguous"].sqrt(), *like.shape)
