"""Whether the term that opens a definition is an ancestor, by the words that follow it.

"X that occurs in dogs" may never be a kind of X, in an ontology where "X that is caused by" always is.
"""

import torch
from torch import Tensor

from rama_obo.engine.index.graph import Graph
from rama_obo.engine.text.bags import BUCKETS
from rama_obo.engine.text.texts import Texts

USUAL_WEIGHT = 10  # in definitions: a pattern with fewer is judged mostly by the whole ontology


class GenusPatterns:
    def __init__(self, texts: Texts, graph: Graph) -> None:
        found = texts.names.find(texts.genera)
        term, genus = found.text, texts.name_owners.owners[found.name]
        named = (found.length == texts.genera.lengths[term]) & (term != genus)
        named &= graph.visible[term] & graph.visible[genus]
        term, genus = term[named], genus[named]
        # A genus with namesakes counts once, and is an ancestor if any of them is.
        self._named, self._ancestors = (
            torch.bincount(texts.patterns[terms.unique()], minlength=BUCKETS).int()
            for terms in (term, term[graph.is_below(term, genus)])
        )
        self.usual = (self._ancestors.sum() + 1) / (self._named.sum() + 2)

    def habits(self, patterns: Tensor) -> Tensor:
        """How often the genus is an ancestor in definitions of each of the `patterns` [Q]."""
        return (self._ancestors[patterns] + USUAL_WEIGHT * self.usual) / (self._named[patterns] + USUAL_WEIGHT)
