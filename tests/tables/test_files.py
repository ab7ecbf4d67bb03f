"""Tables as spreadsheets save them and people type them."""

import csv
import datetime
import io
import subprocess
import sys
import warnings
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rama_obo.errors import RamaError, RamaWarning
from rama_obo.plumbing import limits
from rama_obo.readers.tables import Row, read_rows
from rama_obo.readers.terms import load_terms

pytestmark = pytest.mark.filterwarnings("error::rama_obo.errors.RamaWarning")

TABLE = [
    ["label", "definition", "parent"],
    ["pond, lined", 'A "small" pond; 6" deep.', "pond"],
    ["β lake", "A lake\nin a cirque.", ""],
]
TERMS = [("pond, lined", 'A "small" pond; 6" deep.', ("pond",)), ("β lake", "A lake\nin a cirque.", ())]


def saved(table, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(table)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, table in sheets.items():
        sheet = book.create_sheet(title)
        for row in table:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def load(content):
    return load_terms(io.BytesIO(content.encode() if isinstance(content, str) else content))


def summary(content):
    return [(term.label, term.definition, term.parents) for term in load(content)]


def labels(content):
    return [term.label for term in load(content)]


@pytest.mark.parametrize(
    "content",
    [
        saved(TABLE),
        saved(TABLE, ";"),
        saved(TABLE, "\t"),
        saved(TABLE, quoting=csv.QUOTE_ALL),
        "\ufeff" + saved(TABLE).rstrip(),
        saved(TABLE).replace("\r\n", "\r"),
        *(("\ufeff" + saved(TABLE, "\t")).encode(order) for order in ("utf-16-le", "utf-16-be")),
        f"```csv\n{saved(TABLE)}```\n",
        "sep=|\r\n" + saved(TABLE, "|"),
        saved([[], ["", "", ""], TABLE[0], [], TABLE[1], [" ", "", ""], TABLE[2]]),
        saved([["", *row, "", ""] for row in TABLE]),
        saved([row[::-1] for row in TABLE]),
        workbook(terms=TABLE),
        workbook(terms=[[], *([None, *row] for row in TABLE)]),
    ],
    ids=lambda content: "",
)
def test_every_way_of_saving_gives_the_same_terms(content):
    assert summary(content) == TERMS


@pytest.mark.parametrize("title", [["New terms"], ["Terms for ENVO, batch 2", "", ""], ["Name", ""], ["By", "us"]])
@pytest.mark.parametrize("save", [saved, lambda table: workbook(terms=table)])
def test_title_rows_are_skipped_aloud(title, save):
    with pytest.warns(RamaWarning, match=r":3: skipped 1 row"):
        assert summary(save([title, [], *TABLE])) == TERMS


def test_rows_are_numbered_by_their_first_line(tmp_path):
    (path := tmp_path / "my terms.tsv").write_text('label\tx\n\na\t"1\n2"\n b \t\n')
    assert read_rows(path) == [Row(1, ("label", "x")), Row(3, ("a", "1\n2")), Row(5, (" b ", ""))]


def test_two_stray_quotes_do_not_fuse_rows():
    text = 'label\tdefinition\nkettle\t"A pond\ntarn\tA lake.\nscrape\tUnder 6"\n'
    assert summary(text) == [("kettle", '"A pond', ()), ("tarn", "A lake.", ()), ("scrape", 'Under 6"', ())]


def test_a_quoted_csv_cell_that_looks_like_rows_is_pointed_out():
    with pytest.warns(RamaWarning, match=":2: a quoted cell runs over"):
        assert labels('label,definition\nkettle,"A pond\nscrape,Under 6"\n') == ["kettle"]


@pytest.mark.parametrize("row", ["tarn,A lake, small,lake", "tarn,A lake, small,"])
def test_an_unquoted_comma_is_refused(row):
    with pytest.raises(RamaError, match=":2: more cells than the header"):
        load(f"label,definition,parent\n{row}\n")


@pytest.mark.parametrize(
    "expected",
    [
        ["pond, lined", "lake, salt; deep"],
        ["1,2-dichloroethane", "2,4-D"],
        ["bottle", "cap", "label", "class", "name, common"],
        ["tarn"],
        ['"Big" pond', '6" pipe'],
    ],
)
@pytest.mark.parametrize("header", ["", "Term\n"])
def test_a_list_of_labels(expected, header):
    assert labels(header + "\n".join(expected)) == expected
    assert labels(header + saved([label] for label in expected)) == expected


@pytest.mark.parametrize("text", ["- a, b\n- c\n", "1. a, b\n2. c\n", '"a, b",,\nc,,\n', "* [ ] a, b\n* [x] c"])
def test_a_list_loses_its_decoration(text):
    assert labels(text) == ["a, b", "c"]


def test_a_table_pasted_from_a_thread():
    with pytest.warns(RamaWarning, match=":4: skipped text outside"):
        terms = summary("| **Term** | Definition |\n|:--|---|\n| tarn | A lake \\| pond. |\nThanks!\n")
    assert terms == [("tarn", "A lake | pond.", ())]


def test_standard_input():
    code = "from rama_obo import load_terms; print(ascii([t.label for t in load_terms('-')]))"
    done = subprocess.run([sys.executable, "-c", code], input=saved(TABLE).encode(), capture_output=True, check=True)
    assert done.stdout.decode().strip() == ascii(["pond, lined", "β lake"])


def test_the_sheet_with_terms_is_found_and_the_others_are_named():
    with pytest.warns(RamaWarning, match="read the sheet 'terms' and not 'help'"):
        assert summary(workbook(help=[["How to fill this in"]], terms=TABLE)) == TERMS


def test_workbook_values_become_the_text_that_was_typed():
    rows = read_rows(io.BytesIO(workbook(terms=[["label"], [7, datetime.date(2021, 3, 15), True], ["=A1"]])))
    assert [row.cells for row in rows] == [("label", "", ""), ("7", "2021-03-15", "true"), ("=A1",)]


def edited(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file := io.BytesIO(), "w", 8) as target:
        assert any(old in source.read(name) for name in source.namelist())
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()


def test_a_formula_gives_its_saved_result():
    data = workbook(terms=[["label"], ["=1+1"]])
    assert labels(edited(data, b"<f>1+1</f>", b"<f>1+1</f><v>2</v>")) == ["2"]


def test_rows_past_a_wrongly_declared_size_are_read():
    assert summary(edited(workbook(terms=TABLE), b'ref="A1:C3"', b'ref="A1:A1"')) == TERMS


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "empty"),
        (lambda: b"label,definition\n", "no terms"),
        (lambda: b"pond\tA small lake.\n", "head one 'label'"),
        (lambda: b"thing,what it is\npond,A small lake.\n", "found 'thing', 'what it is'"),
        (lambda: "label\ncafé\n".encode("cp1252"), ":2: this is not UTF-8"),
        (lambda: "label\npond\n".encode("utf-16-le"), "nor UTF-16 with a byte-order mark"),
        (lambda: "label\npond\n".encode("utf-16-be"), "nor UTF-16 with a byte-order mark"),
        (lambda: "label\npond\n".encode("utf-32"), "nor UTF-16 with a byte-order mark"),
        (lambda: "label\n\u010a\npond".encode("utf-16")[:-1], ":3: this is not UTF-8"),
        (lambda: b"format-version: 1.2\n\n[Term]\nid: EX:1\n", "expected a table"),
        (lambda: b"<!DOCTYPE html>\n<p>Sign in", "expected a table"),
        (lambda: b'[\n {"label": "pond"}\n]', "expected a table"),
        (lambda: workbook(terms=TABLE)[:900], "not a readable XLSX"),
        (lambda: edited(workbook(terms=TABLE), b"<sheetData>", b"<sheetData>" + b" " * 2**25), "bytes unzipped"),
        (lambda: b"label\n" + b"a" * (limits.MAX_CELL_LENGTH + 1), ":2: more than .* characters in a cell"),
        (lambda: b"label\n" + b"a\n" * limits.MAX_TABLE_ROWS, "more than .* rows"),
        (lambda: b"label" + b"\n" * 2**21, "more than .* lines"),
        (lambda: b"label,id" + b"," * 20_000, "more than .* columns"),
        (lambda: b"label,id" + b"," * 16_000 + b"\na" * 2_000, "more than .* cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(make, message):
    with pytest.raises(RamaError, match=message):
        load(make())


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(RamaError, match=r"none\.tsv: No such file"):
        load_terms(tmp_path / "none.tsv")


CELLS = st.text(st.sampled_from("ab β\"',;\\\n|"), max_size=8)


@pytest.mark.filterwarnings("ignore:.*a quoted cell runs over")
@given(st.lists(st.tuples(CELLS, CELLS, CELLS).filter(lambda row: "".join(row).strip())), st.sampled_from("\t;,"))
def test_whatever_the_csv_module_writes_comes_back(table, delimiter):
    rows = read_rows(io.StringIO(saved([TABLE[0], *table], delimiter)))
    assert [row.cells for row in rows[1:]] == table


PIECES = [
    *("label", "ID", "LABEL", "parent", "parent id", "definition", "source", "synonym", "TYPE", "CLASS_TYPE", "C %"),
    *("SC % SPLIT=|", ">A a:b", "A IAO:0000115", "equivalent", "EX:1", "pond", " some ", "sep=", "|--|", "# ", "- "),
    *("AP", "AP SPLIT=|", "a:b 'c'", r"SC % SPLIT=\n", "\\", "~~", "parent label", "http://a/"),
    *"\t\t\t\n\n\n\r,;|\"' \0\ufeff()",
]
WRITABLE = [piece for piece in PIECES if piece != "\0"]  # which Python 3.10 cannot write as CSV
WORKBOOK = workbook(terms=TABLE)


@settings(max_examples=600)
@given(
    st.binary()
    | st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
    | st.lists(st.lists(st.sampled_from(WRITABLE), min_size=4, max_size=4), max_size=5).map(saved)
    | st.builds(lambda at, junk: WORKBOOK[:at] + junk + WORKBOOK[at + 1 :], st.integers(0, len(WORKBOOK)), st.binary())
)
def test_any_bytes_give_terms_or_one_clear_line(content):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RamaWarning)
        try:
            terms = load(content)
        except RamaError as error:
            assert str(error).startswith("terms:") and "\n" not in str(error)
        else:
            assert terms and all(term.label and all(term.parents) for term in terms)
            assert len({tuple((cell.header, cell.template) for cell in term.cells) for term in terms}) == 1
