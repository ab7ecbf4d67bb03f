"""From the scores' tensors to Rankings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch.nn import functional

from rama_obo.engine import explanations
from rama_obo.engine.evidence.query_batch import QueryBatch
from rama_obo.engine.index.graph import NOBODY
from rama_obo.engine.scoring import Scored
from rama_obo.ontology import Term
from rama_obo.values.new_term import NewTerm
from rama_obo.values.ranking import Position, RankedChild, RankedParent, Ranking

MOST_CHILDREN = 10  # that are offered under one parent
LEAST_CHILD_CONFIDENCE = 0.001  # most terms are leaves, so even the right children of a grouping term get little
Nodes = Sequence[Term | NewTerm]  # by number


class Wanted(NamedTuple):
    top: int
    positions: int
    everything: bool


def rankings(
    scored: Scored, given: Sequence[Sequence[int]], terms: Nodes, batch: QueryBatch, wanted: Wanted
) -> Iterator[Ranking]:
    parents = list(_parents(scored, wanted.top, given, terms, batch))
    children, positions = _children(scored, parents, terms, batch), _positions(scored, wanted.positions, terms)
    return map(Ranking, parents, children, positions, (round(each, 4) for each in scored.confident_from.tolist()))


def _parents(
    scored: Scored, top: int, given: Sequence[Sequence[int]], terms: Nodes, batch: QueryBatch
) -> Iterator[tuple[RankedParent, ...]]:
    """The `top` parents and those `given`."""
    found, evidence = scored.found, scored.evidence.cpu().numpy()
    order = scored.scores.logits.parent.argsort(dim=1, descending=True, stable=True)
    columns = scored.rows, order, found.nodes, found.real, scored.confidences, found.nearest_child
    influences = [part.tolist() for part in scored.influence or ()]
    for at, (row, slots, nodes, real, confidences, nearest) in enumerate(
        zip(*(c.tolist() for c in columns), strict=True)
    ):
        slots = [slot for slot in slots if slot and real[slot]]
        influence = dict(zip(*(part[at] for part in influences), strict=True))
        yield tuple(
            RankedParent(
                terms[nodes[slot]].id,
                round(confidences[slot], 4),
                explanations.reasons(evidence[at, slot].tolist(), terms[nearest[slot]].label),
                explanations.shaded(batch.queries.texts.wordings[row], influence[slot]) if slot in influence else (),
            )
            for slot in slots[:top] + [slot for slot in slots[top:] if nodes[slot] in given[at]]
        )


def _children(
    scored: Scored, parents: Sequence[Sequence[RankedParent]], terms: Nodes, batch: QueryBatch
) -> Iterator[tuple[RankedChild, ...]]:
    """The likeliest under each of the listed `parents`.

    A parent that is a row has no children yet. It gets those of the existing parents, as far as these are likely.
    """
    found, known = scored.found, batch.catalog.numbers
    chances = scored.scores.logits.child.sigmoid() * found.valid_positions()[..., 1:]
    shares = scored.confidences * (found.nodes < len(batch.graph))
    anywhere = (chances * found.of_ancestors(shares / shares.amax(1, True).clamp(min=1e-9))).amax(2, keepdim=True)
    chances, above = (
        torch.cat([chances, anywhere], 2),
        functional.pad(found.of_ancestors(found.nodes), (0, 1), value=NOBODY),
    )
    likely = chances >= LEAST_CHILD_CONFIDENCE
    query, slot, _ = likely.nonzero().T
    columns = (chances[likely], query, found.nodes[query, slot], above[likely])
    children: list[dict[str, list[RankedChild]]] = [{parent.id: [] for parent in own} for own in parents]
    rows = [[parent.id for parent in own if parent.id not in known] for own in parents]
    for chance, at, child, parent in sorted(zip(*(column.tolist() for column in columns), strict=True), reverse=True):
        for parent_id in rows[at] if parent == NOBODY else [terms[parent].id]:
            if (own := children[at].get(parent_id)) is not None and len(own) < MOST_CHILDREN:
                own.append(RankedChild(terms[child].id, parent_id, round(chance, 4)))
    for own in children:
        yield tuple(sorted((child for each in own.values() for child in each), key=lambda child: -child.confidence))


def _positions(scored: Scored, count: int, terms: Nodes) -> Iterator[tuple[Position, ...]]:
    found, ways = scored.found, scored.scores.positions.shape[2]
    scores = scored.scores.positions.masked_fill(~found.valid_positions(), -torch.inf).flatten(1)
    scores, best = scores.topk(min(count, scores.shape[1]))
    nodes, is_leaf = found.nodes.gather(1, best // ways), best % ways == 0
    above = functional.pad(found.of_ancestors(found.nodes), (1, 0)).flatten(1).gather(1, best)
    for row in zip(*(column.tolist() for column in (nodes.where(is_leaf, above), nodes, is_leaf, scores)), strict=True):
        yield tuple(
            Position(terms[parent].id, "" if leaf else terms[child].id, round(score, 4))
            for parent, child, leaf, score in zip(*row, strict=True)
            if score > -torch.inf
        )
