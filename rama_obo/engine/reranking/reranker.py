"""The networks that rescore a shortlist, and the calibration that turns their scores into confidences."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from rama_obo.engine.networks.inputs import FeatureLayer
from rama_obo.engine.networks.scorer import IMPOSSIBLE
from rama_obo.engine.reranking import alignment, slips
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
    logits: Tensor  # [Q, S]
    confidences: Tensor  # [Q, S], in the order of the logits
    confident_from: Tensor  # [Q]


SIGNS = ("query is defined", "is a row", "peers' claims", "hidden terms placed right", "own share", "general share")
# Each has a threshold of its own. A modifier is a name in the genus phrase that lacks its noun: "A butter substitute".
ANSWERS = ("without a definition", "with a definition", "modifier")


class Reranker(nn.Module):
    curve: Tensor
    confident_from: Tensor  # [ANSWERS]
    slip_curve: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.members = nn.ModuleList(Member() for _ in range(MEMBERS))
        self.register_buffer("curve", torch.zeros(5 + len(SIGNS)))
        self.register_buffer("confident_from", torch.ones(len(ANSWERS)))
        self.register_buffer("slip_curve", torch.zeros(len(slips.SIGNS)))

    def forward(self, listed: Shortlist) -> Reranked:
        each = self.opinions(listed)
        logits, order = each.mean(0).sort(dim=1, descending=True, stable=True)
        ordered = (signs(each, listed) @ self.curve).gather(1, order).cummin(1).values
        confidences = torch.empty_like(logits).scatter_(1, order, ordered.sigmoid())
        return Reranked(each.mean(0), confidences, self.confident_from[kind_of_answer(listed, order[:, 0])])

    def soundness(self, rows: Texts) -> Tensor:
        """The chance that each row of a table has its own definition [rows]."""
        numbers = torch.arange(len(rows))
        slipped = slips.odds(slips.signs(rows, numbers, numbers).to(self.curve.device), self.slip_curve).sigmoid()
        return 1 - slipped * rows.defined.to(slipped) * (len(rows) > 1)

    def opinions(self, listed: Shortlist) -> Tensor:
        """Each member's logits [members, Q, S]."""
        return torch.stack([member(listed) for member in self.members])


def signs(opinions: Tensor, listed: Shortlist) -> Tensor:
    """What the calibration weighs [Q, S, *]: the odds, the lead over the rivals, the members' quarrel, and `SIGNS`."""
    logits = opinions.mean(0)
    share = logits.log_softmax(1)
    lead = share - (1 - share.exp()).clamp(min=1e-3).log()
    columns = [logits, lead, logits.relu(), opinions.std(0, correction=0), torch.ones_like(logits)]
    return torch.cat([torch.stack(columns, 2), listed.features[..., list(map(FEATURES.index, SIGNS))].float()], 2)


def kind_of_answer(listed: Shortlist, first: Tensor) -> Tensor:
    """The place in `ANSWERS` [Q], given the slot of each first parent."""
    features = listed.features[torch.arange(len(first), device=first.device), first] > 0
    in_genus, has_noun, is_genus = (
        features[:, FEATURES.index(f"names in definition: {how}")] for how in ("in genus", "has the noun", "is genus")
    )
    return features[:, FEATURES.index("query is defined")].long() + (in_genus & ~has_noun & ~is_genus)
