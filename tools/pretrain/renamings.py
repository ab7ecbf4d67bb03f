"""Questions about duplicates, from ../shared/growth/train: terms under their old labels, and terms that were new."""

import csv
import random
from collections import defaultdict
from typing import NamedTuple

from benchmarks.common import GROWTH
from rama_obo import NewTerm, Ontology, load_ontology
from rama_obo.engine.text.phrases import words
from rama_obo.placement.duplicates import same_name
from tools.pretrain.steps import is_banned, is_own, without

MOST_RENAMED, MOST_NEW, MOST_SYNONYMS = 100, 300, 100  # of one version, so that a mass edit does not decide the figures


class Question(NamedTuple):
    kind: str  # "renamed", "synonym", "new" or "hidden"
    term: NewTerm
    answer: str = ""  # the ID of the term that it is


class Quiz(NamedTuple):
    ontology_name: str
    ontology: Ontology
    questions: list[Question]


def quizzes(banned):
    """One for each version of each ontology. No question is about a `banned` name."""
    files = defaultdict(list)
    with (GROWTH / "manifest.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if row["use"] == "train":
                files[row["name"], row["id_prefix"]].append(GROWTH / row["file"])
    for (name, prefix), paths in files.items():
        versions, chance = list(map(load_ontology, paths)), random.Random(name)
        own = [[t for t in each.live if is_own(t, prefix) and not is_banned(t, banned)] for each in versions]
        for number, version in enumerate(versions if len(versions) > 1 else ()):
            later = own[number + 1] if own[number + 1 :] else []
            new = [Question("new", NewTerm(t.label, t.definition)) for t in later if t.id not in version]
            renamed = _other_names(_renamed(versions[number - 1], own[number]) if number else [], version, banned)
            synonyms = [Question("synonym", NewTerm(s), t.id) for t in own[number] for s in t.exact_synonyms]
            synonyms = _some(_other_names(synonyms, version, banned), MOST_SYNONYMS, chance)
            asked = [*_some(new, MOST_NEW, chance), *_some(renamed, MOST_RENAMED, chance), *synonyms]
            if asked:
                yield Quiz(name, _without_names(version, [*renamed, *synonyms]), asked)
        hidden = _some(own[-1], min(MOST_NEW, len(own[-1]) // 10), chance)
        rest = without(versions[-1], {term.id for term in hidden})
        yield Quiz(name, rest, [Question("hidden", NewTerm(t.label, t.definition)) for t in hidden])


def _renamed(before, terms):
    old = (before[term.id] for term in terms if term.id in before)
    return [Question("renamed", NewTerm(t.label, t.definition), t.id) for t in old if t.label and not t.obsolete]


def _other_names(questions, ontology, banned):
    """Those that ask for no live term's label."""
    labels = {_key(term.label) for term in ontology.live}
    return [each for each in questions if _key(each.term.label) not in labels and not is_banned(each.term, banned)]


def _without_names(ontology, questions):
    """A name that is asked for is no longer a synonym of its term, nor is any with the same words."""
    asked = {(each.answer, frozenset(words(each.term.label))) for each in questions}
    return ontology.with_terms(
        term._replace(synonyms=tuple(s for s in term.synonyms if (term.id, frozenset(words(s))) not in asked))
        for term in ontology.values()
    )


def _some(questions, most, chance):
    return chance.sample(questions, min(most, len(questions)))


def _key(name):
    return same_name(name.replace("_", " "))
