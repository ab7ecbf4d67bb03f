"""The ontology as a batch of queries meets it, with what holds of each term whatever the query."""

from collections.abc import Sequence

import torch
from torch import Tensor

from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.index.edge_statistics import EdgeStatistics
from rama_obo.engine.index.graph import ROOT_NODE, Graph
from rama_obo.engine.index.mention_rates import MentionRates
from rama_obo.engine.index.rewrites import Rewrites
from rama_obo.engine.index.similarity import Profile
from rama_obo.engine.index.taxonomy import Taxonomy
from rama_obo.engine.index.word_edits import WordEdits
from rama_obo.engine.keeping import Keeper, afresh
from rama_obo.engine.text.texts import Texts

MOST_CASES = 30_000  # terms on which rates are measured


class OntologyIndex:
    def __init__(
        self,
        catalog: Catalog,
        texts: Texts,
        graph: Graph,
        references: Sequence[Taxonomy] = (),
        keep: Keeper = afresh,
    ) -> None:
        self.catalog, self.graph = catalog, graph
        self.statistics = EdgeStatistics(texts, graph, keep)
        self.terms = Profile(texts, self.statistics)
        self.facts = _structure(graph) | _fit(self.terms, graph) | _standing(catalog, graph)

        # New terms keep to the ways of the ontology's own, which need not be those of its imports.
        cases = torch.tensor(catalog.own or range(len(catalog)), dtype=torch.long)
        cases = cases[graph.visible[cases]]
        cases = cases[:: len(cases) // MOST_CASES + 1]
        parents = graph.up.take(cases)
        self.word_edits = WordEdits(texts.label_words, cases[parents.owners], parents.values)
        self.mention_rates = MentionRates(texts, graph, cases, keep)
        taxonomies = [Taxonomy(texts.names, graph, catalog.targets), *references]
        self.rewrites = Rewrites(texts, graph, self.word_edits, taxonomies, cases, keep)


def _standing(catalog: Catalog, graph: Graph) -> dict[str, Tensor]:
    """IDs are mostly given in order, so theirs tells where the ontology grew last."""
    own = torch.tensor(catalog.own, dtype=torch.long)
    own = own[graph.visible[own]]
    order, imported = torch.zeros(len(graph), 1), torch.ones(len(graph), 1)
    order[own, 0], imported[own] = torch.arange(1, len(own) + 1) / len(own), 0
    targets = catalog.targets.values[graph.visible[catalog.targets.owners]]
    return {
        "is imported": imported[:, 0],
        "imported children": graph.down.reduce(imported, "mean")[:, 0],
        "ID order": order[:, 0],
        "newest child": graph.down.reduce(order, "max")[:, 0] ** 4,
        "differentiae": catalog.differentiae.lengths.float().log1p(),
        "uses as a target": torch.bincount(targets, minlength=len(graph))[: len(graph)].float().log1p(),
    }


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
