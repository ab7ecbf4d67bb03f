"""The network that scores the evidence about a query's candidates, each in view of the others."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from rama_obo.engine.evidence.candidates import Candidates
from rama_obo.engine.evidence.schema import FEATURES
from rama_obo.engine.networks.inputs import FeatureLayer

IMPOSSIBLE = -30.0
FEATURE_DROPOUT = 0.2


class Logits(NamedTuple):
    """Log odds for Q queries with K candidates."""

    parent: Tensor  # [Q, K], that the candidate is a direct parent
    leaf: Tensor  # [Q, K], that the query has no children, if the candidate is a parent
    child: Tensor  # [Q, K, reach], that the candidate is a child, if the ancestor in `Candidates.above` is a parent

    def positions(self, candidates: Candidates) -> Tensor:
        """The log chance of each position [Q, K, 1 + reach]."""
        parent, leaf, child = map(functional.logsigmoid, self)
        return torch.cat([(parent + leaf)[..., None], candidates.of_ancestors(parent) + child], 2)


class EvidenceScorer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.features = FeatureLayer(len(FEATURES), width, FEATURE_DROPOUT)
        self.first_guess = nn.Linear(width, 2)
        self.overall = nn.Linear(2 * width, width)
        self.together = nn.Linear(width, width)
        self.related = nn.Linear(10, width, bias=False)
        self.verdict = nn.Linear(width, 4)
        self.by_steps = nn.Parameter(torch.tensor(-1.5))
        self.prior = nn.Parameter(torch.tensor(1.0))
        for layer in (self.first_guess, self.verdict):
            nn.init.zeros_(layer.weight)
            nn.init.zeros_(layer.bias)

    def forward(self, candidates: Candidates) -> tuple[Logits, Tensor, Tensor]:
        """The logits, the first guess at the parent [Q, K], and a summary of each candidate [Q, K, width]."""
        real = candidates.real
        hidden = self.features(candidates.evidence()).relu()
        prior = self.prior * candidates.feature("prior as parent")
        guess = self.first_guess(hidden).float() + torch.stack([prior, torch.full_like(prior, -3)], -1)
        guess = guess.masked_fill(~real[..., None], IMPOSSIBLE)

        # Each candidate hears the first guesses about its ancestors, its descendants and the whole field.
        shares = torch.stack([guess[..., 0].softmax(1), guess[..., 1].sigmoid()], 1)  # [Q, 2, K]
        related = [each for share in shares.unbind(1) for each in (share, *candidates.of_relatives(share))]
        relatives = (torch.stack(related, 2) + 0.01).log() / 2 + 1
        overall = ((shares / (shares.sum(2, keepdim=True) + 0.1)) @ hidden).flatten(1)
        hidden = (self.together(hidden) + self.related(relatives) + self.overall(overall)[:, None]).relu()

        parent, leaf, child, as_group = self.verdict(hidden).float().unbind(-1)
        parent = (guess[..., 0] + parent).masked_fill(~real, IMPOSSIBLE)
        child = (guess[..., 1] + child)[..., None] + candidates.of_ancestors(as_group)
        child = child + (candidates.steps - 1) * self.by_steps
        child = child.masked_fill(~candidates.valid_positions()[..., 1:], IMPOSSIBLE)
        leaf = leaf - candidates.at_ancestors(functional.softplus(child)).add(0.05).log()
        return Logits(parent, leaf, child), guess[..., 0], hidden
