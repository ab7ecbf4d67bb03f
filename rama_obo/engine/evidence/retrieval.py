"""Choosing the few terms that may be a query's parents or children, by plain sums of evidence."""

import torch
from torch import Tensor

from rama_obo.engine.evidence.query_batch import QueryBatch
from rama_obo.engine.index.graph import ROOT_NODE
from rama_obo.engine.ragged import Ragged
from rama_obo.engine.text.mentions import Mentions

PARENT_SHARE = 0.6  # of the candidates; the others are retrieved as children
# Rounded from one softmax regression on hidden terms of six ontologies. Training corrects them for each.
PARENT_WEIGHTS = {
    "family": 1.5,
    "expected whole": 3.2,
    "expected label": 2.8,
    "is genus": 1.8,
    "contained in words": 1.0,
    "inherited label": 0.9,
    "inherited words": 1.6,
}
CHILD_WEIGHTS = {"whole": 0.7, "family": 1.0, "expects whole": 0.7, "has as genus": 0.5, "containing in words": 0.5}
_PLAIN_MENTIONS = (
    "definition: longest",
    "definition: has the noun",
    "definition: is genus",
    "label: has the noun",
    "label: share",
    "label: is stem",
)
_EXCLUDED, _FORCED = -1e4, 1e4


def parent_prior(batch: QueryBatch, rows: Tensor, similarity: dict[str, Tensor], vote: Tensor) -> Tensor:
    """The log chance of each term being the parent [terms, rows], which also ranks them before any training."""
    prior = (vote + 1e-4).log_().mul_(0.6).add_((batch.down.reduce(vote, "sum") + 1e-3).log_(), alpha=0.05)
    _add_mentions(prior, batch.says(rows), 0.6)
    for way, weight in PARENT_WEIGHTS.items():
        prior.add_(similarity[way].relu() if way.startswith("inherited") else similarity[way], alpha=weight)
    # Terms without children get no votes, least of all rows, whose labels must say whether they head a family.
    facts = batch.facts
    prior += (facts["is a row"] * (1.5 + 2.5 * facts["looks inner"]) - 1.2 * facts["has children"])[:, None]
    return prior.masked_fill_(~batch.allowed(rows), _EXCLUDED).log_softmax(0)


def child_prior(batch: QueryBatch, rows: Tensor, similarity: dict[str, Tensor], as_parent: Tensor) -> Tensor:
    """[terms, rows], highest for what is like the query, names it, and hangs under a likely parent."""
    prior = batch.up.reduce(as_parent.exp(), "sum").sqrt_()
    _add_mentions(prior, batch.is_named(rows), 0.5)
    for way, weight in CHILD_WEIGHTS.items():
        prior.add_(similarity[way], alpha=weight)
    return prior.masked_fill_(~batch.allowed(rows), _EXCLUDED).sub_(batch.facts["is a row"][:, None])


def retrieve(as_parent: Tensor, as_child: Tensor, forced: Ragged, count: int) -> Tensor:
    """[count, rows]: the root, what is `forced`, the likeliest parents, and of the others the likeliest children."""
    ranked = as_parent.T.clone(memory_format=torch.contiguous_format)
    ranked[forced.owners, forced.values] = _FORCED
    ranked[:, ROOT_NODE] = 2 * _FORCED
    parents = ranked.topk(max(1, round(count * PARENT_SHARE))).indices
    children = ranked.copy_(as_child.T).scatter_(1, parents, -torch.inf).topk(count - parents.shape[1]).indices
    return torch.cat([parents, children], 1).T.contiguous()


def first_guesses(batch: QueryBatch) -> tuple[Tensor, Tensor]:
    """A quick guess at each row's parent [rows] and its chance, from which the other rows can take a hint."""
    guesses = []
    for rows in batch.chunks():
        similarity = batch.compare(rows, PARENT_WEIGHTS)
        guesses.append(parent_prior(batch, rows, similarity, batch.votes(similarity["family"])).max(0))
    return torch.cat([guess.indices for guess in guesses]), torch.cat([guess.values for guess in guesses]).exp()


def _add_mentions(prior: Tensor, found: Mentions, weight: float) -> None:
    """Add the plainest mention between each term and query."""
    strength = sum((found.how[way] for way in _PLAIN_MENTIONS), torch.tensor(0.3))
    strength *= weight * found.how["unambiguous"].sqrt()
    cells, inverse = (found.named * prior.shape[1] + found.speaker).unique(return_inverse=True)
    prior.view(-1)[cells] += torch.zeros(len(cells)).scatter_reduce_(0, inverse, strength, "amax")
