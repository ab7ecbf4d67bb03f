import csv
import shutil
import subprocess
import sys

import openpyxl
import pytest

import rama_obo
from rama_obo import NewTerm, RamaError, RamaWarning
from rama_obo.plumbing import plugins

RECORD = "rama-obo-record.json"
FORMULAS = ["=1+1", "+1 acid", "-80 freezer", "@SUM(A1)", '"big" 1/2', "3/4"]
SCORES = {
    "feta": {"fresh cheese": 0.9, "cheese": 0.2},
    "pasta": {"food": 0.5, "bread": 0.3, "penne": 0.1},
    "penne": {"pasta": 0.9, "food": 0.1},
    "bagel": {"yeast bread": 0.9},
    "bap": {"bread": 0.9},
    **{label: {"utensil": 0.9} for label in FORMULAS},
}


@pytest.fixture
def result(scripted, ids):
    terms = [NewTerm(label, id=ids["tea"] if label == "bap" else "") for label in SCORES]
    return scripted(SCORES, {"feta": {"ricotta": 0.9}}).suggest(terms, positions=2)


@pytest.fixture
def sheet(result, tmp_path):
    result.write(tmp_path / "out")
    return tmp_path / "out" / "suggestions.tsv"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def edges(kitchen, sheet, **options):
    patch = rama_obo.load_review(kitchen, sheet, **options).patch
    found = {(patch.label(each.id), parent.label) for each in patch.additions for parent in each.parents}
    return {edge for edge in found | {tuple(map(patch.label, move)) for move in patch.moves} if edge[0] not in FORMULAS}


def test_an_unedited_file_gives_the_same_patches(kitchen, sheet):
    before = contents(sheet.parent)
    rama_obo.load_review(kitchen, sheet).write_patches(sheet.parent)
    after = contents(sheet.parent)
    for name in ("suggestions.md", RECORD):  # the notes are about the review, once there is one
        del before[name], after[name]
    assert after == before


def test_two_runs_give_the_same_bytes(result, sheet, tmp_path):
    result.write(tmp_path / "again")
    result.write(tmp_path / "again")
    assert contents(tmp_path / "again") == contents(sheet.parent)


@pytest.mark.parametrize(
    "cells",
    [
        {"parent_id": "KITCHEN:0000060"},
        {"parent_id": " KITCHEN_0000060 "},
        {"parent_id": "http://purl.obolibrary.org/obo/KITCHEN_0000060"},
        {"parent_id": "KITCHEN:0000060 ! anything", "accept": "Y"},
        {"parent_id": "Knife", "accept": "TRUE"},
        {"parent_id": "", "parent_label": "knife"},
    ],
)
def test_a_typed_parent(kitchen, ids, sheet, edit, cells):
    edit(sheet, "feta", **{key: text.replace("0000060", ids["knife"][-7:]) for key, text in cells.items()})
    assert edges(kitchen, sheet) == {("feta", "knife")}


def test_moving_accept(kitchen, sheet, edit):
    edit(sheet, "feta", accept="no")
    edit(sheet, "pasta", 2, accept="yes")
    edit(sheet, "penne", accept="yes")
    assert edges(kitchen, sheet) == {("pasta", "bread"), ("penne", "pasta")}


def test_children_move_on_request(kitchen, sheet, edit):
    edit(sheet, "feta", move_children="yes")
    assert edges(kitchen, sheet) == {("feta", "fresh cheese"), ("ricotta", "feta")}


@pytest.mark.parametrize(
    ("term", "rank", "cells", "warning"),
    [
        ("penne", 1, {"accept": "yes"}, "penne: waits for its new parent"),
        ("feta", 2, {"accept": "yes"}, r"\(cheese\) is left out"),
        ("feta", 1, {"label": "fetta"}, "the label stays 'feta'"),
        ("pasta", 1, {"move_children": "yes", "child_ids": "bread"}, "no children are moved"),
    ],
)
def test_an_edit_that_has_no_effect_is_reported(kitchen, sheet, edit, term, rank, cells, warning):
    edit(sheet, term, rank, **cells)
    with pytest.warns(RamaWarning, match=warning):
        assert edges(kitchen, sheet) == {("feta", "fresh cheese")}


def test_a_duplicate_stands_for_its_twin_unless_it_is_accepted(kitchen, ids, result, sheet, edit):
    edit(sheet, "feta", parent_id=result[3].id)
    assert rama_obo.load_review(kitchen, sheet)[0].accepted == (ids["bagel"],)
    edit(sheet, "bagel", accept="yes")
    with pytest.warns(RamaWarning, match="has the same label"):
        assert rama_obo.load_review(kitchen, sheet)[0].accepted == (result[3].id,)


@pytest.mark.parametrize(
    ("term", "cells", "message"),
    [
        ("feta", {"parent_id": "KITCHEN:999"}, ":2: feta: the parent 'KITCHEN:999' is unknown"),
        ("feta", {"parent_id": "KITCHEN:0000078"}, r":2: feta: .* is obsolete; it was replaced by .*frying pan"),
        ("feta", {"parent_id": "feta"}, ":2: feta: this makes a cycle"),
        ("feta", {"parent_id": "", "parent_label": ""}, ":2: feta: accepted, but parent_id is empty"),
        ("feta", {"parent_label": "cheese"}, ":2: feta: parent_id is .* but parent_label names"),
        ("feta", {"accept": "maybe"}, ":2: feta: accept must be yes or empty"),
        ("feta", {"label": "pasta"}, ":2: pasta: .* is 'feta': the file is of another run"),
        ("feta", {"id": "KITCHEN:999"}, ":2: feta: no suggested term has the ID"),
        ("feta", {"move_children": "yes", "child_ids": "cheese"}, "cheese -> feta -> fresh cheese -> cheese"),
        ("feta", {"move_children": "yes", "child_ids": "pasta"}, "cannot move"),
        ("bap", {"accept": "yes"}, ':10: bap: cannot be accepted: .* belongs to the term "tea"'),
    ],
)
def test_a_bad_edit_is_refused_naming_the_row(kitchen, sheet, edit, term, cells, message):
    edit(sheet, term, **cells)
    with pytest.raises(RamaError, match=message):
        rama_obo.load_review(kitchen, sheet)


def test_a_cycle_of_rows_is_refused(kitchen, sheet, edit):
    edit(sheet, "pasta", 3, accept="yes")
    edit(sheet, "penne", accept="yes")
    with pytest.raises(RamaError, match=":7: penne: this makes a cycle: penne -> pasta -> penne"):
        rama_obo.load_review(kitchen, sheet)


def test_an_id_that_the_ontology_has_taken_since_is_refused(kitchen, result, sheet):
    later = rama_obo.Ontology([*kitchen.values(), rama_obo.Term(result.patch.additions[0].id, "other")])
    with pytest.raises(RamaError, match='belongs to the term "other"'):
        rama_obo.load_review(later, sheet)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: text.replace('"label": "feta"', '"label": 1'), "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "format version 2"),
        (lambda text: "[]", "not written by"),
    ],
)
def test_a_bad_json_file_is_refused(kitchen, sheet, change, message):
    stored = sheet.with_suffix(".json")
    stored.write_text(change(stored.read_text()))
    with pytest.raises(RamaError, match=message):
        rama_obo.load_review(kitchen, sheet)


def test_an_edited_file_is_never_overwritten_unasked(result, sheet, edit):
    original = contents(sheet.parent)
    edit(sheet, "pasta", accept="yes")
    edited = contents(sheet.parent)
    with pytest.raises(RamaError, match="has been edited"):
        result.write(sheet.parent)
    assert contents(sheet.parent) == edited
    result.write(sheet.parent, overwrite=True)
    assert {name for name, _ in contents(sheet.parent).items() ^ original.items()} == {"report.html", RECORD}


def test_stale_outputs_go_and_other_files_stay(scripted, kitchen, sheet, edit):
    edit(sheet, "feta", move_children="yes")
    rama_obo.load_review(kitchen, sheet).write_patches(sheet.parent)
    (sheet.parent / "notes.txt").write_text("mine")
    before = contents(sheet.parent)
    scripted(SCORES).suggest(["feta"]).write(sheet.parent, overwrite=True)
    assert before.keys() - contents(sheet.parent).keys() == {"positions.tsv", "remove.owl"}


def test_a_plug_in_writes_its_file_and_its_failure_changes_nothing(scripted, result, sheet, tmp_path, monkeypatch):
    package = tmp_path / "site" / "count_writer-1.dist-info"
    package.mkdir(parents=True)
    (package / "METADATA").write_text("Name: count-writer\nVersion: 1\n")
    (package / "entry_points.txt").write_text(f"[{plugins.WRITERS}]\ncount.txt = count_writer:render\n")
    (package.parent / "count_writer.py").write_text("def render(result):\n    return result[1].label\n")
    monkeypatch.syspath_prepend(package.parent)
    result.write(sheet.parent)
    before = contents(sheet.parent)
    assert before["count.txt"] == b"pasta"
    with pytest.raises(RamaError, match=r"plug-in count\.txt failed"):
        scripted(SCORES).suggest(["feta"]).write(sheet.parent)
    assert contents(sheet.parent) == before


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_round_trip_through_libreoffice(kitchen, sheet, tmp_path):
    def convert(source, *options):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        subprocess.run(["soffice", profile, "--headless", *options, "--outdir", tmp_path, source], check=True)

    # Tab-separated UTF-8, with dates and formulas recognised.
    convert(sheet, "--infilter=CSV:9,34,76,1,,1033,false,true,,,,,true", "--convert-to", "xlsx")
    book = tmp_path / "suggestions.xlsx"
    assert not any(cell.data_type == "f" for row in openpyxl.load_workbook(book).active for cell in row)
    convert(book, "--convert-to", "csv:Text - txt - csv (StarCalc):59,34,76")
    patch = (sheet.parent / "patch.tsv").read_text()
    for saved in (book, book.with_suffix(".csv")):
        with pytest.warns(RamaWarning, match="the label stays '3/4'"):  # it became a date
            rama_obo.load_review(kitchen, saved, folder=sheet.parent).write_patches(tmp_path / "rebuilt")
        assert (tmp_path / "rebuilt" / "patch.tsv").read_text() == patch
    assert [row[1] for row in csv.reader(patch.splitlines(), delimiter="\t", escapechar="\\")][3:] == FORMULAS


def test_a_review_file_saved_as_unicode_text(kitchen, sheet):
    before = rama_obo.load_review(kitchen, sheet)
    sheet.write_bytes(sheet.read_text("utf-8").replace("\n", "\r\n").encode("utf-16"))
    assert before.patch and list(rama_obo.load_review(kitchen, sheet)) == list(before)


def test_the_patch_command_loads_no_model(kitchen, sheet, edit):
    def run():
        command = [sys.executable, "-X", "importtime", "-m", "rama_obo", "patch", kitchen.source.path, sheet]
        return subprocess.run(command, capture_output=True, text=True)

    edit(sheet, "pasta", accept="yes")
    done = run()
    assert (done.returncode, "adds 9 terms" in done.stdout) == (0, True)
    assert not {"torch", "numpy"} & {line.split()[-1] for line in done.stderr.splitlines()}
    edit(sheet, "pasta", parent_id="nothing")
    before = contents(sheet.parent)
    assert run().returncode == 2
    assert contents(sheet.parent) == before
