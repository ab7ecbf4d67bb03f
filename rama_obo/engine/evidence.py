"""The evidence about each candidate: named numbers, [K, Q] each until they are stacked."""

from collections.abc import Iterator, Sequence
from functools import reduce

import torch
from torch import Tensor

from rama_obo.engine.batch import SHARPNESS, Batch
from rama_obo.engine.candidates import Candidates
from rama_obo.engine.comparison import MENTION_WAYS, PEER_WAYS, Mentions
from rama_obo.engine.graph import NOBODY, ROOT
from rama_obo.engine.ragged import Ragged
from rama_obo.engine.retrieval import child_prior, first_guesses, parent_prior, retrieve
from rama_obo.engine.scene import Scene
from rama_obo.engine.texts import Texts

Features = dict[str, Tensor]
_WIDER_WAYS = ("overall", "family", "spelling")  # followed further, to grandchildren, parents and other rows


class Evidence:
    """Retrieves and describes `count` candidates for each query, and `reach` ancestors of each."""

    def __init__(self, scene: Scene, queries: Texts, count: int, reach: int, *, independent: bool) -> None:
        self._batch = batch = Batch(scene, queries, independent)
        self._count, self._reach = min(count, len(batch)), reach
        self.names: list[str] = []  # of the features, once there are candidates

        # The rows' guessed parents stand in for the edges that they do not have yet.
        self._guess, self._chance = torch.full((len(batch),), NOBODY), torch.zeros(len(batch))
        rows = torch.arange(len(batch.graph), len(batch))
        if not independent:
            self._guess[rows], self._chance[rows] = first_guesses(batch)
        self._claims = Ragged.grouped(self._guess[rows], rows, len(batch))

    def __len__(self) -> int:
        """How many times `candidates` yields."""
        return len(self._batch.chunks(self._count))

    def candidates(self, forced: Sequence[Sequence[int]] = ()) -> Iterator[tuple[Tensor, Candidates]]:
        """For a few queries at a time, their rows and their candidates, which include those `forced` on each."""
        forced_nodes = Ragged.of(forced or [()] * len(self._batch.queries.texts))
        for rows in self._batch.chunks(self._count):
            yield rows, self._describe(rows, forced_nodes.take(rows))

    def _describe(self, rows: Tensor, forced: Ragged) -> Candidates:
        batch, count = self._batch, self._count
        likeness = batch.compare(rows)
        likeness["overall"] = reduce(
            torch.Tensor.add_, (likeness[way] for way in PEER_WAYS), 2 * likeness["family"]
        ).div_(7)
        neighbours = {way: batch.neighbours(likeness[way]) for way in (*PEER_WAYS, "overall")}
        neighbours["broad"] = batch.neighbours(likeness["overall"] * 0.6)
        votes = {way: batch.down.reduce(say, "sum") for way, say in neighbours.items()}
        as_parent = parent_prior(batch, rows, likeness, reduce(torch.add, votes.values()) / len(votes))
        as_child = child_prior(batch, rows, likeness, as_parent)
        nodes = retrieve(as_parent, as_child, forced, count)
        slots = torch.full(as_parent.shape, count).scatter_(0, nodes, torch.arange(count)[:, None].expand_as(nodes))
        real = batch.allowed(rows).gather(0, nodes)
        children = _Kin(batch.down, nodes)

        features = {way: matrix.gather(0, nodes) for way, matrix in likeness.items()}
        features |= self._of_relatives(likeness, votes, nodes, children)
        features |= _of_mentions(batch.says(rows), slots, count, "names in ")
        features |= self._of_blend(rows, likeness["overall"], nodes, slots)
        features |= {
            f"{name}, less the best": values - values.masked_fill(~real, -1).amax(0)
            for name, values in features.items()
        }
        features |= _of_mentions(batch.is_named(rows), slots, count, "named in ")
        features |= self._of_rows(rows, likeness, nodes)
        features |= {name: values[nodes] for name, values in batch.facts.items()}
        for name in [name for name in features if " fit: " in name]:
            features[f"beyond its {name}"] = features[name.partition(": ")[2]] - features[name]
        features |= {name: values.expand_as(nodes) for name, values in self._of_queries(rows, neighbours).items()}
        features["prior as parent"] = prior = as_parent.gather(0, nodes).clamp(min=-12)
        features["prior as child"] = as_child.gather(0, nodes).clamp(min=-2)
        self.names = list(features)

        evidence = torch.stack(list(features.values())).half().permute(2, 1, 0).contiguous()
        siblings = batch.texts[children.extremes(likeness["words"]).clamp(min=ROOT)]
        above, steps = self._ancestors(nodes.T, slots.T)
        query = batch.queries.texts.rows[rows]
        is_genus = features["names in definition: is genus"] > 0
        return Candidates(
            nodes.T, real.T, evidence, prior.T, is_genus.T, above, steps, query, batch.texts[nodes.T], siblings
        )

    def _of_relatives(self, likeness: Features, votes: Features, nodes: Tensor, children: "_Kin") -> Features:
        features, parents = {}, _Kin(self._batch.up, nodes)
        for way in (*PEER_WAYS, "overall"):
            features[f"best child: {way}"], features[f"mean child: {way}"] = children.reduce(
                likeness[way], "max", "mean"
            )
        features |= {f"vote: {way}": vote.gather(0, nodes).sqrt() for way, vote in votes.items()}
        features |= {f"log vote: {way}": (votes[way].gather(0, nodes) + 1e-4).log() / 8 for way in ("overall", "broad")}
        for way in _WIDER_WAYS:
            features[f"grandchild vote: {way}"] = children.reduce(votes[way], "sum")[0].sqrt()
            features[f"parent's vote: {way}"] = parents.reduce(votes[way], "max")[0].sqrt()
        for way in ("whole", "expected whole"):
            features[f"parent's {way}"] = parents.reduce(likeness[way], "max")[0]
        return features

    def _of_blend(self, rows: Tensor, likeness: Tensor, nodes: Tensor, slots: Tensor) -> Features:
        """Write the query as a blend of its nearest terms. Unlike a vote, this does not count like terms twice."""
        batch = self._batch
        voters = batch.graph.up.lengths > 0
        nearest = (
            likeness[: len(voters)].masked_fill(~voters[:, None], -1).T.contiguous().topk(min(48, len(voters))).indices
        )
        features = {}
        for kind in ("family", "definition"):
            vectors = torch.cat([batch.queries.quick[kind][rows, None], batch.terms.quick[kind][nearest]], 1)
            kernel = (2 * (vectors @ vectors.mT).float() - 2).exp()
            weights = torch.linalg.solve(kernel[:, 1:, 1:] + 0.5 * torch.eye(nearest.shape[1]), kernel[:, 1:, 0])
            parents = batch.up.take(nearest.flatten())
            column = parents.owners // nearest.shape[1]
            table = torch.zeros((self._count + 1) * len(rows))
            table.index_add_(0, slots[parents.values, column] * len(rows) + column, weights.flatten()[parents.owners])
            features[f"blend: {kind}"] = table.view(-1, len(rows))[:-1]
        return features

    def _of_rows(self, rows: Tensor, likeness: Features, nodes: Tensor) -> Features:
        """What the other rows' guessed parents say."""
        own = (rows + len(self._batch.graph)).where(torch.tensor(not self._batch.independent), ROOT)
        claimants = _Kin(self._claims, nodes)
        chance = self._chance[:, None] * (torch.arange(len(self._batch))[:, None] != own)
        inner = self._batch.facts["looks inner"].relu()[:, None]
        empty = (1 - self._claims.reduce(self._chance[:, None], "sum")).relu()
        guess, sure = self._guess[nodes], self._chance[nodes]
        features = {
            "claims": claimants.reduce(chance, "sum")[0].log1p(),
            "inner claims": claimants.reduce(chance * inner**2, "sum")[0].log1p(),
            "empty family below": claimants.reduce(chance.sqrt() * inner * empty, "max")[0],
            "claims the query": (guess == own) * sure,
            "claims what the query does": (guess == self._guess[own]) * sure,
            "sure of its own claim": sure,
        }
        for way in _WIDER_WAYS:
            features[f"best claimant: {way}"] = claimants.reduce(likeness[way], "max")[0]
        say = (likeness["family"] * SHARPNESS / 2).softmax(0) * chance
        return features | {"vote of rows": claimants.reduce(say, "sum")[0].sqrt()}

    def _of_queries(self, rows: Tensor, neighbours: Features) -> Features:
        batch = self._batch
        features = {f"query {name}": values[rows] for name, values in batch.queries.traits.items()}
        features["query is in a batch"] = torch.full((len(rows),), float(not batch.independent))
        for name in ("has children", "depth"):
            features[f"neighbours' {name}"] = batch.facts[name][: len(batch.graph)] @ neighbours["family"]
        return features

    def _ancestors(self, nodes: Tensor, slots: Tensor) -> tuple[Tensor, Tensor]:
        """`Candidates.above` and `steps` for nodes [Q, K], given the slot of every term [Q, terms]."""
        is_row = nodes >= len(self._batch.graph)
        ancestors, steps = self._batch.graph.nearest_ancestors(nodes.masked_fill(is_row, ROOT), self._reach)
        ancestors[..., 0][is_row], steps[..., 0][is_row] = self._guess[nodes[is_row]], 0
        above = slots.gather(1, ancestors.flatten(1).clamp(min=0)).view_as(ancestors)
        return above.masked_fill(ancestors == NOBODY, self._count), steps.char()


class _Kin:
    """The terms that `links` gives for each of the candidates [K, Q]."""

    def __init__(self, links: Ragged, nodes: Tensor) -> None:
        self._shape = nodes.shape
        self._kin = links.take(nodes.flatten())
        self._cells = Ragged(self._kin.values * nodes.shape[1] + self._kin.owners % nodes.shape[1], self._kin.lengths)

    def reduce(self, matrix: Tensor, *modes: str) -> list[Tensor]:
        """For each mode [K, Q], from a matrix [terms, Q]; zero for a candidate with no kin."""
        values = matrix.view(-1).index_select(0, self._cells.values)
        empty = self._kin.lengths == 0
        reduced = (torch.segment_reduce(values, mode, lengths=self._kin.lengths, unsafe=True) for mode in modes)
        return [result.masked_fill_(empty, 0).view(self._shape) for result in reduced]

    def extremes(self, likeness: Tensor) -> Tensor:
        """Each candidate's most and least alike kin [Q, K, 2], or NOBODY."""
        keys = ((likeness.view(-1)[self._cells.values] + 2) * 1e6).long() << 32 | self._kin.values
        empty = torch.full((self._shape.numel(),), NOBODY)
        ends = torch.stack(
            [empty.scatter_reduce(0, self._kin.owners, keys, end, include_self=False) for end in ("amax", "amin")], 1
        )
        return ends.where(ends == NOBODY, ends & 0xFFFFFFFF).view(*self._shape, 2).transpose(0, 1)


def _of_mentions(found: Mentions, slots: Tensor, count: int, prefix: str) -> Features:
    """The strongest mention in each way, given the slot of every term [terms, Q]."""
    columns = slots.shape[1]
    cells = slots[found.named, found.speaker] * columns + found.speaker
    table = torch.zeros(len(MENTION_WAYS), (count + 1) * columns)
    table.scatter_reduce_(1, cells.expand(len(table), -1), found.how.T, "amax")
    return {prefix + way: values.view(-1, columns)[:count] for way, values in zip(MENTION_WAYS, table, strict=True)}
