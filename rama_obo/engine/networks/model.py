"""Everything that is learned: RAMA, the weigher of evidence, and the calibration of their verdicts."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from rama_obo.engine.devices import batch_scale, mixed_precision, shape_free_attention
from rama_obo.engine.evidence.candidates import Candidates
from rama_obo.engine.networks.calibration import Calibration
from rama_obo.engine.networks.rama import Positions, Rama, Reader
from rama_obo.engine.networks.scorer import IMPOSSIBLE, EvidenceScorer, Logits
from rama_obo.engine.settings import Settings

POSITIONS_AT_ONCE = 1024
LIKELY_CHILDREN = 4


class Scores(NamedTuple):
    logits: Logits
    positions: Tensor  # [Q, K, 1 + reach]: the candidate as the parent of a leaf, then as the child of each ancestor
    attention: Tensor  # [Q, K, tokens], over the query's tokens, for the parents that RAMA read

    def shifted(self, shift: Tensor, candidates: Candidates) -> "Scores":
        """With `shift` [Q, K] added to the parent logits, which the positions follow."""
        parent = self.logits.parent + shift
        change = functional.logsigmoid(parent) - functional.logsigmoid(self.logits.parent)
        positions = self.positions + torch.cat([change[..., None], candidates.of_ancestors(change)], 2)
        return Scores(self.logits._replace(parent=parent), positions, self.attention)


class Model(nn.Module):
    def __init__(self, settings: Settings, encoder_width: int, features: int) -> None:
        super().__init__()
        self.settings, self.sizes = settings, {"encoder_width": encoder_width, "features": features}
        self.weigher = EvidenceScorer(features, settings.evidence_width) if settings.evidence else None
        # The weigher as it was before it met this ontology.
        self.general = EvidenceScorer(features, settings.evidence_width) if settings.pretrained else None
        summary = 2 * settings.evidence_width + 2 if settings.evidence else 0
        self.rama = Rama(settings, settings.state_width or encoder_width, summary)
        self.calibration = Calibration()

    @property
    def device(self) -> torch.device:
        return self.rama.cls.device

    def forward(self, read: Reader, candidates: Candidates, *, everything: bool = False) -> Scores:
        """RAMA reads the positions that the evidence shortlists, or else all of them."""
        if self.weigher is None:
            chosen = candidates.valid_positions()
            fits, attention = self.fit(read, candidates, chosen)
            fits = fits.masked_fill(~chosen, IMPOSSIBLE)
            best = candidates.at_ancestors(fits[..., 1:], "amax", start=fits[..., 0])
            child = fits[..., 1:] - candidates.of_ancestors(fits[..., 0])
            return Scores(Logits(best, fits[..., 0], child), fits, attention)

        with torch.no_grad():
            logits, _, summary = self.weigher(candidates)
        chosen = candidates.valid_positions() if everything else self._shortlist(candidates, logits)
        fits, attention = self.fit(read, candidates, chosen, (logits, summary))
        # The fit as a leaf speaks of the parent; what a child adds to that fit speaks of the child.
        gain = (fits[..., 1:] - candidates.of_ancestors(fits[..., 0])) * chosen[..., 1:]
        logits = Logits(logits.parent + fits[..., 0], logits.leaf, logits.child + gain)
        return Scores(logits, logits.positions(candidates), attention)

    def fit(
        self, read: Reader, candidates: Candidates, chosen: Tensor, weighed: tuple[Logits, Tensor] | None = None
    ) -> tuple[Tensor, Tensor]:
        """RAMA's fit of the `chosen` positions [Q, K, 1 + reach], zero elsewhere, and its attention [Q, K, tokens]."""
        query, slot, way = chosen.nonzero().T
        is_leaf = way == 0
        parent = slot.where(is_leaf, candidates.above[query, slot, way - 1])
        child = candidates.texts[query, slot].where(~is_leaf, candidates.texts[query, 0])
        positions = Positions(
            candidates.query[query], candidates.texts[query, parent], child, candidates.siblings[query, parent]
        )
        evidence = None
        if weighed:
            logits, summary = weighed
            odds = torch.stack([logits.parent[query, parent], logits.child[query, slot, way - 1] * ~is_leaf], 1)
            evidence = torch.cat([summary[query, parent], summary[query, slot] * ~is_leaf[:, None], odds / 4], 1)

        fits, weights = [], []
        size = len(query) if self.rama.training else POSITIONS_AT_ONCE * batch_scale(self.device)
        # Only large networks gain by mixed precision. On a CPU, ranking keeps every digit.
        mixed = self.settings.tune_encoder and (self.rama.training or self.device.type == "cuda")
        for start in range(0, len(query), size):
            part = slice(start, start + size)
            with mixed_precision(self.device, wanted=mixed), shape_free_attention():
                fit, weight = self.rama(
                    read,
                    Positions(*(column[part] for column in positions)),
                    evidence[part] if evidence is not None else None,
                )
            fits.append(fit)
            weights.append(functional.pad(weight.float(), (0, self.settings.definition_tokens - weight.shape[1])))
        # The attention of positions with a child goes to a spare slot. A mask would make a GPU wait.
        queries, slots, _ = chosen.shape
        attention = torch.zeros(queries, slots + 1, self.settings.definition_tokens, device=self.device)
        attention[query, slot.where(is_leaf, slots)] = torch.cat(weights)
        table = torch.zeros(chosen.shape, device=self.device)
        return table.index_put_((query, slot, way), torch.cat(fits)), attention[:, :slots]

    def _shortlist(self, candidates: Candidates, logits: Logits) -> Tensor:
        """The best parents as parents of a leaf, and the few likely positions under them that have a child."""
        parents = _best(logits.parent, self.settings.shortlist) & candidates.real
        under = candidates.of_ancestors(parents.float()) > 0
        scores = logits.positions(candidates)[..., 1:].masked_fill(~under, -torch.inf)
        children = _best(scores.flatten(1), LIKELY_CHILDREN).view_as(under) & (scores > -4)
        return torch.cat([parents[..., None], children], 2)


def _best(scores: Tensor, count: int) -> Tensor:
    return torch.zeros_like(scores, dtype=torch.bool).scatter_(
        1, scores.topk(min(count, scores.shape[1])).indices, True
    )
