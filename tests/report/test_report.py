"""What report.html shows of a result, in real browsers."""

from dataclasses import replace

import pytest

from rama_obo.api.result import Result
from rama_obo.ontology import Ontology, Term
from rama_obo.values.decision import Decision
from rama_obo.values.match import Match
from rama_obo.values.new_term import NewTerm
from rama_obo.values.suggestions import Candidate, Child, Suggestion
from rama_obo.writers import report

Keys = pytest.importorskip("selenium.webdriver").Keys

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
                attention=((4, 8, 0.3), (12, 21, 0.1)),
                children=(Child("EX:5", "kettle lake", 0.7),),
            ),
            accepted=("EX:2",),
            proposal=Decision("EX:2"),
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


@pytest.fixture
def page(page):
    page.ontology = ONTOLOGY
    return page.open(RESULT)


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
    assert page.run(
        "return [...document.querySelectorAll('mark')].map((e) => +e.style.getPropertyValue('--share'))"
    ) == [0.3, 0.1]
    assert page.texts(".node") == ["water body", "lake", "glacial lake", "kettle lake", "salt lake"]
    assert page.texts(".movable small") == ["move it? 70%"]
    page.press(Keys.UP)
    assert page.texts(".node") == ["water body", "lake", "glacial lakenew", "tarn"]
    assert not page.texts("mark") and "Shaded" not in page.text(".term")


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
    assert page.patched() == {"glacial lake": ["lake"], "tarn": ["glacial lake"]}


def test_choosing_by_keyboard(page):
    page.press(Keys.END, "0", "k", "2", Keys.RIGHT, "a", "1", "u")
    assert page.patched() == {"tarn": ["pond", "lake"]}


def test_a_parent_that_looks_like_a_formula_is_saved_as_text(page):
    page.on("tarn", "p", "ex:6", Keys.ENTER, Keys.ENTER)
    assert page.patched()["tarn"] == [MARKUP]
    assert "\t'=</script>" in page.save().read_text("utf-8").replace('"', "")


def test_enter_works_after_a_filter_is_chosen_by_keyboard(page):
    page.press("/", Keys.TAB * 3, Keys.ENTER, "j", Keys.ENTER)
    assert page.rows() == {MARKUP + "!": "its ID cannot be used", "tarn": "✓ glacial lake"}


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
