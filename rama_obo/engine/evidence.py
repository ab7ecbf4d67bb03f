"""Retrieval of candidate parents and children, and the evidence about each."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from rama_obo.engine.candidates import Candidates
from rama_obo.engine.comparison import MENTION_WAYS, PEER_WAYS, Mentions, Profile, Queries, compare, mentions
from rama_obo.engine.graph import NOBODY, ROOT, Graph
from rama_obo.engine.habits import Habits
from rama_obo.engine.ragged import Ragged
from rama_obo.engine.texts import Texts

PARENT_SHARE = 0.6  # of the candidates; the others are retrieved as children
CELLS = 1 << 20  # terms times queries compared at once, which bounds memory
_EXCLUDED, _FORCED = -1e4, 1e4


class Scene:
    """The ontology as a batch of queries meets it."""

    def __init__(self, texts: Texts, graph: Graph) -> None:
        self.graph = graph
        self.habits = Habits(texts, graph)
        self.terms = Profile(texts, self.habits)
        self.facts = _facts(self.terms, graph)
        self.feature_names: list[str] = []

    def candidates(
        self, texts: Texts, count: int, reach: int, *, independent: bool, forced: Sequence[Sequence[int]] = ()
    ) -> Iterator[tuple[Tensor, Candidates]]:
        """For a few queries at a time, their rows and their candidates, which include those `forced` on each."""
        queries = Queries(texts, self.habits)
        batch = _Batch(self, queries, independent or len(texts) == 1)
        forced_nodes = Ragged.of(forced or [()] * len(texts))
        count = min(count, len(batch.visible))
        for rows in torch.arange(len(texts)).split(min(max(32, CELLS // len(batch.visible)), CELLS // 32 // count + 1)):
            yield rows, self._describe(batch, rows, count, reach, forced_nodes.take(rows))

    def _describe(self, batch: "_Batch", rows: Tensor, count: int, reach: int, forced: Ragged) -> Candidates:
        likeness, allowed = batch.compare(rows), batch.allowed(rows)
        says, is_named = batch.mentions(rows)
        votes = {way: batch.votes(likeness[way]) for way in PEER_WAYS}
        as_parent = _parent_prior(batch, likeness, votes, says).masked_fill_(~allowed, _EXCLUDED)
        as_child = _child_prior(batch, likeness, as_parent, is_named).masked_fill_(~allowed, _EXCLUDED)
        nodes = _retrieve(as_parent, as_child, forced, count)  # [K, Q], as are the features until they are stacked
        slots = torch.full(as_parent.shape, count).scatter_(0, nodes, torch.arange(count)[:, None].expand_as(nodes))

        family = _Relatives(batch.down, nodes)
        compared = {way: matrix.gather(0, nodes) for way, matrix in likeness.items()}
        for way in PEER_WAYS:
            compared[f"best child: {way}"] = batch.down.reduce(likeness[way], "max").gather(0, nodes)
            compared[f"mean child: {way}"] = batch.down.reduce(likeness[way], "mean").gather(0, nodes)
            compared[f"vote: {way}"] = votes[way].gather(0, nodes).sqrt()
        for way in ("family", "words", "spelling"):
            compared[f"grandchild vote: {way}"] = batch.down.reduce(votes[way], "sum").gather(0, nodes).sqrt()
        compared |= _per_slot(says, slots, count, "names in ")

        real = allowed.gather(0, nodes)
        features = compared | _per_slot(is_named, slots, count, "named in ")
        for name, values in compared.items():
            features[f"{name}, less the best"] = values - values.masked_fill(~real, -1).amax(0)
        features |= {name: values[nodes] for name, values in batch.facts.items()}
        features |= {f"query {name}": values[rows].expand_as(nodes) for name, values in batch.query_facts.items()}
        for way in ("whole", "label"):
            features[f"closer than its parent: {way}"] = features[way] - features[f"parent fit: {way}"]
            features[f"closer than its children: {way}"] = features[way] - features[f"child fit: {way}"]
        features["closer than its parent: genus"] = features["has as genus"] - features["parent fit: genus"]
        features["prior as parent"] = prior = as_parent.gather(0, nodes).clamp(min=-2)
        features["prior as child"] = as_child.gather(0, nodes).clamp(min=-2)
        self.feature_names = list(features)

        ancestors, steps = self.graph.nearest_ancestors(nodes.T.where(len(self.graph) > nodes.T, ROOT), reach)
        above = slots.T.gather(1, ancestors.flatten(1).clamp(min=0)).view_as(ancestors)
        evidence = torch.stack(list(features.values())).half().permute(2, 1, 0).contiguous()
        above = above.masked_fill(ancestors == NOBODY, count)
        siblings = batch.texts[family.extremes(likeness["words"]).clamp(min=ROOT)]
        query = batch.queries.texts.rows[rows]
        return Candidates(
            nodes.T, real.T, evidence, prior.T, above, steps.char(), query, batch.texts[nodes.T], siblings
        )


class _Batch:
    """A scene with the rows of one batch as further terms, which have no edges yet."""

    def __init__(self, scene: Scene, queries: Queries, independent: bool) -> None:
        graph, extra = scene.graph, 0 if independent else len(queries.texts)
        self.queries, self.first_row = queries, len(graph)
        self.groups = [scene.terms] if independent else [scene.terms, queries]
        self.visible = functional.pad(graph.visible, (0, extra), value=True)
        self.up, self.down = (
            Ragged(way.values, functional.pad(way.lengths, (0, extra))) for way in (graph.up, graph.down)
        )
        self.texts = torch.cat([group.texts.rows for group in self.groups])
        self._voters = (graph.up.lengths > 0).float().log()[:, None]

        visible = self.visible.split([len(group.texts) for group in self.groups])
        self._says = mentions(
            queries.texts, [(group.texts, seen) for group, seen in zip(self.groups, visible, strict=True)]
        )
        heard = mentions(scene.terms.texts, [(queries.texts, torch.ones(len(queries.texts), dtype=torch.bool))])
        self._is_named = Mentions(heard.named, heard.speaker, heard.how * graph.visible[heard.speaker, None])

        self.facts = {name: functional.pad(values, (0, extra)) for name, values in scene.facts.items()}
        self.facts["is a row"] = (torch.arange(len(self.visible)) >= len(graph)).float()
        shapes = torch.cat([group.shapes for group in self.groups])
        self.facts |= {f"shape {number}": values for number, values in enumerate(shapes.T)}
        self.query_facts = {f"shape {number}": values for number, values in enumerate(queries.shapes.T)}
        self.query_facts["is in a batch"] = torch.full((len(queries.texts),), float(not independent))

    def compare(self, rows: Tensor) -> dict[str, Tensor]:
        first, *others = (compare(group, self.queries, rows) for group in self.groups)
        return {way: torch.cat([matrix, others[0][way]]) for way, matrix in first.items()} if others else first

    def allowed(self, rows: Tensor) -> Tensor:
        """[terms, rows]: what is visible, and is not the query itself."""
        return self.visible[:, None] & (torch.arange(len(self.visible))[:, None] != self.first_row + rows)

    def mentions(self, rows: Tensor) -> tuple[Mentions, Mentions]:
        """What these queries name, and what names them. In both, `speaker` is the query's column."""
        says, is_named = (
            Mentions(*(column[(found.speaker >= rows[0]) & (found.speaker <= rows[-1])] for column in found))
            for found in (self._says, self._is_named)
        )
        return says._replace(speaker=says.speaker - rows[0]), is_named._replace(speaker=is_named.speaker - rows[0])

    def votes(self, likeness: Tensor) -> Tensor:
        """The share of each term's children among the terms most like the query [terms, rows]."""
        weights = torch.add(self._voters, likeness[: self.first_row], alpha=16).softmax(0)
        return self.down.reduce(weights.nan_to_num_(), "sum")


class _Relatives:
    """The children of candidates [K, Q]."""

    def __init__(self, down: Ragged, nodes: Tensor) -> None:
        self.shape = nodes.shape
        self.children = down.take(nodes.flatten())

    def extremes(self, likeness: Tensor) -> Tensor:
        """Each candidate's most and least alike child [Q, K, 2]."""
        children, owners = self.children.values, self.children.owners
        keys = ((likeness[children, owners % self.shape[1]] + 2) * 1e6).long() << 32 | children
        empty = torch.full((self.shape.numel(),), NOBODY)
        ends = torch.stack(
            [empty.scatter_reduce(0, owners, keys, end, include_self=False) for end in ("amax", "amin")], 1
        )
        return ends.where(ends == NOBODY, ends & 0xFFFFFFFF).view(*self.shape, 2).transpose(0, 1)


def _facts(terms: Profile, graph: Graph) -> dict[str, Tensor]:
    """What holds of each term [terms] whatever the query."""
    sizes, vectors = graph.down.lengths.float(), terms.texts.vectors
    facts = {
        "is the root": (torch.arange(len(graph)) == ROOT).float(),
        "has children": sizes.clamp(max=1),
        "children": sizes.log1p(),
        "grandchildren": graph.down.reduce(sizes[:, None], "sum")[:, 0].log1p(),
        "inner children": graph.down.reduce(sizes.clamp(max=1)[:, None], "mean")[:, 0],
        "siblings": graph.up.reduce(sizes[:, None], "max")[:, 0].log1p(),
        "parents": graph.up.lengths.float().log1p(),
        "depth": graph.depths.float().log1p(),
    }
    for kind in ("whole", "label"):
        facts[f"parent fit: {kind}"] = (graph.up.reduce(vectors[kind], "mean") * vectors[kind]).sum(1)
        children = graph.down.reduce(vectors[kind], "mean")
        facts[f"child fit: {kind}"], facts[f"cohesion: {kind}"] = (
            (children * vectors[kind]).sum(1),
            children.norm(dim=1),
        )
    facts["parent fit: genus"] = (graph.up.reduce(vectors["label"], "mean") * vectors["genus"]).sum(1)
    facts["child fit: genus"] = (graph.down.reduce(vectors["genus"], "mean") * vectors["label"]).sum(1)
    facts |= {f"child shape {n}": values for n, values in enumerate(graph.down.reduce(terms.texts.shapes, "mean").T)}
    return facts


def _strength(found: Mentions, shape: torch.Size) -> Tensor:
    """How plainly each term and query are tied by a mention [terms, rows]."""
    ways = [
        MENTION_WAYS.index(way)
        for way in ("definition: longest", "definition: in genus", "label: ending share", "label: share")
    ]
    strength = (found.how[:, ways].sum(1) + 0.3) * found.how[:, -1].sqrt()
    cells = found.named * shape[1] + found.speaker
    return torch.zeros(shape.numel()).scatter_reduce_(0, cells, strength, "amax").view(shape)


def _parent_prior(batch: _Batch, likeness: dict[str, Tensor], votes: dict[str, Tensor], says: Mentions) -> Tensor:
    """A plain sum of evidence, good enough to retrieve by, and to rank by before any training."""
    vote = (votes["family"] + votes["whole"] + votes["words"] + votes["spelling"]) / 4
    vote = vote + batch.down.reduce(vote, "sum") / 8 + (votes["genus"] + votes["opening"] + votes["ends"]) / 16
    alike = likeness["whole"] + likeness["expected whole"] + likeness["expected label"] / 2 + likeness["is genus"] / 2
    named = (
        _strength(says, vote.shape) / 2 + (likeness["inherited label"] + likeness["inherited words"]).clamp(min=0) / 3
    )
    return alike + named + vote**0.25 * 1.5


def _child_prior(batch: _Batch, likeness: dict[str, Tensor], as_parent: Tensor, is_named: Mentions) -> Tensor:
    under_likely = batch.up.reduce((as_parent * 3).softmax(0), "sum").sqrt()
    alike = likeness["whole"] + likeness["family"] + likeness["has as genus"] / 2 + likeness["containing in words"] / 2
    return alike + _strength(is_named, alike.shape) / 2 + under_likely


def _retrieve(as_parent: Tensor, as_child: Tensor, forced: Ragged, count: int) -> Tensor:
    """[count, rows]: the root, the likeliest parents, and of the other terms the likeliest children."""
    ranked = as_parent.T.clone(memory_format=torch.contiguous_format)
    ranked[forced.owners, forced.values] = _FORCED
    ranked[:, ROOT] = 2 * _FORCED
    parents = ranked.topk(max(1, round(count * PARENT_SHARE))).indices
    children = as_child.T.scatter(1, parents, -torch.inf).contiguous().topk(count - parents.shape[1]).indices
    return torch.cat([parents, children], 1).T.contiguous()


def _per_slot(found: Mentions, slots: Tensor, count: int, prefix: str) -> dict[str, Tensor]:
    """The strongest mention in each way, for each candidate [K, Q]."""
    columns = slots.shape[1]
    cells = slots[found.named, found.speaker] * columns + found.speaker
    table = torch.zeros(len(MENTION_WAYS), (count + 1) * columns)
    table.scatter_reduce_(1, cells.expand(len(table), -1), found.how.T, "amax")
    return {prefix + way: values.view(-1, columns)[:count] for way, values in zip(MENTION_WAYS, table, strict=True)}
