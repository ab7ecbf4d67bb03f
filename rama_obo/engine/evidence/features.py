"""The evidence about each candidate: named numbers, [K, Q] each until they are stacked.

A model knows them by their order, so any change here needs new starting weights and a new model format version.
"""

from collections.abc import Iterator, Sequence
from functools import reduce

import torch
from torch import Tensor

from rama_obo.engine.devices import fast_dtype
from rama_obo.engine.evidence.candidates import Candidates
from rama_obo.engine.evidence.query_batch import QueryBatch
from rama_obo.engine.evidence.relatives import Relatives
from rama_obo.engine.evidence.retrieval import child_prior, parent_prior, retrieve
from rama_obo.engine.evidence.row_votes import RowVotes
from rama_obo.engine.index.graph import NOBODY, ROOT_NODE
from rama_obo.engine.index.ontology_index import OntologyIndex
from rama_obo.engine.index.similarity import PEER_MEASURES, WIDER_MEASURES
from rama_obo.engine.ragged import Ragged
from rama_obo.engine.text.mentions import Mentions
from rama_obo.engine.text.texts import Texts

Features = dict[str, Tensor]
BLENDED = 48  # nearest terms


class Evidence:
    """Retrieves and describes `count` candidates for each query, and `reach` ancestors of each."""

    def __init__(self, index: OntologyIndex, queries: Texts, count: int, reach: int, *, independent: bool) -> None:
        self._batch = QueryBatch(index, queries, independent)
        self._row_votes = RowVotes(self._batch)
        self._count, self._reach = min(count, len(self._batch)), reach
        self._names: tuple[list[str], ...] = ()

    def __len__(self) -> int:
        """How many times `candidates` yields."""
        return len(self._batch.chunks(self._count))

    def candidates(self, forced: Sequence[Sequence[int]] = ()) -> Iterator[tuple[Tensor, Candidates]]:
        """For a few queries at a time, their rows and their candidates, which include those `forced` on each."""
        forced_nodes = Ragged.of(forced or [()] * len(self._batch.queries.texts))
        for rows in self._batch.chunks(self._count):
            yield rows, self._describe(rows, forced_nodes.take(rows))

    def feature(self, candidates: Candidates, name: str) -> Tensor:
        """One kind of evidence [Q, K] about candidates that came from here."""
        tables = zip(self._names, (candidates.compared, candidates.other), strict=True)
        return next(table[..., names.index(name)] for names, table in tables if name in names).float()

    def _describe(self, rows: Tensor, forced: Ragged) -> Candidates:
        batch, count = self._batch, self._count
        similarity, votes, of_queries = self._survey(rows)
        as_parent = parent_prior(batch, rows, similarity, reduce(torch.add, votes.values()) / len(votes))
        as_child = child_prior(batch, rows, similarity, as_parent)
        nodes = retrieve(as_parent, as_child, forced, count)
        slots = torch.full(as_parent.shape, count).scatter_(0, nodes, torch.arange(count)[:, None].expand_as(nodes))
        real, children = batch.allowed(rows).gather(0, nodes), Relatives(batch.down, nodes)

        compared = {way: matrix.gather(0, nodes) for way, matrix in similarity.items()}
        compared |= _of_relatives(similarity, votes, nodes, children, Relatives(batch.up, nodes))
        compared |= _of_mentions(batch.says(rows), slots, count, "names in ")
        compared |= self._of_blend(rows, similarity["overall"], slots)
        features = _of_mentions(batch.is_named(rows), slots, count, "named in ")
        features |= self._row_votes.features(rows, similarity, nodes)
        features |= {name: values[nodes] for name, values in batch.facts.items()}
        for name in [name for name in features if " fit: " in name]:
            features[f"beyond its {name}"] = compared[name.partition(": ")[2]] - features[name]
        features |= {name: values.expand_as(nodes) for name, values in of_queries.items()}
        features["prior as parent"] = as_parent.gather(0, nodes).clamp(min=-12)
        features["prior as child"] = as_child.gather(0, nodes).clamp(min=-2)
        self._names = list(compared), list(features)

        above, steps = self._ancestors(nodes.T, slots.T)
        return Candidates(
            nodes=nodes.T,
            real=real.T,
            compared=_stacked(compared),
            other=_stacked(features),
            prior=features["prior as parent"].T,
            is_genus=compared["names in definition: is genus"].T > 0,
            above=above,
            steps=steps,
            query=batch.queries.texts.rows[rows],
            texts=batch.texts[nodes.T],
            siblings=batch.texts[children.extremes(similarity["words"]).clamp(min=ROOT_NODE)],
        )

    def _survey(self, rows: Tensor) -> tuple[Features, Features, Features]:
        """Every term's similarity and share of the votes [terms, Q], and what holds of each query [Q]."""
        batch = self._batch
        similarity = batch.compare(rows)
        overall = reduce(torch.Tensor.add_, (similarity[m] for m in PEER_MEASURES), 2 * similarity["family"]).div_(8)
        similarity["overall"] = overall
        votes = {way: batch.votes(similarity[way]) for way in (*PEER_MEASURES, "overall")}
        votes["broad"] = batch.votes(overall * 0.6)

        of_queries = {f"query {name}": values[rows] for name, values in batch.queries.traits.items()}
        of_queries["query is in a batch"] = torch.full((len(rows),), float(not batch.independent))
        neighbours = batch.neighbours(similarity["family"])
        for name in ("has children", "depth"):
            of_queries[f"neighbours' {name}"] = batch.facts[name][: len(neighbours)] @ neighbours
        return similarity, votes, of_queries

    def _of_blend(self, rows: Tensor, similarity: Tensor, slots: Tensor) -> Features:
        """Write the query as a blend of its nearest terms. Unlike a vote, this does not count like terms twice."""
        batch, features = self._batch, {}
        voters = batch.graph.up.lengths > 0
        size = min(BLENDED, len(voters))
        nearest = similarity[: len(voters)].masked_fill(~voters[:, None], -1).T.contiguous().topk(size).indices
        parents = batch.up.take(nearest.flatten())
        columns = parents.owners // size
        cells = slots[parents.values, columns] * len(rows) + columns
        for kind in ("family", "definition"):
            vectors = torch.cat([batch.queries.vectors[kind][rows, None], batch.terms.vectors[kind][nearest]], 1)
            vectors = vectors.to(fast_dtype(vectors.device))
            kernel = (2 * (vectors @ vectors.mT).float() - 2).exp()
            weights = torch.linalg.solve(kernel[:, 1:, 1:] + 0.5 * torch.eye(size), kernel[:, 1:, 0])
            table = torch.zeros((self._count + 1) * len(rows)).index_add_(0, cells, weights.flatten()[parents.owners])
            features[f"blend: {kind}"] = table.view(-1, len(rows))[:-1]
        return features

    def _ancestors(self, nodes: Tensor, slots: Tensor) -> tuple[Tensor, Tensor]:
        """`Candidates.above` and `steps` for nodes [Q, K], given the slot of every term [Q, terms]."""
        is_row = nodes >= len(self._batch.graph)
        ancestors, steps = self._batch.graph.nearest_ancestors(nodes.masked_fill(is_row, ROOT_NODE), self._reach)
        ancestors[..., 0][is_row], steps[..., 0][is_row] = self._row_votes.parents[nodes[is_row]], 0
        above = slots.gather(1, ancestors.flatten(1).clamp(min=0)).view_as(ancestors)
        return above.masked_fill(ancestors == NOBODY, self._count), steps.char()


def _stacked(features: Features) -> Tensor:
    return torch.stack(list(features.values())).half().permute(2, 1, 0).contiguous()


def _of_relatives(
    similarity: Features, votes: Features, nodes: Tensor, children: Relatives, parents: Relatives
) -> Features:
    features = {}
    for way in (*PEER_MEASURES, "overall"):
        features[f"best child: {way}"] = children.reduce(similarity[way], "max")
        features[f"mean child: {way}"] = children.reduce(similarity[way], "mean")
    features |= {f"vote: {way}": vote.gather(0, nodes).sqrt() for way, vote in votes.items()}
    features |= {f"log vote: {way}": (votes[way].gather(0, nodes) + 1e-4).log() / 8 for way in ("overall", "broad")}
    for way in WIDER_MEASURES:
        features[f"grandchild vote: {way}"] = children.reduce(votes[way], "sum").sqrt()
        features[f"parent's vote: {way}"] = parents.reduce(votes[way], "max").sqrt()
    return features | {f"parent's {way}": parents.reduce(similarity[way], "max") for way in ("whole", "expected whole")}


def _of_mentions(found: Mentions, slots: Tensor, count: int, prefix: str) -> Features:
    """The strongest mention in each way, given the slot of every term [terms, Q]."""
    columns = slots.shape[1]
    cells = slots[found.named, found.speaker] * columns + found.speaker
    table = torch.zeros(len(found.how), (count + 1) * columns)
    table.scatter_reduce_(1, cells.expand(len(table), -1), torch.stack(list(found.how.values())), "amax")
    return {prefix + way: values.view(-1, columns)[:count] for way, values in zip(found.how, table, strict=True)}
