"""From queries to the terms that they mean."""

from collections.abc import Iterator, Sequence

import torch

from rama_obo.engine.duplicates import model
from rama_obo.engine.duplicates.contrasts import contrast
from rama_obo.engine.duplicates.features import Known, pairs
from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.index.graph import Graph
from rama_obo.engine.text.encoder import Encoder
from rama_obo.engine.text.texts import Texts


class Duplicates:
    def __init__(self, catalog: Catalog, texts: Texts, encoder: Encoder) -> None:
        self._catalog, self._known, self._weights = catalog, Known(texts), model.read()
        # Another encoder's cosines lie on another scale, where any neighbour might pass for the same term.
        self._applies = encoder.fingerprint == self._weights.encoder_fingerprint

    def among(self, queries: Texts, rows: Sequence[int], graph: Graph) -> Iterator[tuple[int, str]]:
        """Those of the `rows` that mean a visible term, each with its ID."""
        if not (rows and self._applies):
            return
        asked = torch.tensor(rows)
        found = pairs(self._known, graph, queries, asked)
        margins, order = self._weights.margins(found, queries.defined[asked]).sort(descending=True)
        best_first, passing = found.nodes.gather(1, order).tolist(), (margins >= 0).sum(1).tolist()
        for row, nodes, count in zip(rows, best_first, passing, strict=True):
            for node in nodes[:count]:
                if not contrast(queries.wordings[row], self._catalog.wordings[node]):
                    yield row, self._catalog.terms[node].id
                    break
