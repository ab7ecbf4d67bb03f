"""From the model's tensors to Rankings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from rama_obo.engine import explanations
from rama_obo.engine.evidence.candidates import Candidates
from rama_obo.engine.networks.model import Scores
from rama_obo.engine.text.encoder import Encoder, Text
from rama_obo.engine.text.texts import Wording
from rama_obo.values.ranking import Position, RankedChild, RankedParent

LEAST_CHILD_CONFIDENCE = 0.2


@dataclass(frozen=True)
class Scored:
    """Some queries with their candidates and the verdict on them. Each method gives one answer a query."""

    found: Candidates
    verdict: Scores
    feature: Callable[[str], Tensor]
    id_of: Callable[[int], str]

    def parents(
        self,
        chances: Tensor,
        top: int,
        given: Sequence[Sequence[int]],
        wordings: Sequence[Wording],
        encoder: Encoder,
        texts: Sequence[Text],
    ) -> Iterator[tuple[RankedParent, ...]]:
        """The `top` parents and those `given`. `texts` are the ontology's, by number."""
        evidence = torch.stack(list(map(self.feature, explanations.FEATURES)), 2).cpu().numpy()
        attention = self.verdict.attention.cpu().numpy()
        order = self.verdict.logits.parent.argsort(dim=1, descending=True, stable=True)
        rows = zip(
            *(
                part.tolist()
                for part in (order, self.found.nodes, self.found.real, chances, self.found.siblings[..., 0])
            ),
            strict=True,
        )
        for at, (slots, nodes, real, chance, nearest) in enumerate(rows):
            slots = [slot for slot in slots if slot and real[slot]]
            slots = slots[:top] + [slot for slot in slots[top:] if nodes[slot] in given[at]]
            text = wordings[at].to_encode()[0]
            words = explanations.words_of_tokens(text[1] or text[0], encoder.spans(text))
            yield tuple(
                RankedParent(
                    self.id_of(nodes[slot]),
                    round(chance[slot], 4),
                    explanations.reasons(evidence[at, slot].tolist(), texts[nearest[slot]][0]),
                    explanations.attended_spans(words, attention[at, slot].tolist()),
                )
                for slot in slots
            )

    def children(self) -> list[tuple[RankedChild, ...]]:
        found, chances = self.found, self.verdict.logits.child.sigmoid()
        likely = (chances >= LEAST_CHILD_CONFIDENCE) & found.valid_positions()[..., 1:]
        query, slot, _ = likely.nonzero().T
        columns = (query, found.nodes[query, slot], found.nodes[query, found.above[likely]], chances[likely])
        children: list[list[RankedChild]] = [[] for _ in found.nodes]
        for at, child, parent, chance in zip(*(column.tolist() for column in columns), strict=True):
            children[at].append(RankedChild(self.id_of(child), self.id_of(parent), round(chance, 4)))
        return [tuple(sorted(listed, key=lambda child: -child.confidence)) for listed in children]

    def positions(self, count: int) -> Iterator[tuple[Position, ...]]:
        found, ways = self.found, self.verdict.positions.shape[2]
        scores = self.verdict.positions.masked_fill(~found.valid_positions(), -torch.inf).flatten(1)
        scores, best = scores.topk(min(count, scores.shape[1]))
        nodes, is_leaf = found.nodes.gather(1, best // ways), best % ways == 0
        above = functional.pad(found.of_ancestors(found.nodes), (1, 0)).flatten(1).gather(1, best)
        for row in zip(
            *(column.tolist() for column in (nodes.where(is_leaf, above), nodes, is_leaf, scores)), strict=True
        ):
            yield tuple(
                Position(self.id_of(parent), "" if leaf else self.id_of(child), round(score, 4))
                for parent, child, leaf, score in zip(*row, strict=True)
                if score > -torch.inf
            )
