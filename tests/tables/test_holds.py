"""Rows that a spreadsheet shows as withdrawn, or does not show."""

import io
import shutil
import subprocess

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font

from rama_obo import load_terms

pytestmark = pytest.mark.filterwarnings("ignore:.*kept as notes")

STRIKE = Font(strike=True)
HOLDS = {
    "plain": (),
    "hidden": ("row 3 is hidden",),
    "folded": ("row 4 is hidden",),
    "flat": ("row 5 is hidden",),
    "struck": ('"label" in row 6 is struck through',),
    "half struck": ('"label" in row 7 is struck through',),
    "struck parent": ('"parent" in row 8 is struck through',),
    "struck note": (),
    "dropped": ('"label" in row 10 is struck through',),
    "half bold": (),
}


def sheet_of(*rows):
    sheet = openpyxl.Workbook().active
    for row in rows:
        sheet.append(row)
    return sheet


def holds(sheet):
    sheet.parent.save(file := io.BytesIO())
    return {term.label: term.holds for term in load_terms(io.BytesIO(file.getvalue()))}


@pytest.fixture
def marked():
    sheet = sheet_of(["label", "parent", "status"], *([label, "pond", label] for label in HOLDS))
    sheet.row_dimensions[3].hidden = True
    sheet.row_dimensions.group(4, 4, hidden=True)
    sheet.row_dimensions[5].height = 0.75
    sheet["A6"].font = sheet["B6"].font = sheet["B8"].font = sheet["C9"].font = STRIKE
    sheet["A7"] = CellRichText("half ", TextBlock(InlineFont(strike=True), "struck"))
    sheet["A11"] = CellRichText("half ", TextBlock(InlineFont(b=True), "bold"))
    sheet.conditional_formatting.add("A2:C99", FormulaRule(formula=['$C2="Dropped"'], font=STRIKE))
    return sheet


def test_hidden_and_struck_rows_are_held(marked):
    assert holds(marked) == HOLDS


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_they_are_held_as_libreoffice_saves_them(marked, tmp_path):
    marked.parent.save(tmp_path / "terms.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved", "terms.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert {term.label: term.holds for term in load_terms(tmp_path / "saved" / "terms.xlsx")} == HOLDS


def test_a_list_of_labels_keeps_its_marks():
    sheet = sheet_of([None, "tarn"], [None, "mere"], [None, "pool"])
    sheet["B2"].font = STRIKE
    sheet.conditional_formatting.add("B3", FormulaRule(formula=["COUNTIF(B:B,B3)>1"], font=STRIKE))
    assert holds(sheet) == {
        "tarn": (),
        "mere": ('"label" in row 2 is struck through',),
        "pool": ('"label" in row 3 may be struck through by conditional formatting',),
    }


def test_errors_and_formulas_with_no_result_are_no_text():
    sheet = sheet_of(["label", "definition"], ["tarn", "#N/A"], ["mere", "#REF!"], ["pool", "=VLOOKUP(A4,X:Y,2)"])
    sheet.parent.save(file := io.BytesIO())
    assert [(term.definition, term.holds) for term in load_terms(io.BytesIO(file.getvalue()))] == [
        ("", ()),
        ("", ('"definition" in row 3 is the error #REF!',)),
        ("", ('"definition" in row 4 is a formula with no saved result',)),
    ]


def test_a_term_is_held_if_one_of_its_rows_is_struck_in_markdown():
    (term,) = load_terms(io.StringIO("|label|parent|\n|--|--|\n|tarn|lake|\n|~~tarn~~|~~pond~~|\n"))
    assert (term.parents, term.holds) == (("lake", "pond"), ('"label" in row 4 is struck through',))
