"""A trained model and an ontology, ready to rank the positions of new terms."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import torch
from torch import Tensor

from rama_obo import progress
from rama_obo.engine import reasons
from rama_obo.engine.calibration import kind_of
from rama_obo.engine.candidates import Candidates
from rama_obo.engine.catalog import Catalog
from rama_obo.engine.encoder import Encoder
from rama_obo.engine.encodings import encode
from rama_obo.engine.evidence import Evidence
from rama_obo.engine.graph import ROOT, Graph
from rama_obo.engine.model import Model, Verdict
from rama_obo.engine.scene import Scene
from rama_obo.engine.texts import Texts, Wording, texts_to_encode
from rama_obo.new_term import NewTerm
from rama_obo.ranking import Position, RankedChild, RankedParent, Ranking

LEAST_CHILD_CONFIDENCE = 0.2


class Ranker:
    def __init__(self, catalog: Catalog, texts: Texts, encoder: Encoder, model: Model) -> None:
        self.catalog, self.texts, self.encoder = catalog, texts, encoder
        self.model = model.to(encoder.device).eval()

    @property
    def rough(self) -> bool:
        """Whether the ontology was too small to calibrate confidences on."""
        return self.model.calibration.rough

    @cached_property
    def _scene(self) -> Scene:
        return Scene(self.texts, Graph(self.catalog.parents))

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
        catalog, settings = self.catalog, self.model.settings
        wordings = [Wording.of(term.label, term.definition, term.synonyms) for term in terms]
        encodings = encode(self.encoder, texts_to_encode(wordings), settings.state_width, beside=self.texts.encodings)
        queries = Texts(wordings, encodings, self.texts)
        hidden = {catalog.numbers[term.id] for term in terms if term.id in catalog.numbers} - {ROOT}
        scene = Scene(self.texts, Graph(catalog.parents, hidden)) if hidden else self._scene

        rows = {} if independent else {term.id: len(catalog) + row for row, term in enumerate(terms)}
        given = [
            [n for parent in term.parents if (n := rows.get(parent) or catalog.numbers.get(parent))] for term in terms
        ]
        count = max(settings.candidates, 2 * (top + max(map(len, given))), positions // 3)
        if everything or not settings.candidates:
            count = len(catalog) + len(rows)
        evidence = Evidence(scene, queries, count, settings.reach, independent=independent)
        reader = _Reader(self, terms, wordings, evidence, top, positions)
        kinds = kind_of(queries.defined, independent).to(self.model.device)
        rankings: list[Ranking] = []
        for numbers, found in progress.track(evidence.candidates(given), "Ranking"):
            found = Candidates(*(column.to(self.model.device) for column in found))
            verdict = self.model(encodings.states, found, everything=everything)
            if not independent:
                parent = self.model.calibration.for_new_terms(verdict.logits.parent, found.is_genus)
                verdict = verdict.with_parents(parent, found)
            chances = self.model.calibration(verdict.logits.parent, kinds[numbers])
            thresholds = self.model.calibration.confident_from[kinds[numbers]].tolist()
            rankings += reader.rankings(numbers.tolist(), found, verdict, chances, thresholds, given)
        return rankings


class _Reader:
    """Turns the model's tensors into Rankings."""

    def __init__(
        self,
        ranker: Ranker,
        terms: Sequence[NewTerm],
        wordings: list[Wording],
        evidence: Evidence,
        top: int,
        positions: int,
    ) -> None:
        self.ranker, self.terms, self.wordings, self.evidence = ranker, terms, wordings, evidence
        self.top, self.positions = top, positions

    def rankings(
        self,
        rows: list[int],
        found: Candidates,
        verdict: Verdict,
        chances: Tensor,
        thresholds: list[float],
        given: list[list[int]],
    ) -> Iterator[Ranking]:
        columns = [self.evidence.names.index(name) for name in reasons.FEATURES]
        evidence, attention = found.evidence[..., columns].float().cpu().numpy(), verdict.attention.cpu().numpy()
        order = verdict.logits.parent.argsort(dim=1, descending=True, stable=True).tolist()
        nodes, real, chance_of = found.nodes.tolist(), found.real.tolist(), chances.tolist()
        nearest = found.siblings[..., 0].tolist()
        children, positions = self._children(found, verdict, nodes), self._positions(found, verdict, nodes)
        texts = self.ranker.texts.encodings.texts
        for at, row in enumerate(rows):
            slots = [slot for slot in order[at] if slot and real[at][slot]]
            slots = slots[: self.top] + [slot for slot in slots[self.top :] if nodes[at][slot] in given[row]]
            wording = self.wordings[row]
            spans = self.ranker.encoder.spans((wording.label, wording.definition))
            parents = tuple(
                RankedParent(
                    self._id(nodes[at][slot]),
                    round(chance_of[at][slot], 4),
                    reasons.reasons(evidence[at, slot].tolist(), texts[nearest[at][slot]][0]),
                    reasons.attended_spans(wording, spans, attention[at, slot].tolist()),
                )
                for slot in slots
            )
            listed = {parent.id for parent in parents}
            under = tuple(child for child in children[at] if child.parent_id in listed)
            yield Ranking(parents, under, tuple(positions[at]), round(thresholds[at], 4))

    def _children(self, found: Candidates, verdict: Verdict, nodes: list[list[int]]) -> list[list[RankedChild]]:
        chances = verdict.logits.child.sigmoid()
        likely = (chances >= LEAST_CHILD_CONFIDENCE) & found.valid_positions()[..., 1:]
        children: list[list[RankedChild]] = [[] for _ in nodes]
        for (at, slot, _), parent, chance in zip(
            likely.nonzero().tolist(), found.above[likely].tolist(), chances[likely].tolist(), strict=True
        ):
            children[at].append(RankedChild(self._id(nodes[at][slot]), self._id(nodes[at][parent]), round(chance, 4)))
        return [sorted(listed, key=lambda child: -child.confidence) for listed in children]

    def _positions(self, found: Candidates, verdict: Verdict, nodes: list[list[int]]) -> list[list[Position]]:
        scores = verdict.positions.masked_fill(~found.valid_positions(), -torch.inf).flatten(1)
        best = scores.topk(min(self.positions, scores.shape[1]))
        ways = verdict.positions.shape[2]
        slots, is_leaf = best.indices // ways, best.indices % ways == 0
        parents = slots.where(is_leaf, torch.nn.functional.pad(found.above, (1, 0)).flatten(1).gather(1, best.indices))
        return [
            [
                Position(self._id(nodes[at][parent]), "" if leaf else self._id(nodes[at][slot]), round(score, 4))
                for parent, slot, leaf, score in zip(*row, strict=True)
                if score > -torch.inf
            ]
            for at, row in enumerate(
                zip(parents.tolist(), slots.tolist(), is_leaf.tolist(), best.values.tolist(), strict=True)
            )
        ]

    def _id(self, node: int) -> str:
        known = self.ranker.catalog.terms
        return known[node].id if node < len(known) else self.terms[node - len(known)].id
