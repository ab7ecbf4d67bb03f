import os
import random
import threading

import pytest

import rama_obo
from benchmarks import judge_stand_ins as stand_ins
from rama_obo import Ontology, Term
from rama_obo.values.ranking import Position, RankedParent, Ranking

GENERA = [Term(f"ZOO:{n:07}", f"genus {n}", f"The genus with number {n}.", parents=("ZOO:0000099",)) for n in range(20)]
SPECIES = [
    Term(f"ZOO:{1000 + n:07}", f"species {n}", f"The species with number {n}.", parents=(GENERA[n % 20].id,))
    for n in range(300)
]
ZOO = Ontology([Term("ZOO:0000099", "animal"), *GENERA, *SPECIES])
NEW = [(f"species {n}", f"A new species with number {n}.") for n in range(1000, 1006)]


def genus_of(label):
    return GENERA[int(label.partition(" ")[2] or 0) % 20]


class ZooRanker:
    """Calibrated: a species' own genus has each place with the chance that is stated for that place."""

    rough = False

    def __init__(self, chances=None):
        self.chances = chances or {}  # {label: {genus's number: chance}}

    def rank(self, terms, *, independent=False, top=10, positions=0):
        return [self._rank(term, top, positions) for term in terms]

    def _rank(self, term, top, positions):
        luck = random.Random(term.label)
        first = luck.choice([0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.93, 0.98])
        chances = [first, *((1 - first) / 2**place for place in range(1, 20))]
        genera = luck.sample([genus for genus in GENERA if genus != genus_of(term.label)], 19)
        genera.insert(luck.choices(range(20), chances)[0], genus_of(term.label))
        ranked = [RankedParent(genus.id, round(chance, 4)) for genus, chance in zip(genera, chances, strict=True)]
        if term.label in self.chances:
            ranked = [RankedParent(GENERA[number].id, chance) for number, chance in self.chances[term.label].items()]
        parents = ranked[:top] + [each for each in ranked[top:] if each.id in term.parents]
        leaves = [Position(parent.id, "", -place) for place, parent in enumerate(parents[:positions])]
        return Ranking(tuple(parents), (), tuple(leaves), 0.9 if term.definition else 1.0)


def zoo_suggester(judge="sage", chances=None, ontology=ZOO):
    suggester = rama_obo.Suggester(ontology, judge=judge)
    suggester.ranker = ZooRanker(chances)
    return suggester


class Server:
    """Knows every species' genus. `replies` has what it says instead, by label: a reply, or a function to make one."""

    def __init__(self):
        self.requests, self.keys, self.replies, self.otherwise = [], set(), {}, self.rightly
        self.released = threading.Event()

    def __call__(self, request, headers):
        self.requests.append(request)
        self.keys.add(headers["Authorization"])
        label, candidates = stand_ins.read_question(stand_ins.question_in(request))
        reply = self.replies.get(label, self.otherwise)
        return reply(label, candidates) if callable(reply) else reply

    @staticmethod
    def rightly(label, candidates, **more):
        right = "tree" if label == "oak" else genus_of(label).label
        return stand_ins.answer(candidates.index(right) + 1 if right in candidates else 0, **more)

    def hanging(self, *_):
        self.released.wait(30)
        return ""

    def questions(self):
        return {stand_ins.read_question(text)[0]: text for text in map(stand_ins.question_in, self.requests)}


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    """Every test has a server of its own on loopback and an empty cache, so none can reach a hosted model."""
    monkeypatch.setenv("RAMA_OBO_CACHE", os.fspath(tmp_path / "cache"))
    with stand_ins.serving(server := Server()), pytest.MonkeyPatch.context() as patch:
        server.setenv = patch.setenv
        yield server
        server.released.set()


@pytest.fixture
def zoo_engine(monkeypatch):
    """For the commands, which load their own ranker."""
    ranker = ZooRanker()
    for module in ("rama_obo.engine", "rama_obo.checker.models"):
        monkeypatch.setattr(f"{module}.load_ranker", lambda *_, **__: ranker)
    return ranker
