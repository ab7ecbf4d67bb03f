"""The findings that take the models, trained for real on the example ontology."""

import math
from pathlib import Path

import pytest

from rama_obo.checker import check, doubts, models
from rama_obo.checker.change import Change
from rama_obo.ontology import Ontology, Term
from rama_obo.readers import load_ontology
from rama_obo.values.ranking import RankedParent, Ranking

pytestmark = pytest.mark.filterwarnings("ignore:the ontology is too small")
KITCHEN = load_ontology(Path(__file__).parents[2] / "examples/kitchen.obo")
ID = {term.label: term.id for term in KITCHEN.live}


def new(label, definition, *parents):
    return Term(f"KITCHEN:{label}", label, definition, parents=tuple(ID.get(p, f"KITCHEN:{p}") for p in parents))


def changed(*terms):
    return Ontology([*KITCHEN.values(), *terms])


def summary(findings):
    return {f.label: (f.kind, f.severity, f.suggestions[0].parent_label) for f in findings}


def test_wrong_and_missing_parents_get_better_ones_and_right_ones_pass():
    head = changed(
        new("roti", "A flatbread of wholemeal flour, cooked on a griddle.", "knife"),
        new("gorgonzola", "A blue cheese made from cow's milk."),
        new("lavash", "A flatbread that is thin and soft.", "flatbread"),
        new("matzo", "A flatbread that is crisp and unleavened.", "food"),
        new("pasta", "A food made from a dough that is shaped and boiled.", "food"),
        new("fusilli", "A pasta that is twisted into spirals.", "pasta"),
    )
    assert summary(check(head, KITCHEN)) == {
        "roti": ("doubtful-parent", "warning", "flatbread"),
        "gorgonzola": ("no-parent", "error", "blue cheese"),
    }


def test_a_term_in_other_words_is_a_warning_unless_it_stands_under_that_term():
    (finding,) = check(changed(new("fry pan", "", "cooking vessel")), KITCHEN)
    assert (finding.kind, finding.severity, finding.other_id) == ("duplicate", "warning", ID["frying pan"])
    assert check(changed(new("fry pan", "", "frying pan")), KITCHEN) == []
    (finding,) = check(changed(new("knife of paring", "", "knife")), KITCHEN, use_model=False)
    assert finding.message.endswith(f"seems to mean the same as {ID['paring knife']} (paring knife)")


def test_a_right_parent_does_not_shield_a_wrong_second_one():
    (finding,) = check(changed(new("spelt bread", "A bread made from spelt flour.", "bread", "knife")), KITCHEN)
    assert (finding.kind, finding.parent_id) == ("doubtful-parent", ID["knife"])


def test_a_moved_term_is_judged_by_models_that_saw_only_the_base(monkeypatch):
    taught, load_ranker = [], models.load_ranker
    monkeypatch.setattr(
        models, "load_ranker", lambda ontology, **kw: taught.append(ontology) or load_ranker(ontology, **kw)
    )
    head = changed(KITCHEN[ID["naan"]]._replace(parents=(ID["knife"],)))
    assert summary(check(head, KITCHEN)) == {"naan": ("doubtful-parent", "warning", "flatbread")}
    assert len(taught) == 1 and taught[0] is KITCHEN


def test_no_suggestion_is_obsolete_or_makes_a_cycle():
    head = changed(
        KITCHEN[ID["bread"]]._replace(parents=()),
        KITCHEN[ID["baked good"]]._replace(obsolete=True),
    )
    (finding,) = (f for f in check(head, KITCHEN) if f.kind == "no-parent")
    suggested = {each.parent_id for each in finding.suggestions}
    assert suggested and not suggested & {ID["baked good"], ID["bread"], *head.descendants(ID["bread"])}


def test_an_audit_lists_the_most_doubtful_edge_first():
    findings = check(changed(KITCHEN[ID["naan"]]._replace(parents=(ID["knife"],))), most_doubts=1)
    assert summary(findings) == {"naan": ("doubtful-parent", "warning", "flatbread")}


def test_the_rankers_odds_by_hand():
    term = new("roti", "", "yeast bread", "cheese")
    confidences = {"cheese": 0.9, "knife": 0.4, "flatbread": 0.25, "yeast bread": 0.01}
    below = KITCHEN.children(ID["yeast bread"])[0]
    parents = (*(RankedParent(ID[label], value) for label, value in confidences.items()), RankedParent(below, 0.03))
    odds = doubts.ranker_odds(Change(changed(term), KITCHEN), term, KITCHEN[ID["yeast bread"]], Ranking(parents))
    assert odds == pytest.approx(math.log(0.0401 / 0.9001) - doubts.SIBLING_WEIGHT * 0.25)
