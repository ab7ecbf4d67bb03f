"""Review files that have been through Excel, that are another batch's, or that the ontology has overtaken."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

import rama_obo
from rama_obo import NewTerm, Ontology, RamaError, RamaWarning, Term

pytestmark = pytest.mark.filterwarnings("error::rama_obo.RamaWarning")

LABELS = ["α-amylase loaf", "crème fraîche", "ρ voilà", "país 5′", "хлеб", "豆腐"]


@pytest.fixture(scope="module")
def ontology(kitchen):
    return Ontology([*kitchen.values(), Term("KITCHEN:0000090", "pâté β", parents=("KITCHEN:0000002",))])


@pytest.fixture
def batch(scripted, ontology, tmp_path):
    def write(scores, folder="out"):
        terms = [NewTerm(label, f"Is {label}.", f"KITCHEN:00001{n:02}") for n, label in enumerate(scores)]
        scripted(scores, ontology=ontology).suggest(terms).write(tmp_path / folder)
        return tmp_path / folder / "suggestions.tsv"

    return write


def edges(ontology, sheet):
    patch = rama_obo.load_review(ontology, sheet).patch
    return [(each.term.label, parent.id) for each in patch.additions for parent in each.parents]


def misread(content):
    """As Windows decodes, which passes on the five bytes that its code page lacks."""
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in content)


SAVES = {
    "as text": lambda text: text.replace("α", "a").replace("β", "ß").encode("cp1252", "replace"),
    "as Cyrillic text": lambda text: text.encode("cp1251", "replace"),
    "as CSV UTF-8": lambda text: as_csv(text).encode("utf-8-sig"),
    "misread, as CSV UTF-8": lambda text: as_csv(misread(text.encode())).encode("utf-8-sig"),
    "misread, as Unicode text": lambda text: misread(text.encode()).encode("utf-16"),
    "misread, as text": lambda text: misread(text.encode()).encode("cp1252", "replace"),
}


def as_csv(text):
    saved = io.StringIO()
    rows = csv.reader(io.StringIO(text, newline=""), delimiter="\t")
    csv.writer(saved, delimiter=";").writerows([cell.replace("0.900", "0,9") for cell in row] for row in rows)
    return saved.getvalue()


@pytest.mark.parametrize("save", SAVES)
def test_a_review_file_that_excel_saved_gives_the_same_patch(ontology, batch, save):
    sheet = batch(
        {label: {parent: 0.9, "food": 0.1} for label, parent in zip(LABELS, ["pâté β", *LABELS], strict=False)}
    )
    before = edges(ontology, sheet)
    assert len(before) == len(LABELS) and sheet.read_bytes().startswith(b"\xef\xbb\xbfid\t")
    sheet.write_bytes(SAVES[save](sheet.read_text("utf-8-sig").replace("\n", "\r\n")))
    assert edges(ontology, sheet) == before


def test_a_parent_whose_label_was_typed_and_saved_in_a_code_page(ontology, batch):
    sheet = batch({"feta": {"cheese": 0.9}})
    sheet.write_bytes(sheet.read_text().replace("KITCHEN:0000021", "pâté β").encode("cp1252", "replace"))
    with pytest.warns(RamaWarning, match="is taken for 'pâté β'"):
        assert edges(ontology, sheet) == [("feta", "KITCHEN:0000090")]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"parsnip": {"vegetable": 0.9}}, {"boning knife": {"knife": 0.9}}),
        ({"parsnip": {"vegetable": 0.9}}, {"swede": {"vegetable": 0.9}}),
        ({"α loaf": {"bread": 0.9}}, {"β loaf": {"bread": 0.9}}),
        ({"豆腐": {"food": 0.9}}, {"米酒": {"food": 0.9}}),
        ({"parsnip": {"vegetable": 0.9}}, {"boning knife": {"knife": 0.1}}),
        (
            {"a": {"tea": 0.9}, "b": {"tea": 0.9}, "c": {"tea": 0.9}},
            {"a": {"tea": 0.9}, "b": {"tea": 0.9}, "d": {"wok": 0.95}},
        ),
    ],
)
def test_the_review_file_of_another_batch_with_the_same_ids_is_refused(ontology, batch, ours, theirs):
    sheet = shutil.copy(batch(theirs, "other"), batch(ours))
    with pytest.raises(RamaError, match=r"suggestions\.tsv:\d: .* is of another run"):
        edges(ontology, sheet)


def test_a_review_file_with_other_ids_is_refused_even_if_it_accepts_nothing(scripted, ontology, batch, tmp_path):
    scripted().suggest(["a"]).write(tmp_path / "other")
    sheet = shutil.copy(tmp_path / "other" / "suggestions.tsv", batch({"feta": {"cheese": 0.9}}))
    with pytest.raises(RamaError, match="is of another run"):
        edges(ontology, sheet)


@pytest.mark.parametrize(("labels", "saved"), [(["SEPT2"], "2-Sep"), (["3/4"], "03/04/2025"), (["x", "y", "z"], "w")])
def test_a_label_that_a_spreadsheet_or_a_curator_changed_is_no_other_batch(ontology, batch, labels, saved):
    sheet = batch({label: {"food": 0.9} for label in labels})
    sheet.write_text(sheet.read_text().replace(f"\t{labels[0]}\t", f"\t{saved}\t"))
    with pytest.warns(RamaWarning, match="the label stays"):
        assert [label for label, _ in edges(ontology, sheet)] == labels


PASTA = {"pasta": {"food": 0.9}, "penne": {"pasta": 0.9}}


@pytest.mark.parametrize(
    "gained",
    [
        [Term("KITCHEN:0000500", "Pasta")],
        [Term("KITCHEN:0000500", "noodle", "Is pasta.")],
        [Term("KITCHEN:0000500", "pasta", alt_ids=("KITCHEN:0000100",))],
        [Term("KITCHEN:0000500", "pasta"), Term("KITCHEN:0000100", "another's term")],
        [Term("KITCHEN:0000100", "pasta", parents=("KITCHEN:0000004",))],
    ],
)
def test_what_was_merged_since_is_left_out_and_stands_as_a_parent(ontology, batch, gained):
    sheet = batch(PASTA)
    with pytest.warns(RamaWarning, match=f"pasta is left out, as the ontology has it by now: {gained[0].id}"):
        assert edges(Ontology([*ontology.values(), *gained]), sheet) == [("penne", gained[0].id)]


def test_a_new_parent_whose_id_was_taken_since_is_not_mistaken_for_that_term(ontology, batch, edit):
    edit(sheet := batch(PASTA), "pasta", accept="")
    with pytest.raises(RamaError, match="the parent 'pasta' cannot be used"):
        edges(Ontology([*ontology.values(), Term("KITCHEN:0000100", "another's term")]), sheet)


def test_an_accepted_homonym_is_left_out_only_once_it_is_merged(ontology, batch, edit):
    edit(sheet := batch({"orange": {"food": 0.9}}), "orange", accept="yes")
    with pytest.warns(RamaWarning, match="is added, although"):
        assert edges(ontology, sheet)
    with pytest.warns(RamaWarning, match="is left out"):
        assert not edges(Ontology([*ontology.values(), Term("KITCHEN:0000500", "orange")]), sheet)


def test_a_copied_definition_that_the_first_release_only_noted_is_no_merged_term(kitchen, ids, tmp_path):
    folder = Path(shutil.copytree(Path(__file__).parents[1] / "stored" / "review-1", tmp_path / "out"))
    before = edges(kitchen, folder / "suggestions.tsv")
    stored = json.loads((folder / "suggestions.json").read_text())
    note = f"has the same definition as {ids['bread']} (bread), which `robot report` counts as an error"
    stored["terms"][0] |= {"definition": kitchen[ids["bread"]].definition, "notes": [note]}
    (folder / "suggestions.json").write_text(json.dumps(stored))
    assert edges(kitchen, folder / "suggestions.tsv") == before
