"""Questions whose answers are known: terms of the ontology, hidden and placed again."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rama_obo.judge.questions import Question, Questions, lot
from rama_obo.ontology import Ontology, Term
from rama_obo.values.new_term import NewTerm
from rama_obo.values.ranking import HIDDEN_SHARE, Ranking

HIDDEN = 150  # terms that are ranked, of which the hardest are asked
LARGEST_FAMILY = 5


class HiddenTerm(NamedTuple):
    id: str
    question: Question
    right: frozenset[int]  # the numbers of its parents


def hidden_terms(
    ontology: Ontology, rank: Callable[[Sequence[NewTerm]], Sequence[Ranking]], defined: bool
) -> list[HiddenTerm]:
    """The hardest first, and siblings last, since they show the same thing again.

    An old term is easier than a new one, and to agree with a ranker that is right shows no knowledge. So terms count as
    hard by how little chance the ranker gives their parents.
    """
    found = []
    for batch in _batches(ontology):
        terms = [NewTerm(t.label, t.definition if defined else "", t.id) for t in batch]
        questions = Questions(ontology, terms, rank(terms))
        for term in terms:
            question, parents = questions.about(term), ontology.parents(term.id)
            right = {n: each.confidence for n, each in enumerate(question.candidates, 1) if each.id in parents}
            if right and len(right) < len(question.candidates) and (term.definition or not defined):
                found.append((max(right.values()), parents, HiddenTerm(term.id, question, frozenset(right))))
    firsts: dict[tuple[str, ...], HiddenTerm] = {}
    siblings = []
    for _, parents, each in sorted(found, key=lambda each: each[0]):
        if firsts.setdefault(parents, each) is not each:
            siblings.append(each)
    return [*firsts.values(), *siblings]


def _batches(ontology: Ontology) -> Iterator[list[Term]]:
    size, batch = max(1, int(HIDDEN_SHARE * len(ontology.live))), list[Term]()
    for family in _families(ontology):
        if batch and len(batch) + len(family) > size:
            yield batch
            batch = []
        batch += family
    yield from filter(None, [batch])


def _families(ontology: Ontology) -> Iterator[list[Term]]:
    """Terms with all that is below them, as new terms come. They are drawn by lot, so an edit changes few of them."""
    own = (term.id for term in ontology.live if term.parents and not ontology.is_imported(term.id))
    taken: set[str] = set()
    for head in sorted(own, key=lot):
        family = [head]
        for member in islice(family, LARGEST_FAMILY):
            family += [child for child in ontology.children(member) if child not in family][:LARGEST_FAMILY]
        if len(family) <= LARGEST_FAMILY and taken.isdisjoint(family) and all(map(ontology.label, family)):
            taken.update(family)
            yield [ontology[member] for member in family]
        if len(taken) >= HIDDEN:
            return
