"""The ontology as a batch of queries meets it, with what holds of each term whatever the query."""

from functools import cached_property

import torch
from torch import Tensor

from rama_obo.engine.index.edge_statistics import EdgeStatistics
from rama_obo.engine.index.genus_patterns import GenusPatterns
from rama_obo.engine.index.graph import ROOT_NODE, Graph
from rama_obo.engine.index.similarity import Profile
from rama_obo.engine.text.texts import Texts


class OntologyIndex:
    def __init__(self, texts: Texts, graph: Graph) -> None:
        self.graph = graph
        self.habits = EdgeStatistics(texts, graph)
        self.terms = Profile(texts, self.habits)
        self.facts = _structure(graph) | _fit(self.terms, graph)

    @cached_property
    def patterns(self) -> GenusPatterns:
        return GenusPatterns(self.terms.texts, self.graph)


def _structure(graph: Graph) -> dict[str, Tensor]:
    sizes = graph.down.lengths.float()[:, None]
    return {
        "is the root": (torch.arange(len(graph)) == ROOT_NODE).float(),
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
    for kind in ("whole", "label"):  # one kind at a time, to spare memory
        parents, children = (way.reduce(vectors[kind], "mean") for way in (graph.up, graph.down))
        facts[f"parent fit: {kind}"] = (parents * vectors[kind]).sum(1)
        facts[f"parent fit: expects {kind}"] = (parents * vectors[f"expected {kind}"]).sum(1)
        facts[f"child fit: {kind}"] = (children * vectors[kind]).sum(1)
        facts[f"cohesion: {kind}"] = children.norm(dim=1)
        if kind == "label":
            facts["parent fit: has as genus"] = (parents * vectors["genus"]).sum(1)
        del parents, children
    facts["child fit: is genus"] = (graph.down.reduce(vectors["genus"], "mean") * vectors["label"]).sum(1)
    return {name: values.float() for name, values in facts.items()} | {
        f"children's {name}": graph.down.reduce(values[:, None], "mean")[:, 0] for name, values in terms.traits.items()
    }
