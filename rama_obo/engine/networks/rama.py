"""The RAMA network: how well a query fits a position between a parent and a child."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from rama_obo.engine.devices import mixed_precision
from rama_obo.engine.networks.attention import MAXIMA, CodeAttention, Mutual, Span, mutual_attention
from rama_obo.engine.settings import Settings
from rama_obo.engine.text.encoder import DEFINITION, LABEL, PADDING

Reader = Callable[[Tensor], tuple[Tensor, Tensor]]  # text numbers [n] -> states [n, tokens, *] and parts [n, tokens]


class Positions(NamedTuple):
    """Text numbers for M positions. The pseudo root, the pseudo leaf and a missing sibling are the empty text."""

    query: Tensor  # [M]
    parent: Tensor  # [M]
    child: Tensor  # [M]
    siblings: Tensor  # [M, 2]


class Concepts(NamedTuple):
    parts: dict[str, Span]  # "t" for the label and "d" for the definition
    codes: Tensor  # [texts, codes, width]
    asked: Tensor  # the texts that are queries, ascending


class Rama(nn.Module):
    order: Tensor

    def __init__(self, settings: Settings, state_width: int, evidence_width: int = 0) -> None:
        super().__init__()
        self.settings, width = settings, settings.width
        self.narrow = nn.Sequential(nn.Linear(state_width, width, bias=False), nn.LayerNorm(width))
        nn.init.orthogonal_(next(self.narrow.parameters()))
        self.code_attention = CodeAttention(settings.codes, width)
        # Starting from the identity, a correlation is at first the similarity of two tokens.
        names = sorted({self._matrix_of(interaction)[0] for interaction in settings.interactions})
        self.matrices = nn.ParameterDict({name: nn.Parameter(torch.eye(width) / width) for name in names})

        self.cls = nn.Parameter(torch.randn(width) / 50)
        layer = nn.TransformerEncoderLayer(width, settings.heads, 2 * width, settings.dropout, batch_first=True)
        self.parent_child = nn.TransformerEncoder(layer, 2, enable_nested_tensor=False)
        self.register_buffer("order", _sinusoids(1 + 2 * settings.codes + 8, width), persistent=False)
        self.sibling = _mlp((3 + 2 * len(self._of("s"))) * width, width, width)

        maxima = MAXIMA * (len(settings.interactions) + len(self._of("s"))) if settings.evidence else 0
        self.score = _mlp(4 * width + maxima + evidence_width, 2 * width, 1)
        if settings.evidence:  # it corrects the verdict of the evidence, and so starts silent
            for parameter in self.score[-1].parameters():
                nn.init.zeros_(parameter)

    def forward(self, read: Reader, positions: Positions, evidence: Tensor | None = None) -> Tensor:
        """The fit of each position [M]."""
        texts, numbers = torch.cat([torch.stack(positions[:3]), positions.siblings.T]).unique(return_inverse=True)
        query, parent, child, *siblings = numbers
        concepts = self._concepts(*read(texts), query.unique())
        as_child, parent_maxima = self._relate(concepts, "p", query, parent)
        as_parent, child_maxima = self._relate(concepts, "c", query, child)
        as_sibling, sibling_maxima = self._relate(concepts, "s", query.repeat(2), torch.cat(siblings))
        inputs = [as_child, as_parent, *as_sibling.chunk(2)]
        if evidence is not None:
            inputs += [parent_maxima, child_maxima, *sibling_maxima.chunk(2), evidence]
        with mixed_precision(self.cls.device, wanted=False):  # scores need more digits than bfloat16 has
            return self.score(torch.cat(inputs, 1).to(self.cls))[:, 0]

    def _concepts(self, states: Tensor, parts: Tensor, asked: Tensor) -> Concepts:
        """Where a text has no definition its label stands in, and where it has no label, its special tokens."""
        parts = parts.to(self.cls.device)
        projected = self.narrow[0](states.to(self.cls))
        whole = Span(self.narrow[1](projected).to(projected), parts != PADDING)  # in the precision of the products
        label = _unless_empty(parts == LABEL, whole.mask)
        definition = _unless_empty(parts == DEFINITION, label)
        spans = {
            "t": _cut(whole.states, label, self.settings.label_tokens),
            "d": _cut(whole.states, definition, self.settings.definition_tokens),
        }
        return Concepts(spans, self.code_attention(whole), asked)

    def _relate(self, concepts: Concepts, role: str, query: Tensor, anchor: Tensor) -> tuple[Tensor, Tensor]:
        """For pairs [M]: the relation [M, width] and the maxima. Each distinct pair is done once."""
        pairs, inverse = (query * len(concepts.codes) + anchor).unique(return_inverse=True)
        query, anchor = pairs // len(concepts.codes), pairs % len(concepts.codes)
        mutual = {name: self._attend(concepts, name, query, anchor) for name in self._of(role)}
        aware = [vector for found in mutual.values() for vector in (found.ours, found.theirs)]
        ours, theirs = concepts.codes.index_select(0, query), concepts.codes.index_select(0, anchor)
        if role == "s":
            relation = self.sibling(torch.cat([ours[:, 0], theirs[:, 0], *aware, (theirs - ours)[:, 0].abs()], 1))
        else:
            upper, lower = (theirs, ours) if role == "p" else (ours, theirs)
            sequence = torch.cat([self.cls.expand(len(pairs), 1, -1), upper, lower, *(r[:, None] for r in aware)], 1)
            relation = self.parent_child(sequence + self.order[: sequence.shape[1]])[:, 0]
        maxima = torch.cat([relation[:, :0], *(found.maxima for found in mutual.values())], 1)
        return relation.index_select(0, inverse), maxima.index_select(0, inverse)

    def _attend(self, concepts: Concepts, interaction: str, query: Tensor, anchor: Tensor) -> Mutual:
        name, transposed = self._matrix_of(interaction)
        matrix = self.matrices[name].T if transposed else self.matrices[name]
        ours, theirs = concepts.parts[interaction[1]], concepts.parts[interaction[4]]
        keys = (ours.states.index_select(0, concepts.asked) @ matrix).index_select(
            0, torch.searchsorted(concepts.asked, query)
        )
        return mutual_attention(ours.take(query), theirs.take(anchor), keys, with_maxima=self.settings.evidence)

    def _of(self, role: str) -> list[str]:
        return [name for name in self.settings.interactions if name[3] == role]

    def _matrix_of(self, interaction: str) -> tuple[str, bool]:
        """With Unification, a query meets its child as that child would meet it: by the parent matrix, transposed."""
        if self.settings.unification and interaction[3] == "c":
            return f"q{interaction[4]}-p{interaction[1]}", True
        return interaction, False


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


def _sinusoids(length: int, width: int) -> Tensor:
    angles = torch.arange(length)[:, None] * 10_000 ** (-torch.arange(0, width, 2) / width)
    return torch.stack([angles.sin(), angles.cos()], -1).flatten(1)


def _unless_empty(mask: Tensor, otherwise: Tensor) -> Tensor:
    return mask.where(mask.any(1, keepdim=True), otherwise)


def _cut(states: Tensor, mask: Tensor, limit: int) -> Span:
    """The run of tokens that `mask` marks, moved to the front."""
    lengths = mask.sum(1, keepdim=True)
    places = torch.arange(min(limit, int(lengths.max())), device=mask.device)
    tokens = (mask.byte().argmax(1, keepdim=True) + places).clamp(max=mask.shape[1] - 1)
    tokens = tokens + torch.arange(len(mask), device=mask.device)[:, None] * mask.shape[1]
    return Span(states.flatten(0, 1).index_select(0, tokens.flatten()).unflatten(0, tokens.shape), places < lengths)
