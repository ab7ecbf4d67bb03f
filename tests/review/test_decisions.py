"""A curator's decisions: in the review file, from Python, and from one run to the next."""

import os
import re
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import rama_obo
from rama_obo import Decision, NewTerm, Ontology, RamaError, RamaWarning, Term
from rama_obo.cli import main
from rama_obo.values.id_range import IdRange
from rama_obo.values.ranking import RankedParent, Ranking

pytestmark = pytest.mark.filterwarnings("error::rama_obo.RamaWarning")

SCORES = {
    "pasta": {"food": 0.5, "bread": 0.3},
    "tube pasta": {"pasta": 0.9, "food": 0.05},
    "penne": {"tube pasta": 0.9, "pasta": 0.05},
    "feta": {"fresh cheese": 0.9, "cheese": 0.05},
    "kefir": {"yogurt": 0.4, "tea": 0.1},
}
TERMS = [NewTerm(label, f"What {label} is.") for label in SCORES]
FOLLOWERS = {"tube pasta": ["pasta"], "penne": ["tube pasta"]}
FETA = {"feta": ["fresh cheese"]}
RANGE = IdRange("1", "me", "http://purl.obolibrary.org/obo/KITCHEN_", 7, 200, 300)


def patched(result):
    return {e.label: [*map(result.label, (*e.accepted, *e.moved))] for e in result if e.accepted or e.moved}


def changed(label, /, **fields):
    return [replace(term, **fields) if term.label == label else term for term in TERMS]


@pytest.fixture
def run(scripted, kitchen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def suggest(terms=TERMS, scores=SCORES, folder="out", ontology=kitchen, overwrite=False, **options):
        suggester = scripted(scores, ontology=ontology)
        result = suggester.suggest(terms, folder=folder, overwrite=overwrite, **options)
        result.write(folder, overwrite=overwrite)
        suggest.asked = suggester.ranker.calls[0]
        return result

    return suggest


@pytest.fixture
def sheet(run):
    run()
    return Path("out/suggestions.tsv")


@pytest.fixture
def download(sheet, tmp_path_factory):
    return Path(shutil.copy(sheet, tmp_path_factory.mktemp("home") / "suggestions (1).tsv"))


@pytest.fixture
def patch(kitchen):
    return lambda *arguments: CliRunner().invoke(main, ["patch", *map(str, [kitchen.source.path, *arguments])])


def test_confident_children_follow_their_parent_unless_told_no(kitchen, sheet, edit):
    edit(sheet, "pasta", accept="yes")
    assert patched(rama_obo.load_review(kitchen, sheet)) == {"pasta": ["food"], **FOLLOWERS, **FETA}
    edit(sheet, "penne", accept="no")
    assert "penne" not in patched(rama_obo.load_review(kitchen, sheet))


def test_edits_are_kept_through_runs_and_the_rest_is_suggested_anew(run, kitchen, sheet, edit):
    edit(sheet, "pasta", 2, accept="yes", move_children="yes", child_ids="flatbread")
    edit(sheet, "feta", accept="")
    expected = {"pasta": ["bread", "flatbread"], "tube pasta": ["pasta"], "penne": ["pasta"]}
    for options in ({}, {"id_range": RANGE}, {"top": 1}):
        result = run(changed("kefir", label="kephir")[::-1], SCORES | {"penne": {"pasta": 0.9}}, **options)
        assert patched(result) == patched(rama_obo.load_review(kitchen, sheet)) == expected
    assert {entry.label for entry in result if entry.decision} == {"pasta", "feta"}
    assert not list(Path("out").glob("*.zip"))
    assert patched(run(overwrite=True)) == patched(run()) == FETA


def test_a_decision_that_waits_is_kept_and_is_no_yes(run, kitchen, sheet, edit, read_sheet):
    edit(sheet, "kefir", parent_id="pasta", accept="yes")
    run()
    assert [(row["accept"], row["decision"]) for row in read_sheet(sheet) if row["decision"]] == [("", "chosen")]
    edit(sheet, "pasta", accept="yes")
    assert patched(rama_obo.load_review(kitchen, sheet))["kefir"] == ["pasta"]


def test_the_ranker_gets_decisions_as_it_gets_given_parents(run, ids, edit):
    terms = [NewTerm(label, parents=("cheese",)) for label in ("feta", "halloumi", "paneer")]
    run(terms, {term.label: {"cheese": 0.9} for term in terms})
    edit(Path("out/suggestions.tsv"), "feta", parent_id="fresh cheese")
    edit(Path("out/suggestions.tsv"), "paneer", accept="")
    feta = run(terms, {term.label: {"cheese": 0.9} for term in terms}, top=1)[0]
    assert [term.parents for term in run.asked] == [(ids["fresh cheese"],), (ids["cheese"],), ()]
    assert [each.parent_label for each in feta.candidates] == ["cheese", "fresh cheese"]


@pytest.mark.parametrize("fields", [{"label": "pastas"}, {"definition": "Dough."}, {"id": "KITCHEN:0000300"}])
def test_a_new_parent_may_be_corrected(run, sheet, edit, fields):
    edit(sheet, "kefir", parent_id="pasta", accept="yes")
    result = run(changed("pasta", **fields), {"pastas": {}, "kefir": {"tea": 0.9}})
    assert result[-1].decision == Decision(result[0].id)


@pytest.mark.parametrize(
    ("terms", "gained", "reason"),
    [
        (changed("kefir", definition="Sour milk."), [], "the term has changed"),
        (changed("kefir", parents=("braed",)), [], "the term has changed"),
        (TERMS[:-1], [], "no longer in the table"),
        (changed("kefir", holds=("its row is hidden",)), [], "held now: its row is hidden"),
        (changed("kefir", id="KITCHEN:0000002"), [], "held now: the ID"),
        (TERMS, [Term("KITCHEN:0000500", "kefir")], "held now: already exists"),
    ],
)
def test_a_decision_that_cannot_be_kept_is_named_and_archived(run, kitchen, sheet, edit, terms, gained, reason):
    edit(sheet, "kefir", 2, accept="yes")
    edit(sheet, "pasta", accept="yes")
    edited = sheet.read_bytes()
    with pytest.warns(RamaWarning) as caught:
        result = run(terms, ontology=Ontology([*kitchen.values(), *gained]))
    assert "kefir: the decision (under " in str(caught[0].message) and reason in str(caught[0].message)
    assert patched(result) == {"pasta": ["food"], **FOLLOWERS, **FETA}
    (archive,) = Path("out").glob("earlier-*.zip")
    assert zipfile.Path(archive, "suggestions.tsv").read_bytes() == edited


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"parent_id": "braed", "accept": "yes"}, r"tsv:10: kefir: the parent 'braed' is unknown"),
        ({"parent_id": "kefir", "accept": "yes"}, "kefir: .* makes a cycle"),
        ({"accept": "maybe"}, "accept must be yes or empty"),
        ({"note": "ask the dairy"}, "earlier-"),
    ],
)
def test_nothing_that_was_typed_is_lost(run, sheet, edit, cells, message):
    edit(sheet, "kefir", **cells)
    with pytest.warns(RamaWarning) as caught:
        assert patched(run()) == FETA
    assert re.search(message, str(caught[0].message))
    assert list(Path("out").glob("earlier-*.zip"))


def test_a_decision_stays_when_its_parent_is_merged_and_goes_when_that_is_obsolete(run, kitchen, ids, sheet, edit):
    edit(sheet, "kefir", parent_id="pasta", accept="yes")
    edit(sheet, "feta", 2, accept="yes")
    edit(sheet, "feta", accept="")
    run()
    terms = [term._replace(obsolete=term.label == "cheese") for term in kitchen.values()]
    with pytest.warns(RamaWarning) as caught:
        result = run(TERMS[3:], ontology=Ontology([*terms, Term("KITCHEN:0000500", "pasta")]))
    assert "feta: the parent 'KITCHEN:0000021' is obsolete" in str(caught[0].message)
    assert [entry.decision for entry in result] == [None, Decision("KITCHEN:0000500")]


def test_a_result_that_lacks_the_folders_decisions_does_not_replace_them(run, scripted, sheet, edit):
    edit(sheet, "kefir", accept="yes")
    run()
    with pytest.raises(RamaError, match="lacks its decisions"):
        scripted(SCORES).suggest(TERMS).write("out")
    during = scripted(SCORES).suggest(TERMS, folder="out")
    edit(sheet, "pasta", accept="yes")
    with pytest.raises(RamaError, match="lacks its decisions"):
        during.write("out")


def test_patch_says_when_the_file_is_unedited(sheet, edit, patch):
    assert "is unedited" in patch(sheet).stdout
    edit(sheet, "kefir", accept="yes", move_children="yes", child_ids="tea")
    done = patch(sheet)
    assert "is unedited" not in done.stdout and "tea moves, and keeps its parent beverage too" in done.stdout


def test_a_download_is_patched_where_it_lies_and_then_kept(run, sheet, download, edit, patch):
    run(["other"], folder="rama-obo-out")
    edit(download, "kefir", accept="yes")
    edit(download, "pasta", accept="yes")
    assert patch(download).exit_code == 0 and "kefir" in Path("out/patch.tsv").read_text()
    edit(sheet, "kefir", 2, accept="yes")
    os.utime("out/rama-obo-decisions.json", (0, 0))
    assert patched(run()) == {"pasta": ["food"], **FOLLOWERS, **FETA, "kefir": ["tea"]}
    assert not Path("out/rama-obo-decisions.json").exists()


def test_a_download_whose_folder_is_in_doubt_or_out_of_sight(kitchen, download):
    shutil.copytree("out", "copy")
    with pytest.raises(RamaError, match="belongs to copy and out alike"):
        rama_obo.load_review(kitchen, download)
    shutil.rmtree("copy")
    shutil.move("out", "far/away")
    with pytest.raises(RamaError, match=r"suggestions\.json: not found"):
        rama_obo.load_review(kitchen, download)
    assert patched(rama_obo.load_review(kitchen, download, folder="far/away")) == FETA


def test_a_newer_download_is_pointed_out(kitchen, download):
    older = shutil.copy(download, download.with_name("suggestions.tsv"))
    os.utime(older, (0, 0))
    with pytest.warns(RamaWarning, match=r"suggestions \(1\)\.tsv beside it is newer"):
        rama_obo.load_review(kitchen, older)


def test_only_the_edits_of_a_stale_file_count(run, kitchen, download, edit):
    edit(download, "pasta", parent_id="cake", accept="yes")
    edit(download, "kefir", parent_id=run()[0].id, accept="yes")  # a temporary ID, which the next run replaces
    run([*TERMS, "chai"], SCORES | {"feta": {"cheese": 0.9}, "chai": {"tea": 0.9}}, id_range=RANGE)
    with pytest.warns(RamaWarning, match="lacks 'chai'"):
        found = patched(rama_obo.load_review(kitchen, download))
    assert found == {"pasta": ["cake"], **FOLLOWERS, "feta": ["cheese"], "kefir": ["pasta"], "chai": ["tea"]}


def test_a_stale_decision_on_a_changed_term_is_named(run, kitchen, download, edit):
    edit(download, "kefir", accept="yes")
    run(changed("kefir", definition="Another thing."))
    with pytest.warns(RamaWarning) as caught:
        assert patched(rama_obo.load_review(kitchen, download)) == FETA
    assert "kefir: the decision is not taken" in str(caught[0].message)


def test_a_term_whose_rows_are_deleted_is_left_out(kitchen, sheet):
    sheet.write_text("".join(line for line in sheet.read_text().splitlines(True) if "\tfeta\t" not in line))
    with pytest.warns(RamaWarning, match="no rows for 'feta'"):
        assert not rama_obo.load_review(kitchen, sheet).patch


def test_a_file_without_the_two_last_columns_says_the_same(run, kitchen, sheet, edit):
    edit(sheet, "feta", accept="")
    edit(sheet, "pasta", accept="yes")
    before = run()
    sheet.write_text("".join("\t".join(line.split("\t")[:-2]) + "\n" for line in sheet.read_text().splitlines()))
    assert [e.decision for e in rama_obo.load_review(kitchen, sheet)] == [e.decision for e in before]


def test_deciding_from_python(run, scripted, ids):
    result = scripted(SCORES).suggest([*TERMS, NewTerm("eggplant")])
    decisions = {"Pasta": Decision("bread", ["pita"]), result[3].id: Decision(), "eggplant": Decision(ids["food"])}
    decided = result.decide(decisions)
    assert patched(decided) == {"pasta": ["bread", "pita"], **FOLLOWERS, "eggplant": ["food"]}
    assert not decided[1].notes and patched(result) == FETA
    with pytest.warns(RamaWarning, match="waits for its new parent"):
        assert list(decided.decide(dict.fromkeys(decisions))) == list(result)

    result.write("out")
    decided.write_patches("out")
    assert patched(run([*TERMS, "eggplant"])) == patched(decided)


@pytest.mark.parametrize(
    ("decisions", "message"),
    [
        ({"brie": Decision("cheese")}, "no term of the batch"),
        ({"feta": Decision("braed")}, "feta: the parent 'braed' is unknown"),
        ({"feta": Decision("KITCHEN:0000078")}, "is obsolete"),
        ({"pasta": Decision("penne")}, "pasta: this makes a cycle: pasta -> penne -> tube pasta -> pasta"),
        ({"feta": Decision("cheese", "food")}, "makes a cycle"),
        ({"feta": Decision("cheese", "kefir")}, "cannot move"),
        ({"bap": Decision("bread")}, "bap: cannot be accepted"),
    ],
)
def test_python_meets_the_guards_of_patch(scripted, ids, decisions, message):
    with pytest.raises(RamaError, match=message):
        scripted(SCORES).suggest([*TERMS, NewTerm("bap", id=ids["tea"])]).decide(decisions)


@pytest.mark.parametrize(
    ("definition", "needed", "reason"),
    [("", 9.0, "no definition"), ("Cheese.", 9.0, "however high it scores"), ("Cheese.", 0.95, "short of the 95%")],
)
def test_a_term_for_review_says_why(scripted, ids, definition, needed, reason):
    suggester = scripted()
    suggester.ranker.rank = lambda terms, **_: [Ranking((RankedParent(ids["cheese"], 0.92),), confident_from=needed)]
    result = suggester.suggest([NewTerm("feta", definition)])
    assert reason in result[0].shortfall and reason in result.records()[0]["note"]
