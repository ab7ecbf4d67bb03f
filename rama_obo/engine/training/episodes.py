"""Self-supervision: hide terms of the ontology, so that they can be placed again."""

import random
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from typing import NamedTuple

from torch import Tensor

from rama_obo.engine.devices import products
from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.index.graph import Graph
from rama_obo.engine.text.wording import Wording
from rama_obo.values.ranking import HIDDEN_SHARE

MAX_HIDDEN = 1000
MAX_FAMILY = 40
SUBFAMILY = 8
WITH_COLUMNS = 0.3  # the share of requests with synonyms, and that with relationships


class Episode(NamedTuple):
    graph: Graph
    queries: list[int]  # hidden terms
    wordings: list[Wording]  # as each is asked for
    independent: bool
    parents: list[list[int]]  # the right ones; query i, as a row of the batch, has the number len(graph) + i
    children: list[list[int]]


# Whether terms are placed independently, and the share of them that comes without a definition.
SCHEDULE = (
    (True, 0),
    (False, 0),
    (False, 1),
    (True, 0),
    (False, 0),
    (False, 1),
    (True, 0),
    (True, 1),
    (False, 0),
    (False, 0.5),
)


def episode_size(catalog: Catalog) -> int:
    return min(MAX_HIDDEN, max(2, round(len(catalog) * HIDDEN_SHARE)))


def episodes(catalog: Catalog, vectors: Tensor, seed: int, *, growth: bool) -> Iterator[Episode]:
    """Without end: scattered terms placed alone, as in the papers, and with `growth`, batches like real ones too."""
    chance = random.Random(seed)
    terms = [node for node, term in enumerate(catalog.terms) if term.label]
    size = min(episode_size(catalog), len(terms))
    scattered = _folds(terms, size, chance)
    recent = sorted(
        (node for node in terms if catalog.terms[node].created), key=lambda node: catalog.terms[node].created
    )
    recent = recent[-3 * size :] if len(recent) >= size else []
    batches = cycle(
        [
            partial(_growth, catalog, terms, recent, size, vectors, chance),
            partial(_history, catalog, terms, size, chance),
        ]
    )
    for independent, bare in cycle(SCHEDULE if growth else SCHEDULE[:1]):
        hidden = next(scattered) if independent else next(batches)()
        asked = [_as_requested(catalog.wordings[node], bare, chance) for node in hidden]
        yield episode(catalog, hidden, asked, independent)


def _as_requested(wording: Wording, bare: float, chance: random.Random) -> Wording:
    """Most requests name no synonyms or relationships, and a share `bare` of these give no definition."""
    if chance.random() < bare:
        return wording.bare()
    if chance.random() >= WITH_COLUMNS:
        wording = wording._replace(targets=(), namespace="")
    return wording if chance.random() < WITH_COLUMNS else wording._replace(names=wording.names[:1])


def episode(catalog: Catalog, hidden: list[int], wordings: list[Wording], independent: bool) -> Episode:
    graph = Graph(catalog.parents, hidden)
    if independent:
        parents = [graph.visible_parents(node) for node in hidden]
        children = [graph.nearest_visible(node, catalog.children) for node in hidden]
    else:
        rows = {node: len(graph) + row for row, node in enumerate(hidden)}
        parents = [[rows.get(parent, parent) for parent in catalog.parents[node]] for node in hidden]
        children = [[child for child in catalog.children[node] if child not in graph.hidden] for node in hidden]
    return Episode(graph, hidden, wordings, independent, parents, children)


def _folds(terms: list[int], size: int, chance: random.Random) -> Iterator[list[int]]:
    """Every term once, then again in another order."""
    while True:
        order = chance.sample(terms, len(terms))
        yield from (order[start : start + size] for start in range(0, len(order) - size + 1, size))


def _growth(
    catalog: Catalog, terms: list[int], recent: list[int], size: int, vectors: Tensor, chance: random.Random
) -> list[int]:
    """Ontologies grow by single terms, families, layers and topics. Recent terms lead, where the file dates them."""
    hidden: dict[int, None] = {}
    most = min(MAX_FAMILY, size // 2)
    for _ in range(size * 4):
        node = chance.choice(chance.choices([recent, catalog.own, terms], [3, 5, 2])[0] or terms)
        parent, kind = chance.choice(catalog.parents[node]), chance.random()
        if kind < 0.05:  # a topic, which leaves nothing like it behind
            alike = products(vectors, vectors[node, None])[:, 0].topk(chance.randint(1, most + 1)).indices.tolist()
            new = [other for other in alike if len(_family(catalog, other)) <= 3]
        elif kind < 0.12:  # the first children of a term, or a run of further ones
            new = [child for child in catalog.children[parent][:2000] if not catalog.children[child]]
            new = chance.sample(new, min(len(new), most // 2))
        elif kind < 0.17:  # a new term over some new children and some old
            new = [parent, *(child for child in catalog.children[parent][:most] if chance.random() < 0.6)]
        elif kind < 0.23:
            new = _layer(catalog, parent, chance)[:most]
        else:
            new = _family(catalog, parent if kind < 0.31 else node)
            new = new if len(new) <= most else []
        hidden |= dict.fromkeys(member for member in new if catalog.terms[member].label)
        if len(hidden) >= size:
            break
    return list(hidden) or terms[:1]


def _layer(catalog: Catalog, head: int, chance: random.Random) -> list[int]:
    """A family that gains subfamilies: `head` and some of its siblings with children, each with a few of those."""
    siblings = [node for parent in catalog.parents[head][:1] for node in catalog.children[parent][:500]]
    others = [node for node in siblings if catalog.children[node] and node != head]
    layer = []
    for node in (head, *chance.sample(others, min(len(others), SUBFAMILY))):
        leaves = [child for child in catalog.children[node][:200] if not catalog.children[child]]
        layer += [node, *chance.sample(leaves, min(SUBFAMILY, round(len(leaves) * chance.random())))]
    return layer


def _history(catalog: Catalog, terms: list[int], size: int, chance: random.Random) -> list[int]:
    """Terms with consecutive IDs were mostly added together, so such runs are real batches. High IDs lead."""
    own = catalog.own or terms
    hidden: dict[int, None] = {}
    for _ in range(size):
        start = int(len(own) * chance.random() ** 0.5)
        for node in own[start : start + chance.randint(1, size // 4 + 1)]:
            if len(family := _family(catalog, node)) <= MAX_FAMILY:
                new = [node] if chance.random() < 0.3 else family
                hidden |= dict.fromkeys(member for member in new if catalog.terms[member].label)
            if len(hidden) >= size:
                return list(hidden)
    return list(hidden) or terms[:1]


def _family(catalog: Catalog, node: int) -> list[int]:
    """A term and its descendants, listed no further than is needed to see that they are too many."""
    family = [node]
    for member in family:
        if len(family) <= MAX_FAMILY:
            family.extend(child for child in catalog.children[member][: MAX_FAMILY + 1] if child not in family)
    return family
