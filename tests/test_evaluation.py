import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import rama_obo
from rama_obo import NewTerm, Ontology, RamaError
from rama_obo.cli import main
from rama_obo.engine.training import trainer
from rama_obo.evaluation.metrics import Answer, measure, precision_by_coverage
from rama_obo.evaluation.splits import Case, hold_out

pytestmark = pytest.mark.filterwarnings("ignore:the ontology is too small")

KITCHEN = Path(__file__).parents[1] / "examples" / "kitchen.obo"
CASES = [
    Case(NewTerm("a"), frozenset("p"), frozenset([""])),
    Case(NewTerm("b"), frozenset("q"), frozenset("xy")),
]
ANSWERS = [
    Answer(["p"], [("p", "")], 0.9, confident=True),
    Answer(["p", "q"], [*((str(n), "") for n in range(11)), ("q", "x")], 0.4),
]


def test_figures_worked_out_by_hand():
    # The three right positions have the ranks 1, 12 and none.
    figures = measure(CASES, ANSWERS)
    assert {name: figure.value for name, figure in figures.items()} == {
        "parent_top1": 50,
        "parent_top5": 100,
        "hit1": 50,
        "recall10": 33.3,
        "mrr": 36.1,
        "scaled_mrr": 50,
        "confident_share": 50,
        "confident_precision": 100,
        "calibration_error": 25,
    }
    assert figures["parent_top1"][1:] == (9.5, 90.5)
    assert precision_by_coverage(CASES, ANSWERS) == [(0.9, 50, 100), (0.4, 100, 50)]


def test_held_out_terms_never_reach_training_though_the_whole_ontology_is_cached(monkeypatch, tmp_path):
    monkeypatch.setenv("RAMA_OBO_CACHE", str(tmp_path))
    ontology, trained_on, prepare = rama_obo.load_ontology(KITCHEN), [], trainer.prepare
    rama_obo.Suggester(ontology).fit()
    monkeypatch.setattr(
        trainer, "prepare", lambda catalog, *rest: trained_on.append(catalog) or prepare(catalog, *rest)
    )
    evaluation = rama_obo.evaluate(ontology)
    held_out = {case.term.id for case in hold_out(ontology, seed=0).cases}
    assert len(trained_on) == 1 and held_out.isdisjoint(trained_on[0].numbers)
    assert [group.terms for group in evaluation.groups] == [len(held_out)] * 2


def test_the_command_on_a_later_release(tmp_path):
    later = tmp_path / "later.obo"
    later.write_text(
        KITCHEN.read_text(encoding="utf-8")
        + '\n[Term]\nid: KITCHEN:901\nname: penne\ndef: "A pasta which is a tube." []\nis_a: KITCHEN:902\n'
        + "\n[Term]\nid: KITCHEN:902\nname: pasta\nis_a: KITCHEN:0000002\n",
        encoding="utf-8",
    )
    done = CliRunner().invoke(main, ["evaluate", str(KITCHEN), "--later", str(later), "-o", str(tmp_path)])
    assert done.exit_code == 0 and "Labels only (2 terms)" in done.stdout
    defined = json.loads((tmp_path / "evaluation.json").read_text())["groups"]["with definitions"]
    assert (defined["terms"], defined["model"]["parent_top1"]["value"], defined["rule"]["parent_top1"]["value"]) == (
        1,
        100,
        100,
    )
    assert len(ElementTree.parse(tmp_path / "precision-coverage.svg").findall("{*}polyline")) == 2


def test_nothing_to_measure_is_refused():
    with pytest.raises(RamaError, match="adds no term"):
        rama_obo.evaluate(KITCHEN, KITCHEN)
    with pytest.raises(RamaError, match="a hold-out needs 20 terms"):
        rama_obo.evaluate(Ontology(rama_obo.load_ontology(KITCHEN).live[:9]))
