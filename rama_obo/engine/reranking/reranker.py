"""The networks that rescore a shortlist, with the fitted curves that turn their scores into confidences."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from rama_obo.engine.networks.inputs import FeatureLayer
from rama_obo.engine.networks.scorer import IMPOSSIBLE
from rama_obo.engine.reranking import alignment, confidence, slips
from rama_obo.engine.reranking.shortlist import FEATURES, Shortlist
from rama_obo.engine.text.texts import Texts

MEMBERS, WIDTH, WORD_WIDTH = 4, 64, 24
FEATURE_DROPOUT, DROPOUT = 0.5, 0.3  # sixty ontologies are few, and a network would soon know them by their features


class WordAttention(nn.Module):
    """Reads each word of one side, and pools them by learned attention and by their maximum."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.read = nn.Linear(features, WORD_WIDTH + 1)

    def forward(self, words: Tensor) -> Tensor:
        """[Q, S, words, features] -> [Q, S, 2 * WORD_WIDTH]"""
        present = words[..., -len(alignment.PLACE) :].any(3, keepdim=True)
        scores, hidden = self.read(2 * words.to(self.read.weight) - 0.5).split([1, WORD_WIDTH], 3)
        hidden = hidden.relu() * present
        return torch.cat([(scores.masked_fill(~present, IMPOSSIBLE).softmax(2) * hidden).sum(2), hidden.amax(2)], 2)


class WordRama(nn.Module):
    """What the mutual attention between words says of each candidate."""

    def __init__(self) -> None:
        super().__init__()
        self.parent = WordAttention(len(alignment.OF_PARENT_WORDS))
        self.query = WordAttention(len(alignment.OF_QUERY_WORDS))
        self.join = nn.Linear(4 * WORD_WIDTH + len(alignment.OF_PAIRS), WIDTH, bias=False)

    def forward(self, words: alignment.Alignment) -> Tensor:
        """[Q, S, WIDTH]"""
        sides = self.parent(words.parent_words), self.query(words.query_words)
        return 3 * self.join(torch.cat([*sides, 2 * words.pairs.to(sides[0])], 2))  # it has far fewer inputs


class Member(nn.Module):
    """Corrects the scorer's logits."""

    def __init__(self, with_rama: bool = True) -> None:
        super().__init__()
        self.rama = WordRama() if with_rama else None
        self.features = FeatureLayer(len(FEATURES), WIDTH, FEATURE_DROPOUT)
        self.trust = nn.Parameter(torch.tensor([0.45, 0.3]))
        self.alone, self.final = nn.Linear(WIDTH, 1), nn.Linear(WIDTH, 1)
        self.own, self.field = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH, bias=False)
        self.dropout = nn.Dropout(DROPOUT)
        for layer in (self.alone, self.final):
            nn.init.zeros_(layer.weight)

    def forward(self, listed: Shortlist) -> Tensor:
        """The log odds of each candidate being a direct parent [Q, S]."""
        hidden = self.features(listed.features)
        hidden = self.dropout(functional.gelu(hidden + self.rama(listed.alignment) if self.rama else hidden))
        logits = (listed.logits.clamp(-14, 10) * self.trust).sum(2) + self.alone(hidden)[..., 0]
        field = logits.masked_fill(~listed.real, IMPOSSIBLE).softmax(1)[:, None] @ hidden
        hidden = self.dropout(functional.gelu(self.own(hidden) + self.field(field)))
        return (logits + self.final(hidden)[..., 0]).masked_fill(~listed.real, IMPOSSIBLE)


class Reranked(NamedTuple):
    logits: Tensor  # [Q, S], calibrated
    confident_from: Tensor  # [Q]


class Reranker(nn.Module):
    curves: Tensor
    confident_from: Tensor  # [ANSWERS]
    slip_curve: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.members = nn.ModuleList(Member() for _ in range(MEMBERS))
        self.register_buffer("curves", torch.zeros(2, len(confidence.SIGNS)))
        self.register_buffer("confident_from", torch.ones(len(confidence.ANSWERS)))
        self.register_buffer("slip_curve", torch.zeros(len(slips.SIGNS)))

    def forward(self, listed: Shortlist, genus_share: Tensor) -> Reranked:
        """`genus_share` [Q] is from `confidence.genus_shares`."""
        signs = confidence.signs(self.opinions(listed), listed, genus_share)
        logits = confidence.calibrated(signs, self.curves, listed)
        return Reranked(logits, self.confident_from[confidence.kind_of_answer(listed, logits.argmax(1))])

    def opinions(self, listed: Shortlist) -> Tensor:
        """Each member's logits [members, Q, S]."""
        return torch.stack([member(listed) for member in self.members])

    def soundness(self, rows: Texts) -> Tensor:
        """The chance that each row of a table has its own definition [rows]."""
        numbers = torch.arange(len(rows))
        slipped = slips.odds(slips.signs(rows, numbers, numbers).to(self.curves.device), self.slip_curve).sigmoid()
        return 1 - slipped * rows.defined.to(slipped) * (len(rows) > 1)
