"""Parents that the ontology declares disjoint are never accepted."""

import pytest

import rama_obo
from rama_obo import RamaError

CLASH = "a kind of both EX:0000001 (place) and EX:0000002 (process), which are declared disjoint"


@pytest.mark.parametrize("options", [{}, {"accept": "none"}, {"accept": "all", "ignore_holds": True}])
@pytest.mark.parametrize(
    "row",
    [
        {"label": "tarn", "parent": "lake|melting"},
        {"label": "tarn", "parent": "lake|thaw"},
        {"label": "tarn", "parent": "melting", "logical definition": "lake and part of some cirque"},
    ],
)
def test_suggest_holds_them_whatever_the_options(place, row, options):
    rows = [row, {"label": "thaw", "parent": "melting"}, {"label": "high tarn", "parent": "tarn"}]
    scores = {"tarn": {"lake": 0.9, "melting": 0.9, "thaw": 0.9}, "high tarn": {"tarn": 0.9}}
    tarn, thaw, below = place(rows, scores=scores, **options)
    assert tarn.status == "review" and tarn.holds == (f"it would be {CLASH}",) and tarn.holds[0] in tarn.notes
    assert not tarn.accepted and not below.accepted and bool(thaw.accepted) == (options.get("accept") != "none")


def test_an_existing_term_neither_gains_such_a_parent_nor_moves_under_one(place, ids):
    row = {"id": ids["cirque"], "label": "cirque", "parent": "melting"}
    (cirque,) = place([row], ignore_holds=True)
    assert not cirque.accepted and CLASH in cirque.holds[0]
    (thaw,) = place(
        ["thaw"],
        scores={"thaw": {"process": 0.9}},
        children={"thaw": {"lake": 0.9, "melting": 0.9}},
        move_children=True,
    )
    assert thaw.accepted and thaw.moved == (ids["melting"],) and CLASH in thaw.notes[0]


@pytest.mark.parametrize(
    ("row", "chosen"), [({}, "lake|melting"), ({"logical definition": "lake and part of some cirque"}, "melting")]
)
def test_patch_refuses_them(place, waters, edit, tmp_path, row, chosen):
    place([{"label": "tarn", **row}]).write(tmp_path)
    edit(tmp_path / "suggestions.tsv", "tarn", parent_id=chosen)
    with pytest.raises(RamaError, match=r"suggestions.tsv:2: tarn: cannot be accepted: .* declared disjoint"):
        rama_obo.load_review(waters, tmp_path / "suggestions.tsv")


def test_the_refusal_names_the_line_that_was_edited(place, waters, edit, tmp_path):
    """Two terms together put the pond below both classes, and the first was accepted without any edit."""
    below = {"tarn": {"miner's pond": 0.9}}
    place(["tarn", "thaw"], children=below, move_children=True).write(tmp_path)
    moves = {"move_children": "yes", "child_ids": "miner's pond"}
    edit(tmp_path / "suggestions.tsv", "thaw", parent_id="melting", **moves)
    with pytest.raises(RamaError, match=r"suggestions.tsv:4: thaw: cannot be accepted: if .* moved, .* disjoint"):
        rama_obo.load_review(waters, tmp_path / "suggestions.tsv")


def test_such_a_decision_is_neither_made_nor_kept(place, edit, tmp_path):
    with pytest.raises(RamaError, match="declared disjoint"):
        place(["tarn"]).decide({"tarn": rama_obo.Decision(["lake", "melting"])})
    place(["tarn"]).write(tmp_path)
    edit(tmp_path / "suggestions.tsv", "tarn", parent_id="lake|melting")
    with pytest.warns(rama_obo.RamaWarning, match="tarn: the decision is not kept: .* declared disjoint"):
        (tarn,) = place(["tarn"], folder=tmp_path)
    assert not tarn.accepted and tarn.decision is None
