"""The ontology as a batch of queries meets it, with what holds of each term whatever the query."""

import torch
from torch import Tensor

from rama_obo.engine.comparison import Profile
from rama_obo.engine.graph import ROOT, Graph
from rama_obo.engine.habits import Habits
from rama_obo.engine.ragged import Ragged
from rama_obo.engine.texts import Texts


class Scene:
    def __init__(self, texts: Texts, graph: Graph) -> None:
        self.graph = graph
        self.habits = Habits(texts, graph)
        self.terms = Profile(texts, self.habits)
        self.facts = _structure(graph) | _fit(self.terms, graph)


def _structure(graph: Graph) -> dict[str, Tensor]:
    sizes = graph.down.lengths.float()[:, None]
    return {
        "is the root": (torch.arange(len(graph)) == ROOT).float(),
        "has children": sizes[:, 0].clamp(max=1),
        "children": sizes[:, 0].log1p(),
        "grandchildren": graph.down.reduce(sizes, "sum")[:, 0].log1p(),
        "inner children": graph.down.reduce(sizes.clamp(max=1), "mean")[:, 0],
        "siblings": graph.up.reduce(sizes, "max")[:, 0].log1p(),
        "parents": graph.up.lengths.float().log1p(),
        "depth": graph.depths.float().log1p(),
    }


def _fit(terms: Profile, graph: Graph) -> dict[str, Tensor]:
    """How closely each term goes with the parents and the children that it has."""
    vectors, facts = terms.vectors, {}
    for kind in ("whole", "label"):
        for name, own in (("", kind), ("expects ", f"expected {kind}")):
            facts[f"parent fit: {name}{kind}"] = _mean_likeness(graph.up, vectors[kind], vectors[own])
        facts[f"child fit: {kind}"] = _mean_likeness(graph.down, vectors[kind], vectors[kind])
        facts[f"cohesion: {kind}"] = graph.down.reduce(vectors[kind], "mean").norm(dim=1)
    facts["parent fit: has as genus"] = _mean_likeness(graph.up, vectors["label"], vectors["genus"])
    facts["child fit: is genus"] = _mean_likeness(graph.down, vectors["genus"], vectors["label"])
    return {name: values.float() for name, values in facts.items()} | {
        f"children's {name}": graph.down.reduce(values[:, None], "mean")[:, 0] for name, values in terms.traits.items()
    }


def _mean_likeness(links: Ragged, theirs: Tensor, own: Tensor) -> Tensor:
    """Of each term's `own` vector to `theirs` of its linked terms: two of [terms, width] -> [terms]."""
    return links.reduce(theirs, "mean").mul_(own).sum(1)
