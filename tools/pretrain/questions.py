"""The ways in which a step's terms are asked for."""

import random
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from rama_obo import NewTerm
from rama_obo.engine.text.phrases import head_of
from rama_obo.ontology import ROOT, reachable
from tools.pretrain import rewording
from tools.pretrain.rewording import bare, plain

MOST_ROWS = 700  # of a batch
WRONG_GIVEN = 0.07  # the share of given parents that are a slip


class Question(NamedTuple):
    kind: str
    terms: list[NewTerm]  # as asked for, with the parents that are given
    right: list[tuple[str, ...]]  # their parents; none for a term that is not to be learned from
    most: int  # of the terms that are learned from
    independent: bool = False
    with_references: bool = False


def family_sizes(question):
    sizes = Counter(question.right)
    return [sizes[parents] for parents in question.right]


def questions(step):
    """The first three are what the scorer learns from, and all are for the reranker."""
    chance = random.Random(step.name)
    terms = chance.sample(step.terms[:MOST_ROWS], min(MOST_ROWS, len(step.terms)))

    def ask(kind, rows, most, given=None, **options):
        right = _right_parents(step, rows, options.get("independent", False))
        given = given(rows, right) if given else {}
        asked = [replace(term, parents=given.get(term.id, ())) for term in rows]
        return Question(
            kind, asked, [() if t.id in given else own for t, own in zip(rows, right, strict=True)], most, **options
        )

    def some(count):
        return chance.sample(terms, min(count, len(terms)))

    yield ask("definitions", list(map(plain, terms)), 300)
    yield ask("labels", list(map(bare, terms)), 160)
    yield ask("reworded", _reworded(step, terms, chance), 200, with_references=True)
    yield ask("referenced", list(map(chance.choice([plain, plain, bare]), terms)), 120, with_references=True)
    for form in (plain, chance.choice([bare, plain])):
        yield ask("given", list(map(form, terms)), 90, lambda rows, right: _given(step, rows, right, chance))
    yield ask("alone", _reworded(step, some(30), chance), 30, independent=True)
    for size in (1, 1, 1, 2, 3, 5, 8, 15):
        yield ask("few", _reworded(step, some(size), chance), size)
    if len(defined := [plain(term) for term in some(chance.choice([8, 15, 40])) if term.definition]) > 3:
        yield ask("slipped", rewording.slipped(defined, chance), 40)


def traps(step, nouns):
    """For a young ontology: rows that nothing fits, and rows whose definitions mislead. `nouns` are from elsewhere."""
    chance, ontology = random.Random(step.name), step.before
    terms = [plain(term) for term in step.terms if term.definition]
    names = [term.label for term in ontology.live if 0 < len(term.label.split()) <= 3]
    nouns = sorted(set(nouns).difference(term.label for term in ontology.live))

    def ask(kind, rows, independent=False):
        asked = [replace(term, parents=()) for term in rows]
        return Question(kind, asked, [term.parents for term in rows], len(rows), independent)

    def stranger(term):
        return replace(rewording.stranger(term, chance.choice(names), nouns, chance), parents=(ROOT,))

    yield ask("young", list(map(chance.choice([plain, plain, bare]), step.terms)))
    for size in (1, 1, 2, 3, 5, 6, 10, 10, 20) * (len(terms) > 3 and len(names) > 3):
        rows, share = chance.sample(terms, min(size, len(terms))), chance.choice([0.3, 0.6, 1])
        yield ask("stranger", [stranger(t) if chance.random() < share else t for t in rows], chance.random() < 0.25)
        if size > 1:
            yield ask("slipped", rewording.slipped(rows, chance))


def _right_parents(step, rows, independent):
    """Where a parent is a new term that is not among the rows, its own stand in."""
    absent = {term.id: term.parents for term in step.terms}
    for term in () if independent else rows:
        del absent[term.id]
    above = ({*term.parents, *reachable(term.parents, lambda each: absent.get(each, ()))} for term in rows)
    return [tuple(sorted(own.difference(absent))) for own in above]


def _reworded(step, terms, chance):
    """A mixture: loose and misleading definitions, labels alone, terms with all their columns, and plain ones."""
    ontology = step.before
    labelled = [term for term in ontology.live if 0 < len(term.label.split()) <= 3]
    nouns = [head_of(term.label).rpartition(" ")[2] for term in labelled] + rewording.ROLES * (len(labelled) // 10)

    def misleading(term):
        above = {*term.parents, *reachable(term.parents, ontology.parents)}
        near = [each for up in above for each in ontology.children(up)[:20]]
        names = [ontology.label(each) for each in near if each not in above and ontology.label(each)]
        names = names if names and chance.random() < 0.5 else [each.label for each in labelled if each.id not in above]
        return rewording.misleading(plain(term), names, nouns, chance)

    forms = [lambda term: rewording.loose(plain(term), ontology, chance), misleading, bare, lambda term: term, plain]
    return [chance.choices(forms, [4, 2, 1, 2, 1])[0](term) for term in terms]


def _given(step, rows, right, chance):
    """The right parents for some of the rows, with now and then a slip, which several rows may share."""
    share, slip = chance.choice([0.1, 0.33, 0.33, 0.6]), (chance.choice(step.before.live).id,)
    wrong = WRONG_GIVEN * chance.choice([0, 0, 1, 3])
    return {
        term.id: slip if chance.random() < wrong else parents
        for term, parents in zip(rows, right, strict=True)
        if parents and chance.random() < share
    }
