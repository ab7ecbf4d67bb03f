"""How this ontology's children tend to relate to their parents, fitted in closed form on the visible edges."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import normalize

from rama_obo.engine.devices import compact, in_pieces
from rama_obo.engine.index.graph import Graph
from rama_obo.engine.keeping import Keeper
from rama_obo.engine.text.bags import BUCKETS, Bags
from rama_obo.engine.text.texts import Texts

RIDGE = 1.0
MAX_EDGES = 20_000


class EdgeStatistics:
    def __init__(self, texts: Texts, graph: Graph, keep: Keeper) -> None:
        self._maps, edges = keep("maps", lambda: _fit_maps(texts, graph)), _edges(graph)
        self._inheritance = {
            kind: _inheritance(texts.sets["label"], texts.sets[kind], *edges) for kind in ("label", "words")
        }

    def expected_parent(self, texts: Texts, kind: str) -> Tensor:
        """The vector that each term's parent should have [terms, width]."""
        return _directions(lambda own: _apply(self._maps[f"to parent's {kind}"], own) + own / 2, texts.vectors[kind])

    def family_vectors(self, texts: Texts) -> Tensor:
        """[terms, width], close together for siblings."""
        return _directions(lambda own: (own - self._maps["centre"]) @ self._maps["whitening"], texts.vectors["whole"])

    def standing(self, texts: Texts) -> dict[str, Tensor]:
        """Guesses [terms] from the label alone: whether a term has children, how many, and its depth."""
        guesses = in_pieces(lambda own: _apply(self._maps["to standing"], own), texts.vectors["label"]).T
        return dict(zip(("looks inner", "looks large", "looks deep"), guesses, strict=True))

    def inheritance(self, texts: Texts, kind: str) -> tuple[Bags, Tensor]:
        """Log odds for a parent, as its label words' weights if a child has them, plus a bias [terms]."""
        present, absent = self._inheritance[kind]
        labels = texts.sets["label"]
        return labels.weighted(present - absent), labels.weighted(absent).totals()


def _fit_maps(texts: Texts, graph: Graph) -> dict[str, Tensor]:
    (children, parents, weights), maps = _edges(graph), {}
    for kind in ("whole", "label"):
        lower, upper = (texts.vectors[kind][ends].float() for ends in (children, parents))
        maps[f"to parent's {kind}"] = _ridge(lower, upper - lower / 2, weights)

    # Directions in which siblings differ say little about the family, so they are shrunk.
    whole = texts.vectors["whole"]
    spread = (whole[children] - graph.down.reduce(whole, "mean")[parents]) * weights[:, None].sqrt()
    scatter = spread.T @ spread
    identity = torch.eye(len(scatter))
    root = torch.linalg.cholesky(scatter + (scatter.diagonal().mean() + 1e-2) * identity)
    maps["whitening"] = torch.linalg.solve_triangular(root, identity, upper=False).T

    seen = graph.visible.nonzero()[:, 0]
    seen = seen[:: len(seen) // MAX_EDGES + 1]
    maps["centre"] = whole[seen].float().mean(0)
    sizes = graph.down.lengths[seen].float()
    standing = torch.stack([sizes.clamp(max=1), sizes.log1p(), graph.depths[seen] / 10], 1)
    maps["to standing"] = _ridge(texts.vectors["label"][seen].float(), standing, torch.ones(len(seen)))
    return {name: own.contiguous() for name, own in maps.items()}


def _edges(graph: Graph) -> tuple[Tensor, Tensor, Tensor]:
    """Children, parents and weights. A large family counts for more than a small one, but not in proportion."""
    children, parents = graph.edges(MAX_EDGES)
    return children, parents, graph.down.lengths[parents].float() ** -0.25


def _ridge(inputs: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """A weighted linear map [inputs + 1, targets], whose last row is the bias."""
    inputs = torch.nn.functional.pad(inputs, (0, 1), value=1.0)
    weighted = inputs.T * weights
    return torch.linalg.solve(weighted @ inputs + RIDGE * torch.eye(inputs.shape[1]), weighted @ targets)


def _directions(mapping: Callable[[Tensor], Tensor], vectors: Tensor) -> Tensor:
    return in_pieces(lambda piece: compact(normalize(mapping(piece))), vectors)


def _apply(linear: Tensor, inputs: Tensor) -> Tensor:
    return torch.addmm(linear[-1], inputs, linear[:-1])


def _inheritance(
    labels: Bags, texts: Bags, children: Tensor, parents: Tensor, weights: Tensor
) -> tuple[Tensor, Tensor]:
    """For each word [BUCKETS] of a parent's label: the log odds for that parent if a child has it, and if not."""
    offered, owned = labels.items.take(parents), texts.items.take(children)
    taken = torch.isin(offered.owners * BUCKETS + offered.values, owned.owners * BUCKETS + owned.values)
    weights = weights[offered.owners]
    chances = torch.zeros(BUCKETS).index_add_(0, offered.values, weights)
    uses = torch.zeros(BUCKETS).index_add_(0, offered.values, weights * taken)
    usual = (uses.sum() + 1) / (chances.sum() + 2)
    rate = ((uses + usual) / (chances + 1)).clamp(max=1 - 1e-6)
    by_chance = (texts.counts(children.unique()) + 1) / (len(children.unique()) + 2)
    return (rate / by_chance).log().clamp(min=0), ((1 - rate) / (1 - by_chance)).log().clamp(max=0)
