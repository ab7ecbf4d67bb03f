"""Training pairs from an ontology: what it entails is is-a, and near misses that it does not entail are not."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rama_obo.errors import RamaError
from rama_obo.ontology import Ontology
from rama_obo.verifier.pairs import Examples, Pair, normal

MOST_EXAMPLES = 30_000
MOST_CHILDREN = 30  # of one parent


def label_of(name: str, ontology: Ontology) -> str:
    """The text to judge: a term's label for its ID, else the name itself."""
    return normal(ontology.label(ontology.to_id(name)) or name)


def pairs_of(ontology: Ontology, asked: Sequence[Pair]) -> Examples:
    """Examples that start with the parents asked about. An asked pair that is entailed is one too."""
    ids = defaultdict(list)
    for term in ontology.live:
        ids[normal(term.label)].append(term.id)
    examples = examples_around(ontology, [i for pair in asked for i in ids.get(pair.parent, ())], MOST_EXAMPLES)
    if len(set(examples.values())) < 2:
        raise RamaError(f"{ontology.source.path or 'the ontology'}: has no is_a between labelled terms to learn from")
    for pair in asked:
        if any(not ontology.ancestors(i).isdisjoint(ids.get(pair.parent, ())) for i in ids.get(pair.child, ())):
            examples[pair] = True
    return examples


def examples_around(ontology: Ontology, parents: Iterable[str], fewest: int) -> dict[Pair, bool]:
    """Examples about these parents, then about random others until there are enough. Where labels repeat, is-a wins."""
    wanted = dict.fromkeys(parents)
    others = [term.id for term in ontology.live if ontology.children(term.id) and term.id not in wanted]
    random.Random(0).shuffle(others)
    examples: dict[Pair, bool] = {}
    for parent in [*wanted, *others]:
        if len(examples) >= (MOST_EXAMPLES if parent in wanted else fewest):
            break
        for child_id, parent_id, is_a in _sample(ontology, parent):
            pair = Pair(normal(ontology.label(child_id)), normal(ontology.label(parent_id)))
            if all(pair) and pair.child != pair.parent:
                examples[pair] = is_a or examples.get(pair, False)
    return examples


def _sample(ontology: Ontology, parent: str) -> Iterator[tuple[str, str, bool]]:
    """For each of some children: it and a descendant, against a cousin, a stranger, and its reverse or its sibling."""
    chance = random.Random(parent)
    children, below = ontology.children(parent), ontology.descendants(parent)
    for number, child in enumerate(chance.sample(children, min(len(children), MOST_CHILDREN))):
        yield child, parent, True
        yield _walk_down(ontology, child, chance), parent, True
        grandparent = chance.choice(ontology.parents(parent) or [parent])
        for outsider in (_walk_down(ontology, grandparent, chance), chance.choice(ontology.live).id):
            if outsider not in below:
                yield outsider, parent, False
        if parent in below:  # a cycle, in which anything may be above anything
            continue
        if number % 2 == 0:
            yield parent, child, False
        elif ontology.parents(child) == (parent,):
            yield child, chance.choice(children), False


def _walk_down(ontology: Ontology, term_id: str, chance: random.Random) -> str:
    """A term one to three steps below, where there is one."""
    for _ in range(chance.randint(1, 3)):
        term_id = chance.choice(ontology.children(term_id) or [term_id])
    return term_id
