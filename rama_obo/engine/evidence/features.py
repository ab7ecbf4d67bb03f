"""The features of each candidate, which are [K, Q] each until they are stacked."""

from collections.abc import Iterator, Sequence
from functools import reduce

import torch
from torch import Tensor

from rama_obo.engine.devices import fast_dtype
from rama_obo.engine.evidence import schema
from rama_obo.engine.evidence.candidates import Candidates
from rama_obo.engine.evidence.query_batch import QueryBatch
from rama_obo.engine.evidence.relationships import relationship_features
from rama_obo.engine.evidence.relatives import Relatives
from rama_obo.engine.evidence.retrieval import Retrieval, retrieve
from rama_obo.engine.evidence.row_votes import RowVotes
from rama_obo.engine.index.graph import NOBODY, ROOT_NODE
from rama_obo.engine.index.similarity import PEER_MEASURES, WIDER_MEASURES
from rama_obo.engine.ragged import Ragged

Features = dict[str, Tensor]
BLENDED = 48  # nearest terms


class Evidence:
    """Retrieves and describes `count` candidates for each query, and `reach` ancestors of each."""

    def __init__(self, batch: QueryBatch, retrieval: Retrieval, count: int, reach: int) -> None:
        self._batch, self._retrieval, self._row_votes = batch, retrieval, RowVotes(batch, retrieval)
        self._count, self._reach = min(count, len(batch)), reach

    def candidates(self, forced: Sequence[Sequence[int]] = ()) -> Iterator[tuple[Tensor, Candidates]]:
        """For a few queries at a time, their rows and their candidates, which include those `forced` on each."""
        forced_nodes = Ragged.of(forced or [()] * len(self._batch.queries.texts))
        for rows in self._batch.chunks(self._count):
            yield rows, self._describe(rows, forced_nodes.take(rows))

    def _describe(self, rows: Tensor, forced: Ragged) -> Candidates:
        batch, count = self._batch, self._count
        similarity, votes = survey(batch, rows)
        as_parent = self._retrieval.parent_prior(batch, rows, similarity, mean_vote(votes))
        as_child = self._retrieval.child_prior(batch, rows, similarity, as_parent)
        nodes = retrieve(as_parent, as_child, forced, count)
        slots = torch.full(as_parent.shape, count).scatter_(0, nodes, torch.arange(count)[:, None].expand_as(nodes))
        real, children = batch.allowed(rows).gather(0, nodes), Relatives(batch.down, nodes)

        features = {measure: matrix.gather(0, nodes) for measure, matrix in similarity.items()}
        features |= _of_relatives(similarity, votes, nodes, children, Relatives(batch.up, nodes))
        features |= self._of_blend(rows, similarity["overall"], slots)
        features |= batch.says.of_rows(rows).at(slots, count, "names in ")
        features |= batch.is_named.of_rows(rows).at(slots, count, "named in ")
        for links in (batch.shared_names, batch.citations, batch.mention_rates, batch.rewrites):
            features |= links.of_rows(rows).at(slots, count)
        features |= self._of_word_edits(rows, nodes)
        features |= relationship_features(batch, rows, nodes, children)
        features |= self._row_votes.features(rows, similarity, nodes)
        features |= {name: values[nodes] for name, values in batch.facts.items()}
        features |= {f"beyond its {fit}": features[fit.partition(": ")[2]] - features[fit] for fit in schema.FITS}
        features |= {name: own.expand_as(nodes) for name, own in self._of_queries(rows, similarity).items()}
        features["prior as parent"] = as_parent.gather(0, nodes).clamp(min=-12)
        features["prior as child"] = as_child.gather(0, nodes).clamp(min=-2)

        above, steps = self._ancestors(nodes.T, slots.T)
        return Candidates(
            nodes=nodes.T,
            real=real.T,
            compared=_stacked(features, schema.COMPARED),
            other=_stacked(features, schema.OTHER),
            above=above,
            steps=steps,
            query=batch.queries.texts.rows[rows],
            texts=batch.texts[nodes.T],
            siblings=batch.texts[siblings := children.extremes(similarity["words"]).clamp(min=ROOT_NODE)],
            nearest_child=siblings[..., 0],
        )

    def _of_queries(self, rows: Tensor, similarity: Features) -> Features:
        """What holds of each query [Q]."""
        batch = self._batch
        features = {f"query {name}": values[rows] for name, values in batch.queries.traits.items()}
        features["query is in a batch"] = torch.full((len(rows),), float(not batch.independent))
        neighbours = batch.neighbours(similarity["family"])
        for name in ("has children", "depth"):
            features[f"neighbours' {name}"] = batch.facts[name][: len(neighbours)] @ neighbours
        return features

    def _of_word_edits(self, rows: Tensor, nodes: Tensor) -> Features:
        batch = self._batch
        lower = batch.query_words[rows].expand(len(nodes), -1, -1).flatten(0, 1)
        features = batch.word_edits.features(lower, batch.label_words[nodes.flatten()])
        return {name: values.view_as(nodes) for name, values in features.items()}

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


def survey(batch: QueryBatch, rows: Tensor) -> tuple[Features, Features]:
    """Every term's similarity and share of the votes [terms, Q]."""
    similarity = batch.compare(rows)
    overall = reduce(torch.Tensor.add_, (similarity[m] for m in PEER_MEASURES), 2 * similarity["family"]).div_(8)
    similarity["overall"] = overall
    votes = {measure: batch.votes(similarity[measure]) for measure in (*PEER_MEASURES, "overall")}
    return similarity, votes | {"broad": batch.votes(overall * 0.6)}


def mean_vote(votes: Features) -> Tensor:
    return reduce(torch.add, votes.values()) / len(votes)


def _stacked(features: Features, names: Sequence[str]) -> Tensor:
    return torch.stack([features[name].half() for name in names]).permute(2, 1, 0).contiguous()


def _of_relatives(
    similarity: Features, votes: Features, nodes: Tensor, children: Relatives, parents: Relatives
) -> Features:
    features = {}
    for measure in (*PEER_MEASURES, "overall"):
        features[f"best child: {measure}"] = children.reduce(similarity[measure], "max")
        features[f"mean child: {measure}"] = children.reduce(similarity[measure], "mean")
    features |= {f"vote: {measure}": vote.gather(0, nodes).sqrt() for measure, vote in votes.items()}
    features |= {
        f"log vote: {measure}": (votes[measure].gather(0, nodes) + 1e-4).log() / 8 for measure in ("overall", "broad")
    }
    for measure in WIDER_MEASURES:
        features[f"grandchild vote: {measure}"] = children.reduce(votes[measure], "sum").sqrt()
        features[f"parent's vote: {measure}"] = parents.reduce(votes[measure], "max").sqrt()
    return features | {
        f"parent's {measure}": parents.reduce(similarity[measure], "max") for measure in ("whole", "expected whole")
    }
