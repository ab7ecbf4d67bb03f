"""What is learned from one ontology: the evidence scorer or the paper's network, and the calibration of its scores."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from rama_obo.engine.devices import batch_scale, mixed_precision, shape_free_attention
from rama_obo.engine.evidence.candidates import Candidates
from rama_obo.engine.evidence.retrieval import Retrieval
from rama_obo.engine.networks.calibration import Calibration
from rama_obo.engine.networks.rama import Positions, Rama, Reader
from rama_obo.engine.networks.scorer import IMPOSSIBLE, EvidenceScorer, Logits
from rama_obo.engine.settings import Settings

POSITIONS_AT_ONCE = 1024
LIKELY_CHILDREN = 4


class Scores(NamedTuple):
    logits: Logits
    positions: Tensor  # [Q, K, 1 + reach]: the candidate as the parent of a leaf, then as the child of each ancestor


class Model(nn.Module):
    rama: Rama

    def __init__(self, settings: Settings, encoder_width: int, retrieval: Retrieval) -> None:
        super().__init__()
        self.settings, self.encoder_width, self.retrieval = settings, encoder_width, retrieval
        self.calibration = Calibration()
        if settings.has_paper_network:
            summary = 2 * settings.evidence_width + 2 if settings.evidence else 0
            self.rama = Rama(settings, settings.state_width or encoder_width, summary)

    @property
    def device(self) -> torch.device:
        return self.calibration.curves.device

    def fits(
        self, read: Reader, candidates: Candidates, chosen: Tensor, scored: tuple[Logits, Tensor] | None = None
    ) -> Tensor:
        """The paper network's fit of the `chosen` positions [Q, K, 1 + reach], and zero elsewhere."""
        query, slot, way = chosen.nonzero().T
        is_leaf = way == 0
        parent = slot.where(is_leaf, candidates.above[query, slot, way - 1])
        child = candidates.texts[query, slot].where(~is_leaf, candidates.texts[query, 0])
        positions = Positions(
            candidates.query[query], candidates.texts[query, parent], child, candidates.siblings[query, parent]
        )
        evidence = None
        if scored:
            logits, summary = scored
            odds = torch.stack([logits.parent[query, parent], logits.child[query, slot, way - 1] * ~is_leaf], 1)
            evidence = torch.cat([summary[query, parent], summary[query, slot] * ~is_leaf[:, None], odds / 4], 1)
        table = torch.zeros(chosen.shape, device=self.device)
        return table.index_put_((query, slot, way), self.fit(read, positions, evidence))

    def fit(self, read: Reader, positions: Positions, evidence: Tensor | None = None) -> Tensor:
        """Of each position [M], a few at a time."""
        count, fits = len(positions.query), []
        size = count if self.rama.training else POSITIONS_AT_ONCE * batch_scale(self.device)
        # Only large networks gain by mixed precision. On a CPU, ranking keeps every digit.
        mixed = self.settings.tune_encoder and (self.rama.training or self.device.type == "cuda")
        for start in range(0, count, size):
            part = slice(start, start + size)
            with mixed_precision(self.device, wanted=mixed), shape_free_attention():
                own = Positions(*(column[part] for column in positions))
                fits.append(self.rama(read, own, None if evidence is None else evidence[part]))
        return torch.cat(fits)


class PaperModel(Model):
    """RAMA as published, which reads every position and no evidence."""

    def forward(self, read: Reader, candidates: Candidates, *, everything: bool = False) -> Scores:
        chosen = candidates.valid_positions()
        fits = self.fits(read, candidates, chosen).masked_fill(~chosen, IMPOSSIBLE)
        best = candidates.at_ancestors(fits[..., 1:], "amax", start=fits[..., 0])
        return Scores(Logits(best, fits[..., 0], fits[..., 1:] - candidates.of_ancestors(fits[..., 0])), fits)


class EvidenceModel(Model):
    """The evidence scorer. Where the settings give a shortlist, the paper's network rescores that."""

    def __init__(self, settings: Settings, encoder_width: int, retrieval: Retrieval) -> None:
        super().__init__(settings, encoder_width, retrieval)
        self.scorer = EvidenceScorer(settings.evidence_width)

    def forward(self, read: Reader, candidates: Candidates, *, everything: bool = False) -> Scores:
        with torch.no_grad():
            logits, _, summary = self.scorer(candidates)
        if self.settings.shortlist:
            chosen = candidates.valid_positions() if everything else self._shortlist(candidates, logits)
            fits = self.fits(read, candidates, chosen, (logits, summary))
            # The fit as a leaf speaks of the parent; what a child adds to that fit speaks of the child.
            gain = (fits[..., 1:] - candidates.of_ancestors(fits[..., 0])) * chosen[..., 1:]
            logits = Logits(logits.parent + fits[..., 0], logits.leaf, logits.child + gain)
        return Scores(logits, logits.positions(candidates))

    def _shortlist(self, candidates: Candidates, logits: Logits) -> Tensor:
        """The best parents as parents of a leaf, and the few likely positions under them that have a child."""
        parents = _best(logits.parent, self.settings.shortlist) & candidates.real
        under = candidates.of_ancestors(parents.float()) > 0
        scores = logits.positions(candidates)[..., 1:].masked_fill(~under, -torch.inf)
        children = _best(scores.flatten(1), LIKELY_CHILDREN).view_as(under) & (scores > -4)
        return torch.cat([parents[..., None], children], 2)


def new_model(settings: Settings, encoder_width: int, retrieval: Retrieval) -> Model:
    return (EvidenceModel if settings.evidence else PaperModel)(settings, encoder_width, retrieval)


def _best(scores: Tensor, count: int) -> Tensor:
    return torch.zeros_like(scores, dtype=torch.bool).scatter_(
        1, scores.topk(min(count, scores.shape[1])).indices, True
    )
