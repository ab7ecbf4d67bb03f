"""A trained model and an ontology, ready to rank the positions of new terms."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import torch

from rama_obo.engine.blocks import blocks
from rama_obo.engine.devices import working_on
from rama_obo.engine.duplicates.search import Duplicates
from rama_obo.engine.evidence.query_batch import QueryBatch
from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.index.graph import ROOT_NODE, Graph
from rama_obo.engine.index.ontology_index import OntologyIndex
from rama_obo.engine.index.taxonomy import Taxonomy
from rama_obo.engine.networks.model import Model
from rama_obo.engine.rankings import Nodes, Wanted, rankings
from rama_obo.engine.scoring import Scoring
from rama_obo.engine.storage import cached
from rama_obo.engine.storage.shipped import Shipped
from rama_obo.engine.text.encoder import Encoder
from rama_obo.engine.text.encodings import Encodings, encode
from rama_obo.engine.text.texts import Texts
from rama_obo.engine.text.wording import Wording, texts_to_encode
from rama_obo.ontology import Ontology
from rama_obo.plumbing import progress
from rama_obo.values.new_term import NewTerm
from rama_obo.values.ranking import Ranking


class Ranker:
    def __init__(
        self,
        catalog: Catalog,
        texts: Texts,
        encoder: Encoder,
        model: Model,
        shipped: Shipped,
        references: Sequence[Ontology] = (),
    ) -> None:
        self.catalog, self.texts, self.encoder, self.shipped = catalog, texts, encoder, shipped
        self.model = model.to(encoder.device).eval()
        with working_on(texts.encodings.device):
            self._references = [Taxonomy.of_reference(reference, catalog.ontology) for reference in references]

    @property
    def rough(self) -> bool:
        """Whether the ontology was too small to measure the model on."""
        return self.model.calibration.rough

    @torch.inference_mode()
    def rank(
        self,
        terms: Sequence[NewTerm],
        *,
        independent: bool = False,
        top: int = 10,
        positions: int = 0,
        everything: bool = False,
    ) -> list[Ranking]:
        """Rank the `top` parents and the best `positions` of each term.

        Each term has an ID of its own, and its parents are IDs. These are always scored, and are no hint about the
        term itself; unless `independent`, they are evidence for the terms that have none.
        A term that the ontology has is hidden and placed again. `everything` skips retrieval.
        """
        if not terms:
            return []
        wordings = list(map(Wording.of, terms))
        encodings = self.encode(wordings)
        ranked: dict[int, Ranking] = {}
        with working_on(encodings.device):
            index, wanted = self.index(terms), Wanted(top, positions, everything)
            for own, guests in progress.track(blocks(terms, wordings, encodings, self.texts, independent), "Ranking"):
                rows = [*own, *guests]
                queries = Texts([wordings[row] for row in rows], encodings, self.texts)
                batch = QueryBatch(index, queries, independent)
                ranked.update(zip(own, self._rank(batch, [terms[row] for row in rows], wanted), strict=False))
                new = [place for place, row in enumerate(own) if terms[row].id not in self.catalog.numbers]
                for place, term_id in self._duplicates.among(queries, new, index.graph):
                    ranked[own[place]] = ranked[own[place]]._replace(same_meaning=term_id)
        return [ranked[row] for row in range(len(terms))]

    def encode(self, wordings: Sequence[Wording]) -> Encodings:
        texts = texts_to_encode(wordings, asked=self.model.settings.evidence)
        return encode(self.encoder, texts, self.model.settings.kept_states, self.texts.encodings)

    def index(self, terms: Sequence[NewTerm]) -> OntologyIndex:
        """Of the ontology without these terms."""
        numbers = self.catalog.numbers
        hidden = {numbers[term.id] for term in terms if term.id in numbers} - {ROOT_NODE}
        if not hidden:
            return self._whole_index
        return OntologyIndex(self.catalog, self.texts, Graph(self.catalog.parents, hidden), self._references)

    def given(self, terms: Sequence[NewTerm], independent: bool) -> list[list[int]]:
        """The parents of each term as nodes."""
        rows = {} if independent else {term.id: row for row, term in enumerate(terms, len(self.catalog))}
        return [
            [n for each in term.parents if (n := rows.get(each) or self.catalog.numbers.get(each))] for term in terms
        ]

    @cached_property
    def _duplicates(self) -> Duplicates:
        return Duplicates(self.catalog, self.texts, self.encoder)

    @cached_property
    def _whole_index(self) -> OntologyIndex:
        keep = cached.keeper(self.catalog, self.encoder.cache_key)
        return OntologyIndex(self.catalog, self.texts, Graph(self.catalog.parents), self._references, keep)

    def _rank(self, batch: QueryBatch, terms: Sequence[NewTerm], wanted: Wanted) -> Iterator[Ranking]:
        given, settings = self.given(terms, batch.independent), self.model.settings
        count = max(settings.candidates, 2 * (wanted.top + max(map(len, given))), wanted.positions // 3)
        scoring = Scoring(self.model, self.shipped, batch, given, wanted.everything)
        names: Nodes = [*self.catalog.terms, *terms]
        for scored in scoring.scored(len(batch) if wanted.everything or not settings.candidates else count):
            yield from rankings(scored, [given[row] for row in scored.rows.tolist()], names, batch, wanted)
