"""The ranker and the verifier, as they have learned from one ontology."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from rama_obo.engine import load_ranker
from rama_obo.ontology import Ontology, Term
from rama_obo.verifier.edges import examples_around
from rama_obo.verifier.pairs import Pair, normal

if TYPE_CHECKING:
    from torch import Tensor

    from rama_obo.engine import Ranker

Link = tuple[Term, Term]  # a term and one of its parents
FEWEST_EXAMPLES = 1000


class Models:
    """Nothing is loaded or trained before its first use."""

    def __init__(
        self,
        ontology: Ontology,
        model: str | os.PathLike[str] | None = None,
        encoder: str | None = None,
        device: str | None = None,
    ) -> None:
        self.ontology, self._encoder, self._device = ontology, encoder, device
        self._model = None if model is None else Path(model)

    @cached_property
    def ranker(self) -> Ranker:
        return load_ranker(self.ontology, model=self._model, encoder=self._encoder, device=self._device)

    def verify(self, links: Sequence[Link]) -> list[float]:
        """The verifier's scores, from -1 to 1.

        It learns from the families around these parents and few others, which takes a moment and so needs no cache.
        """
        if not links:
            return []
        asked = [Pair(normal(term.label), normal(parent.label)) for term, parent in links]
        nearby = [i for _, parent in links for i in (parent.id, *parent.parents)]
        examples = examples_around(self.ontology, nearby, FEWEST_EXAMPLES)
        for pair in asked:
            examples.pop(pair, None)
        if len(set(examples.values())) < 2:
            return [0.0] * len(links)
        from rama_obo.verifier import scoring

        return scoring.default(scoring.Problem(examples, asked, self._embed))

    def _embed(self, labels: Sequence[str]) -> Tensor:
        """The ranker has the vectors of the ontology's own labels already."""
        ranker = self.ranker
        numbers = {normal(term.label): number for number, term in enumerate(ranker.catalog.terms)}
        vectors = ranker.texts.vectors["label"][[numbers.get(label, 0) for label in labels]].float().cpu()
        new = [row for row, label in enumerate(labels) if label not in numbers]
        vectors[new] = ranker.encoder.embed([labels[row] for row in new])
        return vectors
