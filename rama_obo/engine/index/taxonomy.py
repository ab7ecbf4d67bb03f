"""An ontology as a source of broader names: the one that grows, or a reference beside it."""

from typing import NamedTuple

import torch
from torch import Tensor

from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.index.graph import Graph
from rama_obo.engine.ragged import Ragged
from rama_obo.engine.text.names import Names
from rama_obo.engine.text.wording import names_of
from rama_obo.ontology import Ontology

STEPS = 7  # up from a term, within which a broader one is looked for
RELATED_STEPS = 2  # the same on either side of a relationship


class Broader(NamedTuple):
    """Each tensor is [pairs]."""

    place: Tensor  # of the narrower term among those asked about
    term: Tensor
    steps: Tensor
    related: Tensor  # 1 where the way leads over a relationship, such as part_of or has_role


class Taxonomy(NamedTuple):
    names: Names
    graph: Graph
    targets: Ragged  # of each term's relationships, numbered as `Catalog.targets` does

    @classmethod
    def of_reference(cls, reference: Ontology, ontology: Ontology) -> "Taxonomy":
        """Nothing is encoded. A term also goes by the label of any in `ontology` with its ID, or an xref to it."""
        catalog, aliases = Catalog(reference), {}
        for term in ontology.live:
            aliases.update(dict.fromkeys((term.id, *term.xrefs), (term.label,)))
        names = [names_of(term.label, (*aliases.get(term.id, ()), *term.synonyms)) for term in catalog.terms]
        return cls(Names.of(names), Graph(catalog.parents), catalog.targets)

    def broader(self, terms: Tensor) -> Broader:
        """The `terms` themselves, at no steps, their ancestors, and what those are related to."""
        place, term, steps = self.graph.upwards(terms, STEPS)
        near = (steps <= RELATED_STEPS).nonzero()[:, 0]
        targets = self.targets.take(term[near])
        usable = (targets.values < len(self.graph)).nonzero()[:, 0]
        usable = usable[self.graph.visible[targets.values[usable]]]
        start, beyond, further = self.graph.upwards(targets.values[usable], RELATED_STEPS)
        source = near[targets.owners[usable[start]]]
        columns = (place, place[source]), (term, beyond), (steps, steps[source] + 1 + further)
        return Broader._make(map(torch.cat, (*columns, (torch.zeros_like(term), torch.ones_like(beyond)))))
