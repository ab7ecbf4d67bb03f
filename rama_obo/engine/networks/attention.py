"""RAMA's two kinds of attention (Zeng et al., "Completing Taxonomies with Relation-Aware Mutual Attentions")."""

from typing import NamedTuple

import torch
from torch import Tensor, nn


class Span(NamedTuple):
    """Token states of one part of several texts."""

    states: Tensor  # [texts, tokens, width]
    mask: Tensor  # [texts, tokens]

    def take(self, rows: Tensor) -> "Span":
        return Span(self.states.index_select(0, rows), self.mask[rows])


class Mutual(NamedTuple):
    ours: Tensor  # [pairs, width], the query's tokens as weighted by the anchor's
    theirs: Tensor  # [pairs, width]
    maxima: Tensor  # [pairs, MAXIMA]


MAXIMA = 4


def mutual_attention(query: Span, anchor: Span, keys: Tensor, *, with_maxima: bool = True) -> Mutual:
    """Equation 1. `keys` is Q·U, which is worked out once a query, so that the correlations are tanh(keys·Vᵀ)."""
    correlation = torch.tanh(keys @ anchor.states.mT)
    ours, theirs = (span.mask / span.mask.sum(1, keepdim=True) for span in (query, anchor))
    our_weights = _softmax((correlation * theirs[:, None]).sum(2), query.mask)
    their_weights = _softmax((correlation * ours[..., None]).sum(1), anchor.mask)
    maxima = _maxima(correlation, ours, theirs) if with_maxima else ours[:, :0]
    return Mutual(_pool(our_weights, query), _pool(their_weights, anchor), maxima)


def _maxima(correlation: Tensor, ours: Tensor, theirs: Tensor) -> Tensor:
    """Not in the paper, whose means blur an exact match: how well each token's best partner fits [pairs, MAXIMA]."""
    rows = (correlation - 2.0 * (theirs == 0)[:, None]).max(2).values
    columns = (correlation - 2.0 * (ours == 0)[..., None]).max(1).values
    maxima = [
        (rows * ours).sum(1),
        (columns * theirs).sum(1),
        rows[:, :4].mul(ours[:, :4] > 0).mean(1),
        columns.masked_fill(theirs == 0, 1).amin(1),
    ]
    return torch.stack(maxima, 1)


class CodeAttention(nn.Module):
    """Equation 2: learned codes, each attending over a concept's own tokens."""

    def __init__(self, codes: int, width: int) -> None:
        super().__init__()
        self.codes = nn.Parameter(torch.randn(codes, width) / width)

    def forward(self, text: Span) -> Tensor:
        """[texts, codes, width]"""
        return _softmax((text.states @ self.codes.T).mT, text.mask[:, None]) @ text.states


def _softmax(scores: Tensor, mask: Tensor) -> Tensor:
    return scores.masked_fill(~mask, -torch.inf).softmax(-1)


def _pool(weights: Tensor, span: Span) -> Tensor:
    return (weights[..., None].to(span.states) * span.states).sum(1)
