"""report.html in a real browser, and what it saves through the real reader of review files."""

from dataclasses import replace

import pytest

from rama_obo.api.result import Result
from rama_obo.api.reviewing import load_review
from rama_obo.ontology import Ontology, Term
from rama_obo.values.match import Match
from rama_obo.values.new_term import NewTerm
from rama_obo.values.suggestions import Candidate, Child, Suggestion
from rama_obo.writers import report

webdriver = pytest.importorskip("selenium.webdriver")
launcher = pytest.importorskip("tests.report.browser")
Keys = webdriver.Keys

MARKUP = '=</script><img src=x> "$data" <!-- \u2028 &amp;'
ONTOLOGY = Ontology(
    [
        Term("EX:1", "water body"),
        Term("EX:2", "lake", "A large water body.", parents=("EX:1",)),
        Term("EX:3", "pond", "A small water body.", parents=("EX:1",)),
        Term("EX:4", "salt lake", parents=("EX:2",)),
        Term("EX:5", "kettle lake", parents=("EX:2",)),
        Term("EX:6", MARKUP, MARKUP, parents=("EX:1",)),
        Term("EX:7", "obsolete puddle", obsolete=True),
    ]
)


def candidates(*pairs, **first):
    labels = {"EX:10": "glacial lake", "EX:11": "tarn"}
    made = [
        Candidate(parent, labels.get(parent) or ONTOLOGY.label(parent), confidence, rank)
        for rank, (parent, confidence) in enumerate(pairs, 1)
    ]
    return (made[0]._replace(**first), *made[1:])


MATCH = Match("label", "EX:3", "pond", "pond")
RESULT = Result(
    ONTOLOGY,
    (
        Suggestion(
            NewTerm("glacial lake", "A 🏔 lake of meltwater.", "EX:10"),
            "confident",
            candidates(
                ("EX:2", 0.93),
                ("EX:11", 0.04),
                reasons=("the label ends in its name",),
                attention=((4, 8, 1.0), (12, 21, 0.4)),
                children=(Child("EX:5", "kettle lake", 0.7),),
            ),
            accepted=("EX:2",),
        ),
        Suggestion(NewTerm("tarn", id="EX:11"), "review", candidates(("EX:10", 0.5), ("EX:3", 0.3), ("EX:2", 0.1))),
        Suggestion(
            NewTerm("Pond", id="EX:12"), "duplicate", candidates(("EX:1", 0.9)), matches=(MATCH,), notes=(str(MATCH),)
        ),
        Suggestion(
            NewTerm(MARKUP + "!", MARKUP, "EX:4", synonyms=(MARKUP,)),
            "review",
            candidates(("EX:6", 0.2), reasons=(MARKUP,)),
            notes=(MARKUP,),
            barred="the ID is taken",
        ),
    ),
)


@pytest.fixture(scope="module")
def browser():
    if not (launcher.PROGRAM and launcher.DRIVER):
        pytest.skip("needs Chromium and chromedriver on the PATH")
    with launcher.chromium() as driver:
        yield driver


class Page:
    def __init__(self, browser, folder):
        self.browser, self.folder = browser, folder

    def open(self, result):
        result.write(self.folder, overwrite=True)
        launcher.show_report(self.browser, self.folder / "report.html")
        return self

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)"
        return self.browser.execute_script(script, selector)

    def click(self, selector):
        self.browser.find_element("css selector", selector).click()

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def save(self):
        path = self.folder / "downloads" / "suggestions.tsv"
        self.browser.execute_cdp_cmd(
            "Page.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(path.parent)}
        )
        self.click("#save")
        launcher.wait_until(self.browser, lambda: path.exists() and path.stat().st_size)
        return path

    def decisions(self):
        result = load_review(ONTOLOGY, self.save(), folder=self.folder)
        return {entry.label: (*entry.accepted, *entry.moved) for entry in result if entry.accepted}


@pytest.fixture
def page(browser, tmp_path):
    yield Page(browser, tmp_path / "my out").open(RESULT)
    assert [line for line in browser.get_log("browser") if "beforeunload" not in line["message"]] == []


def test_the_same_result_gives_the_same_page_which_loads_nothing():
    html = report.render(RESULT)
    assert html == report.render(replace(RESULT))
    assert "default-src 'none'" in html and html.count("</script>") == 2


def test_duplicates_and_warnings_come_first(page):
    assert page.texts(".row .label") == ["Pond", MARKUP + "!", "tarn", "glacial lake"]
    assert page.texts(".notes strong, .notes p") == [str(MATCH), "A small water body."]


def test_a_suggestion_shows_its_evidence_and_place(page):
    page.press(Keys.END)
    assert page.texts(".card .name > *") == ["lake", "EX:2", "tarn", "EX:11", "new"]
    assert page.texts(".confidence") == ["93%", "4%"]
    assert page.texts(".reasons li") == ["the label ends in its name"]
    assert page.texts("mark") == ["lake", "meltwater"]
    assert page.texts(".node") == ["water body", "lake", "glacial lake", "kettle lakemove here? 70%", "salt lake"]
    page.press(Keys.UP)
    assert page.texts(".node") == ["water body", "lake", "glacial lakenew", "tarn"]


def test_a_given_parent_stands_beside_the_best(page):
    tarn = RESULT[1]
    given = replace(tarn, candidates=(*tarn.candidates[:2], tarn.candidates[2]._replace(given=True)))
    page.open(Result(ONTOLOGY, (given, RESULT[0])))
    assert page.texts(".card strong") == ["glacial lake", "lake", "pond"]


def test_text_stays_text(page):
    page.press("j")
    assert page.texts(".definition, .notes strong, .card strong, .card p, .reasons li, .parent") == [MARKUP] * 6
    assert page.texts("img") == []


def test_filters(page):
    page.click("#filters .review")
    assert page.texts(".row .label") == [MARKUP + "!", "tarn"]
    page.click("#filters .all")
    page.press("/", "GLACIAL")
    assert page.texts(".row .label") == ["tarn", "glacial lake"]
    page.click("#open-only")
    assert page.texts(".row .label, h1") == ["tarn", "tarn"]
    page.click("#filters .duplicate")
    page.press("j", "1", Keys.ENTER)
    assert page.texts("main") == ["No term matches the filters."]


def test_saved_unchanged_it_is_the_review_file(page):
    assert page.save().read_bytes() == (page.folder / "suggestions.tsv").read_bytes()


def test_enter_takes_the_best_parent_but_no_duplicate_or_barred_row(page):
    page.press(Keys.ENTER * 4)
    assert page.decisions() == {"glacial lake": ("EX:2",), "tarn": ("EX:10",)}


def test_choosing_by_keyboard(page):
    page.press(Keys.END, "0", "k", "2", Keys.RIGHT, "a", "1", "u")
    assert page.decisions() == {"tarn": ("EX:3", "EX:2")}


def test_any_term_can_be_the_parent_and_children_move_on_request(page):
    page.press(Keys.END)
    page.click(".child input")
    page.press("k", "p", "puddle")
    assert page.texts(".found") == ["No term has these words."]
    page.press(Keys.BACKSPACE * 6, "ex:6", Keys.ENTER, Keys.ENTER)
    assert page.decisions() == {"glacial lake": ("EX:2", "EX:5"), "tarn": ("EX:6",)}
    assert "\t'=</script>" in (page.folder / "downloads" / "suggestions.tsv").read_text("utf-8").replace('"', "")


def test_a_move_ends_with_the_parent_that_offered_it(page):
    page.press(Keys.END)
    page.click(".child input")
    page.click(".node.ancestor")
    page.press("3")
    assert page.decisions() == {"glacial lake": ("EX:1",)}


def test_a_cycle_is_refused_and_other_faults_are_pointed_out(page):
    page.press(Keys.END, "k", "1", "j", "2")
    assert "cycle" in page.texts("#toast")[0] and page.texts(".verdict") == ["is_a lake"]
    page.press("k")
    page.click(".card:nth-child(3) input")
    assert "“lake” is implied by “glacial lake”" in page.texts(".notes")[0]
    page.press("j", "0", "k")
    assert "only once its new parent “glacial lake”" in page.texts(".notes")[0]


@pytest.mark.parametrize("leaves", [False, True], ids=["a reload", "a visit elsewhere"])
def test_choices_outlive(page, leaves):
    for key, parent in [("3", "lake"), ("2", "pond")] * 10:  # often, as a browser's storage may fail on some loads only
        page.press(Keys.END, "k", key)
        if leaves:
            page.browser.get("about:blank")
            page.open(RESULT)
        else:
            page.browser.refresh()
            launcher.wait_for_start_up(page.browser)
        page.press(Keys.END, "k")
        assert page.texts(".verdict") == [f"is_a {parent}"]
    assert page.decisions() == {"glacial lake": ("EX:2",), "tarn": ("EX:3",)}


def test_the_page_works_where_storage_is_forbidden(page):
    forbid = {"source": "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError') }"}
    script = page.browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", forbid)
    try:
        page.open(RESULT).press(Keys.END, "k", "2")
    finally:
        page.browser.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", script)
    assert page.decisions() == {"glacial lake": ("EX:2",), "tarn": ("EX:3",)}


def test_a_huge_batch_in_a_deep_wide_ontology_keeps_the_page_small(page):
    chain = [Term(f"EX:{n}", f"level {n}", parents=(f"EX:{n - 1}",) if n else ()) for n in range(5_000)]
    leaves = [Term(f"EX:a{n}", f"leaf {n}", parents=("EX:4999",)) for n in range(20_000)]
    best = (Candidate("EX:4999", "level 4999", 0.9, 1),)
    entries = tuple(Suggestion(NewTerm(f"new {n}", id=f"EX:b{n}"), "review", best) for n in range(20_000))
    page.open(Result(Ontology(chain + leaves), entries)).press(Keys.END, "1")
    assert page.texts("h1, .row.chosen .label") == ["new 19999"] * 2
    assert page.texts(".more") == ["… 4,993 levels", "… 19,994 more siblings"]
    assert len(page.texts("body *")) < 400
    assert page.save().read_text().count("\tyes\t") == 1
