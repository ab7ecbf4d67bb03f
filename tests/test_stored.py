"""What users stored with an earlier release still opens. tests/stored has one folder a format, never remade."""

import csv
from pathlib import Path

import pytest

import rama_obo

STORED = Path(__file__).with_name("stored")
KITCHEN = Path(__file__).parents[1] / "examples" / "kitchen.obo"


@pytest.mark.filterwarnings("ignore:the ontology is too small")
def test_a_model_of_format_1_scores_as_it_did():
    suggester = rama_obo.Suggester(KITCHEN, model=STORED / "model-1")
    terms = [("gorgonzola", "A blue cheese from Italy."), ("steaming", "Cooking in water vapour.")]
    alone = suggester.suggest(terms, independent=True, positions=3)
    assert [{(each.parent_id[-2:], each.child_id[-2:]): each.score for each in entry.positions} for entry in alone] == [
        pytest.approx({("28", ""): 0.0, ("22", ""): -6.94, ("25", ""): -8.46}, abs=0.25),
        pytest.approx({("75", "77"): -0.85, ("75", ""): -1.33, ("77", ""): -1.54}, abs=0.25),
    ]
    assert suggester.suggest(terms)[0].accepted == ("KITCHEN:0000028",)


@pytest.mark.filterwarnings("ignore:the ontology is too small", "ignore:the shipped weights")
@pytest.mark.parametrize("name", ["model-2", "model-2-paper"])
def test_a_model_of_format_2_gives_the_positions_that_it_gave(shared, name):
    folder = shared / "stored"
    suggester = rama_obo.Suggester(shared / "inputs/defaults/kitchen.obo", model=folder / name)
    result = suggester.suggest(folder / "new_terms.tsv", independent=True, positions=6)
    with (folder / f"{name}-positions.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["id"] in result.new]
    # Processors round differently, so positions that nearly tie may change places.
    gives = {(entry.id, *each[:2]): each.score for entry in result for each in entry.positions}
    gave = pytest.approx([float(row["score"]) for row in rows], abs=0.25)
    assert [gives[row["id"], row["parent_id"], row["child_id"]] for row in rows] == gave
    assert [each.score for entry in result for each in entry.positions[:3]] == gave


def test_a_review_of_format_1_gives_the_patch_that_it_gave(tmp_path):
    folder = STORED / "review-1"
    review = rama_obo.load_review(KITCHEN, folder / "suggestions.tsv")
    assert len(review) == 8 and [each.parent_label for each in review[1].candidates[:2]] == ["root vegetable", "carrot"]
    review.write_patches(tmp_path)
    assert (tmp_path / "patch.tsv").read_text("utf-8") == (folder / "patch.tsv").read_text("utf-8")
