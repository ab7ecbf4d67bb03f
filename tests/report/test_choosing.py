"""Choosing in the page, which tells the truth about the patch."""

import random
import re
import shutil

import pytest

import rama_obo
from rama_obo import NewTerm, Ontology, Term
from rama_obo.values.new_term import Cell
from tests.report.waters import SCORES, TERMS, WATERS

Keys = pytest.importorskip("selenium.webdriver").Keys
CREEKS = {"creek": ["river"], "burn": ["creek"]}
TARNS = {"tarn": ["glacial lake"], "high tarn": ["tarn"]}


def test_confident_children_follow_their_new_parent(waters):
    assert (waters.text("#tally"), waters.rows()["high tarn"]) == ("2 of 6 in the patch", "waits for tarn")
    waters.on("glacial lake")
    assert "“tarn” and “high tarn”" in waters.text(".consequences")
    waters.press("1")
    assert (waters.text("#tally"), waters.rows()["high tarn"]) == ("5 of 6 in the patch", "✓ tarn")
    assert waters.patched() == {"glacial lake": ["lake"], **TARNS, **CREEKS}
    assert "waits" not in waters.save().read_text()


@pytest.mark.filterwarnings("ignore:.*waits for")
def test_descendants_leave_the_patch_with_a_term(waters):
    waters.on("creek", "0")
    assert (waters.text("#tally"), waters.rows()["burn"]) == ("0 of 6 in the patch", "waits for creek")
    assert waters.patched() == {}


def test_a_hold_is_shown_until_a_choice_overrides_it(page):
    page.suggest([NewTerm("creek", holds=("its row is hidden",)), "burn"]).open()
    assert page.rows() == {"creek": "held · river?", "burn": "waits for creek"}
    assert page.texts(".notes.review li > *") == ["its row is hidden", "Held until you choose a parent"]
    page.press("1")
    assert (page.text(".notes .tag"), page.patched()) == ("Hold overridden", CREEKS)


def test_a_references_term_can_be_chosen_and_is_named_for_import(page):
    reference = Ontology([Term("REF:1", "stream", "Water that runs."), Term("REF:2", "mere", "A shallow lake.")])
    terms = [NewTerm("creek", parents=("stream",), holds=("its row is hidden",)), "mere"]
    page.suggest(terms, reference=reference).open()
    assert not page.texts("#imports") and "to import" in page.texts(".card .tag")
    page.on("creek", "3")
    assert page.text("#imports") == "To import with the patch: REF:1 (stream) from a reference"
    page.on("mere")
    assert "REF:2 (mere), which can be imported" in page.text(".notes") and "A shallow lake." in page.text(".notes")
    assert page.patched() == {"creek": ["stream"]}
    assert "REF:1" in page.suggest([*terms, "burn"], reference=reference).open().text("#imports")


def test_a_term_for_review_says_why(waters):
    waters.on("mere")
    assert "falls short of the 80%" in waters.text(".why")


def test_any_sibling_can_move_under_any_parent(waters):
    waters.on("mere", "p", "water body", Keys.ENTER)
    waters.move("river")
    waters.move("pond")
    waters.move("pond")
    assert waters.patched()["mere"] == ["water body", "river"]


def test_a_new_sibling_can_move_and_an_imported_one_cannot(waters):
    waters.on("glacial lake", "2")
    waters.on("mere", "2")
    assert waters.texts(".movable input:disabled + .node") == ["moat"]
    waters.move("glacial lake")
    assert waters.patched()["glacial lake"] == ["mere"]


def test_offered_children_lead_the_siblings(page):
    children = {"mere": {"kettle lake": 0.04, "fish pond": 0.8}}
    page.suggest(children=children).open().on("mere")
    assert page.texts(".movable > :not(input)") == ["fish pond", "move it? 80%", "kettle lake", "4%", "salt lake"]


def test_a_moved_child_says_which_parent_it_keeps(waters):
    waters.on("mere", "2", "m", "fish p", Keys.ENTER)
    assert "“fish pond” moves here and also stays under “fishery”" in waters.text(".consequences")
    assert waters.review().patch.outgrown == {"EX:9": {"EX:3"}}


def test_parents_and_moves_do_not_replace_each_other(waters):
    waters.on("mere", "2", Keys.LEFT)
    waters.move("salt lake")
    assert waters.patched()["mere"] == ["pond", "salt lake"]
    waters.press("1")
    assert waters.patched()["mere"] == ["lake", "salt lake"]
    waters.press("0")
    assert "No longer moved: “salt lake”" in waters.text("#toast")


def test_a_cycle_is_refused_and_an_implied_parent_pointed_out(waters):
    waters.on("glacial lake", "3")
    assert "cycle" in waters.text("#toast") and waters.text(".verdict") == "undecided"
    waters.press("1")
    waters.on("tarn", Keys.RIGHT, "a")
    assert "below it already: “lake”" in waters.text(".consequences") and waters.text(".verdict") == "is_a glacial lake"


def test_search(page):
    pools = [Term(f"EX:{n}", f"pool {n}", f"Pool number {n}.", parents=("EX:1",)) for n in range(10, 30)]
    page.ontology = Ontology([*WATERS.values(), *pools, Term("http://example.org/w#Étang", "étang")])
    page.suggest().open().on("tarn")

    def found(query):
        page.press(Keys.ESCAPE, "p", Keys.END, Keys.BACKSPACE * len(page.run("return other.value")), query)
        return page.texts(".found strong")

    assert found("tarn") == ["high tarn"]
    assert found("puddle") == [] and page.text(".found p") == "No term has these words."
    assert found("loch") == ["lake"] and page.texts(".found .aside") == ["also “loch”", "A large water body."]
    assert found("http://purl.obolibrary.org/obo/EX_6") == found("EX_6") == ["river"]
    assert found("etang") == found("example.org/w#") == ["étang"]
    assert len(found("pool")) == 8 and page.text(".found .more") == "… 12 more terms"
    page.press(Keys.DOWN * 10, Keys.UP)
    assert page.text(".found [aria-selected=true] > .aside") == "Pool number 19."
    page.press(Keys.ENTER, Keys.ENTER)
    assert page.rows()["tarn"] == "✓ pool 19"


def test_one_key_decides_a_family(page):
    labels = ["north mere", "south mere", "east mere", "west mere", "held mere", "given mere", "lagoon"]
    terms = [*labels[:4], NewTerm("held mere", holds=("hidden",)), NewTerm("given mere", parents=("lake",)), "lagoon"]
    page.suggest(terms, {label: {"lake": 0.5, "pond": 0.2} for label in labels}).open()
    page.on("west mere", "0")
    page.on("north mere", "2")
    assert page.text("#family") == "“south mere” and “east mere”"
    page.press("f")
    assert page.patched() == {"given mere": ["lake"]} | {label: ["pond"] for label in labels[:3]}
    page.press("u")
    assert page.patched() == {"given mere": ["lake"], "north mere": ["pond"]}


# Presses keys and ticks boxes at random. `draws` are numbers from 0 to 1.
MEDDLE = """const [draws] = arguments, any = (items) => items[Math.floor(draws.pop() * items.length)];
const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
while (draws.length > 4) {
  any(document.querySelectorAll(".row")).click();
  press(any(["x", "ArrowRight"]));
  const key = any(["1", "1", "2", "3", "a", "a", "0", "Enter", "Enter", "f", "r", "u", "tick", "tick", "tick"]);
  if (key === "tick") any(document.querySelectorAll(".movable input"))?.click();
  else press(key);
}"""


def random_batch(chance):
    """Rows that are held, duplicates, existing, barred, or named in another's axiom, and that rank each other."""
    terms = [*TERMS[:4], NewTerm("burn", holds=("hidden",)), NewTerm("Pond"), NewTerm("salt lake", id="EX:4")]
    terms += [NewTerm("mere", cells=(Cell("Axiom", "SC 'part of' some %", "creek"),)), NewTerm("rill", id="EX:6")]
    terms += [NewTerm("pool", parents=(chance.choice(["owl:Thing", "tarn", "Pond"]),))]
    names = [*SCORES, "pool", "row Pond", "lake", "lake", "pond", "river", "water body", "salt lake"]
    scores = {
        t.label: dict(zip(chance.sample(names, 3), [chance.choice([0.5, 0.9]), 0.3, 0.1], strict=True)) for t in terms
    }
    children = {term.label: {chance.choice(["lake", "kettle lake", "fish pond"]): chance.random()} for term in terms}
    return {"terms": terms, "scores": scores, "children": children, "move_children": chance.random() < 0.5}


@pytest.mark.filterwarnings("ignore::rama_obo.RamaWarning")
@pytest.mark.parametrize("seed", range(6))
def test_the_page_the_file_the_patch_and_the_next_run_agree(page, seed):
    chance = random.Random(seed)
    batch, sheet = random_batch(chance), page.folder / "suggestions.tsv"
    page.suggest(**batch).open()
    for turn in range(4):
        page.run(MEDDLE, [chance.random() for _ in range(40)])
        saved = page.save()
        result = rama_obo.load_review(WATERS, saved, folder=page.folder)
        rows = page.rows()
        ticked = {label: {*text[2:].split(", ")} for label, text in rows.items() if re.match("✓ \\D", text)}
        assert ticked == {e.label: {result.label(p) or p for p in e.accepted} for e in result if e.accepted}
        assert page.text("#tally").startswith(f"{len(result.patch.additions)} of ")
        assert {*page.texts(".row:has(.flag small) .label")} == {e.label for e in result if e.decision}
        said = [row.split("\t") for row in saved.read_text("utf-8").splitlines()]
        assert {(row[0], row[3]) for row in said if row[7] == "yes"} == {(e.id, p) for e in result for p in e.accepted}
        if turn == 1:
            shutil.copy(saved, sheet)
            page.suggest(**batch).open()
            assert [e.decision for e in rama_obo.load_review(WATERS, sheet)] == [e.decision for e in result]
            assert page.text("#unsaved, #lapsed") == "" and page.save().read_bytes() == sheet.read_bytes()
