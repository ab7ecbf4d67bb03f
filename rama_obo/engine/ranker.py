"""A trained model and an ontology, ready to rank the positions of new terms."""

from collections.abc import Sequence
from functools import cached_property, partial

import torch
from torch import Tensor

from rama_obo.engine.devices import working_on
from rama_obo.engine.evidence.features import Evidence
from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.index.graph import ROOT_NODE, Graph
from rama_obo.engine.index.ontology_index import OntologyIndex
from rama_obo.engine.networks.calibration import kind_of
from rama_obo.engine.networks.model import Model, Scores
from rama_obo.engine.novelty import Novelty
from rama_obo.engine.rankings import Scored
from rama_obo.engine.text.encoder import Encoder
from rama_obo.engine.text.encodings import encode
from rama_obo.engine.text.texts import Texts, Wording, texts_to_encode
from rama_obo.plumbing import progress
from rama_obo.values.new_term import NewTerm
from rama_obo.values.ranking import Ranking


class Ranker:
    def __init__(self, catalog: Catalog, texts: Texts, encoder: Encoder, model: Model) -> None:
        self.catalog, self.texts, self.encoder = catalog, texts, encoder
        self.model = model.to(encoder.device).eval()

    @property
    def rough(self) -> bool:
        """Whether the ontology was too small to calibrate confidences on."""
        return self.model.calibration.rough

    @cached_property
    def _index(self) -> OntologyIndex:
        return OntologyIndex(self.texts, Graph(self.catalog.parents))

    @torch.no_grad()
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

        Each term has an ID of its own, and its parents are IDs: these are always scored, and are no hint.
        A term that the ontology has is hidden and placed again. `everything` skips retrieval and the shortlist.
        """
        if not terms:
            return []
        catalog, device = self.catalog, self.model.device
        settings, calibration = self.model.settings, self.model.calibration
        wordings = [Wording.of(term.label, term.definition, term.synonyms) for term in terms]
        encodings = encode(self.encoder, texts_to_encode(wordings), settings.state_width, self.texts.encodings)
        with working_on(encodings.device):
            queries = Texts(wordings, encodings, self.texts)
            hidden = {catalog.numbers[term.id] for term in terms if term.id in catalog.numbers} - {ROOT_NODE}
            index = OntologyIndex(self.texts, Graph(catalog.parents, hidden)) if hidden else self._index

            rows = {} if independent else {term.id: len(catalog) + row for row, term in enumerate(terms)}
            given = [
                [n for parent in term.parents if (n := rows.get(parent) or catalog.numbers.get(parent))]
                for term in terms
            ]
            count = max(settings.candidates, 2 * (top + max(map(len, given))), positions // 3)
            if everything or not settings.candidates:
                count = len(catalog) + len(rows)
            evidence = Evidence(index, queries, count, settings.reach, independent=independent)
            kinds = kind_of(queries.defined, independent).to(device)

            def id_of(node: int) -> str:
                return catalog.terms[node].id if node < len(catalog) else terms[node - len(catalog)].id

            rankings: list[Ranking] = []
            for chunk, found in progress.track(evidence.candidates(given), "Ranking", len(evidence)):
                found = found.to(device)
                feature = partial(evidence.feature, found)
                verdict = self.model(encodings.states, found, everything=everything)
                if independent or not settings.evidence:
                    chances = calibration(verdict.logits.parent, kinds[chunk])
                    thresholds = calibration.confident_from[kinds[chunk]]
                else:
                    habits, usual = index.patterns.habits(queries.patterns[chunk])[:, None], index.patterns.usual
                    novelty = Novelty(found, feature, habits.to(device), usual.to(device), calibration.indirect_genus)
                    verdict, chances, thresholds = self._as_new(verdict, novelty, kinds[chunk])
                scored = Scored(found, verdict, feature, id_of)
                part, texts = slice(len(rankings), len(rankings) + len(chunk)), self.texts.encodings.texts
                parents = scored.parents(chances, top, given[part], wordings[part], self.encoder, texts)
                rankings += map(Ranking, parents, scored.children(), scored.positions(positions), thresholds.tolist())
            return rankings

    def _as_new(self, verdict: Scores, novelty: Novelty, kinds: Tensor) -> tuple[Scores, Tensor, Tensor]:
        """The final verdict, each parent's chance [Q, K], and the chance [Q] from which the first is `confident`."""
        model, own = self.model, verdict.logits.parent
        general = model.general(novelty.found)[0].parent if model.general else own
        verdict = verdict.shifted(novelty.shift(general - own), novelty.found)
        logits = verdict.logits.parent
        return verdict, novelty.chances(model.calibration(logits, kinds), logits), novelty.confident_from(logits)
