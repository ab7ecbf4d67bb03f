"""Weak judges cost nothing, and good ones gain."""

import json
from statistics import fmean

import pytest

from benchmarks import judge_stand_ins as stand_ins
from rama_obo import Ontology, RamaWarning
from rama_obo.judge.endpoint import Endpoint
from rama_obo.judge.revision import revise
from rama_obo.judge.trial import QUESTIONS
from rama_obo.judge.trust import Weight
from rama_obo.values.ranking import Judgement, Position, RankedParent, Ranking
from tests.judge.conftest import GENERA, NEW, SPECIES, ZOO, genus_of, zoo_suggester

MANY = [(f"species {n}", f"A new species with number {n}.") for n in range(1000, 1200)]


def figures(model, terms, monkeypatch, draw=0):
    """top1, the share that is confident, and the share of those that is right. No server is needed."""

    def send(_, question):
        label, _ = stand_ins.read_question(question.text)
        is_old = any(term.label == label for term in SPECIES)
        parents = ["tree" if label == "oak" else genus_of(label).id]
        return json.dumps(stand_ins.completion(stand_ins.simulate(model, question, parents, is_old, draw)))

    monkeypatch.setattr(Endpoint, "_send", send)
    result = zoo_suggester(model and f"{model} {draw}").suggest(terms)
    hits = [(entry.candidates[0].parent_id == genus_of(entry.label).id, entry.status) for entry in result]
    confident = [hit for hit, status in hits if status == "confident"]
    return sum(hit for hit, _ in hits) / len(hits), len(confident) / len(hits), sum(confident) / max(1, len(confident))


@pytest.mark.filterwarnings("ignore:the judge")
@pytest.mark.parametrize("model", list(stand_ins.MODELS)[:-2])
def test_a_weak_judge_costs_at_most_a_point_and_keeps_the_promise(model, monkeypatch):
    """On average: a judge that is right by chance can be lucky in its trial."""
    draws = range(5 if "%" in model else 1)
    top1, _, precision = map(fmean, zip(*(figures(model, MANY, monkeypatch, draw) for draw in draws), strict=True))
    assert top1 >= figures(None, MANY, monkeypatch)[0] - 0.01 and precision >= 0.93


@pytest.mark.parametrize("terms", [MANY, [label for label, _ in MANY]], ids=["defined", "labels"])
def test_a_good_judge_gains_ten_points_and_makes_half_confident(terms, monkeypatch):
    top1, share, precision = figures("95% right, and says so", terms, monkeypatch)
    assert top1 >= figures(None, terms, monkeypatch)[0] + 0.1 and share >= 0.5 and precision >= 0.95


def test_a_good_judge_is_heard_where_the_ranker_is_wrong_about_a_whole_family():
    labels = [f"species {n}" for n in range(1000, 2000, 20)]
    result = zoo_suggester(chances={label: {5: 0.7, 6: 0.2, 0: 0.05} for label in labels}).suggest(labels)
    assert {entry.candidates[0].parent_label for entry in result} == {"genus 0"}


@pytest.mark.parametrize("reply", [stand_ins.answer(1), "No JSON."])
def test_a_judge_that_fails_its_trial_is_sent_no_new_term(server, reply):
    server.otherwise = reply
    suggester = zoo_suggester()
    with pytest.warns(RamaWarning) as warned:
        assert suggester.suggest(NEW) == suggester.without_judge().suggest(NEW)
    assert "earns it no trust" in str(warned[-1].message)
    assert len(server.requests) == 1 + QUESTIONS and not {label for label, _ in NEW} & set(server.questions())


def test_a_judge_of_doubtful_standing_is_asked_as_many_again(server):
    server.setenv("RAMA_OBO_JUDGE_REQUESTS", "1")
    server.otherwise = lambda *q: stand_ins.answer(0) if 1 < len(server.requests) < 10 else server.rightly(*q)
    (entry,) = zoo_suggester(chances={"species 1000": {5: 0.5, 0: 0.4}}).suggest(NEW[:1])
    assert len(server.requests) == 1 + 2 * QUESTIONS + 1 and entry.candidates[0].parent_label == "genus 0"


def test_an_ontology_with_nothing_to_hide_earns_no_trust():
    with pytest.warns(RamaWarning, match="placed 0 of 0"):
        (entry,) = zoo_suggester(ontology=Ontology(genus._replace(parents=()) for genus in GENERA)).suggest(NEW[:1])
    assert entry.judgement is None


def test_hidden_terms_are_hard_and_show_only_as_the_question(server):
    suggester = zoo_suggester()
    suggester.suggest(["species 1000", NEW[1]])
    asked = server.questions()
    hidden = [term for term in SPECIES if term.label in asked]
    assert len(hidden) == QUESTIONS and sum("\nDefinition:" in asked[term.label] for term in hidden) == QUESTIONS / 2
    for term, ranking in zip(hidden, suggester.ranker.rank(hidden), strict=True):
        shown = asked[term.label].replace(";", " ;").replace("]", " ]").replace("\n", " \n")
        assert shown.count(f"{term.label} ") == 1 and all(
            p.confidence <= 0.5 for p in ranking.parents if p.id in term.parents
        )


def test_an_edit_of_the_ontology_costs_few_new_questions(server):
    zoo_suggester().suggest(NEW[:1])
    server.requests.clear()
    grown = Ontology([*ZOO.values(), SPECIES[0]._replace(id="ZOO:0005000", label="species 5000")])
    zoo_suggester(ontology=grown).suggest(NEW[:1])
    assert len(server.requests) <= 2


def ranking(confident_from=0.85, **chances):
    parents = tuple(RankedParent(*each) for each in chances.items())
    return Ranking(parents, (), tuple(Position(p.id, "", -n) for n, p in enumerate(parents)), confident_from)


def test_a_revision_by_hand():
    revised = revise(ranking(a=0.6, b=0.2), Judgement("b"), Weight(knew=0.7, erred=0.1))
    assert [parent[:2] for parent in revised.parents] == [("b", 0.74), ("a", 0.195)]
    assert [position.parent_id for position in revised.positions] == ["b", "a"]


def test_a_likely_second_parent_stays_likely():
    revised = revise(ranking(a=0.9, b=0.9), Judgement("b"), Weight(knew=0.9, erred=0.0))
    assert [parent[:2] for parent in revised.parents] == [("b", 0.99), ("a", 0.89)]


def test_a_guess_makes_no_term_confident_that_the_ranker_never_would():
    never = ranking(1.0, a=0.95)
    assert [revise(never, Judgement("a"), Weight(knew, 0)).confident_from for knew in (0.2, 0.8)] == [1.0, 0.9]
