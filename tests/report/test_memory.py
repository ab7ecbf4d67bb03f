"""Choices last: through reloads, other tabs and later runs."""

import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

import rama_obo
from rama_obo import NewTerm, RamaWarning
from rama_obo.values.id_range import IdRange
from tests.report.waters import SCORES, TERMS
from tests.review.conftest import EXAMPLES

Keys = pytest.importorskip("selenium.webdriver").Keys


def changed(label, /, **fields):
    return [replace(term, **fields) if term.label == label else term for term in TERMS]


def test_choices_outlive_the_page(waters):
    for turn in range(6):  # often, as a browser's storage may fail on some loads only
        waters.on("mere", "12"[turn % 2])
        if turn % 3:
            waters.browser.get("about:blank")
        assert waters.open().rows()["mere"] == ["✓ lake", "✓ pond"][turn % 2]
    assert waters.patched()["mere"] == ["pond"]


def test_the_page_reopens_where_it_was(waters):
    waters.click("#filters .confident")
    waters.press("/", "tarn", Keys.ENTER, "j")
    assert waters.open().texts("h1, [aria-pressed=true]") == ["4confident", "high tarn"]
    assert (list(waters.rows()), waters.run("return search.value")) == (["tarn", "high tarn"], "tarn")


def test_leaving_out_shows_and_lasts_and_enter_passes_by(waters):
    waters.on("mere", "0")
    assert waters.open().texts("h1, .verdict") == ["mere", "left out"]
    waters.press(Keys.ENTER)
    assert waters.rows()["mere"] == "left out"
    assert waters.review()[-1].decision == rama_obo.Decision()
    waters.on("mere", Keys.RIGHT, Keys.ENTER)
    assert waters.rows()["mere"] == "✓ pond"
    waters.on("mere", "r")
    assert waters.rows()["mere"] == "lake?"


def test_unsaved_choices_are_counted(waters):
    waters.on("mere", "1", "k", "2")
    assert waters.text("#unsaved") == waters.open().text("#unsaved") == "2 unsaved choices"
    waters.save()
    assert waters.text("#unsaved") == waters.open().text("#unsaved") == ""
    waters.on("mere", "r")
    assert waters.text("#unsaved") == "1 unsaved choice"


def test_the_page_says_when_the_browser_cannot_remember(page):
    report = page.suggest().folder / "report.html"
    forbid = "<script>IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError') }</script>"
    report.write_text(report.read_text("utf-8").replace("<head>", f"<head>{forbid}"), "utf-8")
    page.open().on("mere", "2")
    assert "cannot remember" in page.text("#unsaved") and page.patched()["mere"] == ["pond"]


@pytest.mark.parametrize(
    ("terms", "options"),
    [
        (changed("creek", label="creak")[::-1], {}),
        (changed("glacial lake", definition="A better definition."), {}),
        (changed("glacial lake", label="glacier lake"), {}),
        (TERMS, {"id_range": IdRange("1", "me", "http://purl.obolibrary.org/obo/EX_", 1, 20, 40)}),
    ],
    ids=["another row", "the parent's definition", "the parent's label", "minted IDs"],
)
def test_a_choice_that_was_never_saved_outlives_a_new_run(waters, terms, options):
    waters.on("mere", "p", "glacial", Keys.ENTER, Keys.ENTER)
    waters.on("burn", "0")
    waters.suggest(terms, **options).open()
    assert waters.rows()["mere"].startswith("waits for glaci") and waters.rows()["burn"] == "left out"
    assert (waters.text("#unsaved"), waters.text("#lapsed")) == ("2 unsaved choices", "")


def test_the_page_names_the_choices_that_a_new_run_cannot_keep(waters):
    waters.on("mere", "2")
    waters.on("high tarn", "2")
    waters.on("burn", "1")
    waters.on("glacial lake", "p", "creek", Keys.ENTER, Keys.ENTER)
    waters.on("creek", "2")
    waters.on("tarn", "p", "salt", Keys.ENTER, Keys.ENTER)
    later = [*TERMS[:2], replace(TERMS[2], holds=("its row is hidden",)), TERMS[4], NewTerm("mere")]
    assert waters.suggest(later, SCORES | {"burn": {}}).open().texts("#lapsed li") == [
        "burn (under creek): a term that it names is gone",
        "creek (under water body): the term has changed, or is no longer in the table",
        "glacial lake (under creek): a term that it names is gone",
        "high tarn (under lake): it is held now: its row is hidden",
        "mere (under pond): the term has changed, or is no longer in the table",
    ]
    assert waters.patched() == {"tarn": ["salt lake"]}
    assert waters.suggest().open().rows()["mere"] == "✓ pond"  # until they are forgotten, they come back
    waters.suggest(later).open().click("#lapsed button")
    assert not waters.open().texts("#lapsed")


def test_a_stored_choice_never_closes_a_cycle_with_a_new_suggestion(waters):
    waters.on("mere", "p", "glacial", Keys.ENTER, Keys.ENTER)
    waters.suggest(scores=SCORES | {"glacial lake": {"mere": 0.9}}).open()
    assert waters.texts("#lapsed li") == ["mere (under glacial lake): it would close a cycle"]


def test_the_page_and_a_spreadsheet_take_turns(waters):
    sheet = waters.folder / "suggestions.tsv"
    waters.on("mere", "1")
    waters.on("glacial lake", "1")
    shutil.copy(waters.save(), sheet)
    waters.on("mere", "2")  # after the last save, so the file is behind
    waters.on("creek", "2")
    text = sheet.read_text().replace("glacial lake\t1\tEX:2", "glacial lake\t1\tEX:6")
    sheet.write_text(text.replace("creek\t1\tEX:6", "creek\t1\tEX:3"))
    sheet.write_text(sheet.read_text().replace("EX:6\tlake", "EX:6\t").replace("EX:3\triver", "EX:3\t"))
    rows = waters.suggest().open().rows()
    assert [rows[label] for label in ("mere", "glacial lake", "creek")] == ["✓ pond", "✓ river", "✓ pond"]
    assert waters.texts("#lapsed li") == ["creek (under water body): the review file has another decision"]
    assert waters.text("#unsaved") == "1 unsaved choice"


def test_overwrite_discards_the_pages_choices_for_good(waters):
    waters.on("mere", "2")
    assert waters.suggest(overwrite=True).suggest().open().rows()["mere"] == "lake?"
    waters.on("mere", "1")
    assert waters.suggest().open().rows()["mere"] == "✓ lake"
    assert waters.suggest(overwrite=True).open().rows()["mere"] == "lake?"


def test_another_folder_has_its_own_choices(waters):
    waters.on("mere", "2")
    waters.folder = shutil.copytree(waters.folder, waters.folder.with_name("copy"))
    assert waters.open().rows()["mere"] == "lake?"


@pytest.mark.filterwarnings("ignore:.*waits for")
def test_two_tabs_share_their_choices(waters):
    older = waters.new_tab()
    waters.on("mere", "2")
    waters.browser.switch_to.window(older)
    waters.wait_until(lambda: waters.rows()["mere"] == "✓ pond")
    waters.on("creek", "0")
    assert waters.patched() == waters.open().patched() == {"mere": ["pond"]}


def test_a_stale_tab_loads_the_newer_report_once_that_is_opened(waters):
    waters.on("mere", "2")
    older = waters.suggest([*TERMS, "rill"]).new_tab()
    waters.browser.switch_to.window(older)
    waters.wait_for_reload()
    assert "rill" in waters.rows() and waters.rows()["mere"] == "✓ pond"


def test_a_file_from_a_stale_tab_drops_no_newer_row(waters):
    waters.suggest([*TERMS, "rill"], SCORES | {"rill": {"river": 0.9}, "burn": {"river": 0.9}})
    waters.on("mere", "2")
    with pytest.warns(RamaWarning, match="of an earlier run and lacks 'rill'"):
        assert waters.patched() == {"creek": ["river"], "burn": ["river"], "mere": ["pond"], "rill": ["river"]}
    assert waters.open().rows()["mere"] == "✓ pond"


def test_the_command_after_saving_stays_and_works_from_anywhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page.ontology = shutil.copytree(EXAMPLES, "cook's 100% é") + "/kitchen.obo"
    page.suggest(["feta"], {"feta": {"cheese": 0.5}}).open()
    page.run("const now = setTimeout; setTimeout = (action) => now(action)")  # time passes at once
    page.press("1")
    shutil.move(page.save(), page.folder / "suggestions.tsv")
    command = page.text("#saved code").replace("rama-obo", f"'{sys.executable}' -m rama_obo", 1)
    subprocess.run(command, shell=True, cwd=EXAMPLES.parent, check=True)
    assert "feta" in (page.folder / "patch.tsv").read_text()
