"""Rows that stay out of the patch until a curator says yes."""

import pytest

import rama_obo
from rama_obo import NewTerm, Ontology, Term
from rama_obo.placement.plausibility import as_ranked, is_far
from rama_obo.values.ranking import RankedParent, Ranking

BREAD = {"bread": 0.99, "flatbread": 0.004, "yeast bread": 0.003}
HELD = [
    (NewTerm("rye", parents=("knife",)), "KITCHEN:0000060 (knife) is far from every likely one"),
    (NewTerm("rye", parents=("bread", "knife")), "(knife) is far"),
    (NewTerm("rye", parents=("bread", "braed")), '"braed" is unknown'),
    (NewTerm("rye", holds=("row 3 is hidden",)), "row 3 is hidden"),
    (NewTerm("rye", "a baked good made from a dough of flour and  water"), "same definition as KITCHEN:0000004"),
    (NewTerm("pitta", parents=("bread",)), 'shares the name "pitta"'),
    (NewTerm("Bagels", parents=("bread",)), "is spelled nearly like"),
    (NewTerm("bread of soda"), "seems to mean the same as KITCHEN:0000013 (soda bread)"),
    (NewTerm("long loaf", parents=("bread",)), "seems to mean the same as KITCHEN:0000010 (baguette)"),
    (NewTerm("spider pan", parents=("bread",)), "matches the obsolete term"),
    (
        NewTerm("rye", parents=("KITCHEN:0000005",), parent_labels=(("KITCHEN:0000005", "bread"),)),
        'KITCHEN:0000005 (flatbread) is labelled "bread", which is KITCHEN:0000004',
    ),
    (NewTerm("rye", parents=("KITCHEN:0000004",), parent_labels=(("KITCHEN:0000004", "loaf"),)), 'labelled "loaf"'),
]


@pytest.mark.parametrize(("term", "reason"), HELD)
def test_a_held_row_says_why_and_one_yes_lifts_it(scripted, kitchen, ids, edit, tmp_path, term, reason):
    suggester = scripted({term.label: BREAD}, meanings={"long loaf": "baguette"})
    result = suggester.suggest([term], accept="all")
    assert (result[0].status, result[0].accepted) == ("review", ())
    assert reason in result[0].holds[0] and reason in result.records()[0]["note"]
    assert suggester.suggest([term], accept="all", ignore_holds=True).patch

    result.write(tmp_path)
    assert rama_obo.load_review(kitchen, tmp_path / "suggestions.tsv")[0].holds == result[0].holds
    edit(tmp_path / "suggestions.tsv", term.label, accept="yes")
    (entry,) = rama_obo.load_review(kitchen, tmp_path / "suggestions.tsv")
    assert (entry.accepted, entry.holds) == ((ids["bread"],), result[0].holds)


def test_a_term_of_the_same_meaning_is_one_match_unless_it_was_given_as_the_parent(scripted, ids):
    meanings = {"long loaf": "baguette", "baguettes": "baguette", "ficelle": "baguette"}
    rows = [NewTerm("long loaf"), NewTerm("baguettes"), NewTerm("ficelle", parents=("baguette",))]
    result = scripted({label: {"baguette": 0.9} for label in meanings}, meanings=meanings).suggest(rows)
    assert [[match.kind for match in entry.matches] for entry in result] == [["meaning"], ["spelling"], []]
    assert [entry.status for entry in result] == ["review", "review", "confident"]
    assert "It seems to mean the same as" in result.markdown()


def test_the_dragged_id_of_a_parent_offers_the_term_of_its_label(scripted, ids):
    rows = [{"label": "rye", "parent ID": ids["flatbread"], "parent label": "cake"}]
    (entry,) = scripted({"rye": BREAD}).suggest(rows, top=1)
    assert [(c.parent_label, c.note) for c in entry.candidates[1:]] == [
        ("flatbread", "given parent"),
        ("cake", "perhaps the given parent"),
    ]


@pytest.mark.parametrize("label", ["Frying  Pan", "frying pans", "skillet"])
def test_any_name_of_a_parent_agrees_with_its_id(scripted, ids, label):
    (entry,) = scripted().suggest([{"label": "a", "parent ID": ids["frying pan"], "parent label": label}])
    assert entry.accepted == (ids["frying pan"],)


def test_a_second_given_parent_that_is_near_is_patched_but_not_confident(scripted):
    terms = [NewTerm("rye", parents=("bread", "cake")), NewTerm("spelt", parents=("bread", "food"))]
    rye, spelt = scripted({"rye": BREAD, "spelt": BREAD}).suggest(terms)
    assert (rye.status, len(rye.accepted), spelt.status) == ("review", 2, "confident")


def test_rows_do_not_vouch_for_a_parent_that_they_share(scripted):
    scores = {"rye": {**BREAD, "spelt": 0.1}, "spelt": {**BREAD, "rye": 0.1}}
    assert all(entry.holds for entry in scripted(scores).suggest([NewTerm(x, parents=("knife",)) for x in scores]))


def test_a_given_parent_may_be_a_row_that_belongs_near(scripted):
    terms = [NewTerm("rye", parents=("dark bread",)), "dark bread"]
    assert scripted({"rye": BREAD, "dark bread": BREAD}).suggest(terms, independent=True)[0].accepted


# Thirty families of a parent and nine children, under one root.
WIDE = Ontology(
    [Term("EX:root", "root")]
    + [Term(f"EX:{f}", f"family {f}", parents=("EX:root",)) for f in range(30)]
    + [Term(f"EX:{f}.{n}", f"member {f} {n}", parents=(f"EX:{f}",)) for f in range(30) for n in range(9)]
    + [Term("EX:young", "young", parents=("EX:9.0",)), Term("EX:nephew", "nephew", parents=("EX:9.1",))]
)
ELEVEN = {f"EX:{family}.0": 0.009 - family / 10_000 for family in range(11)}


@pytest.mark.parametrize(
    ("parent", "far"),
    [
        *((near, False) for near in ("EX:9.0", "EX:9", "EX:root", "owl:Thing", "EX:young", "EX:9.5")),
        *((far, True) for far in ("EX:10.0", "EX:10", "EX:nephew")),
    ],
)
def test_what_is_far_does_not_depend_on_how_many_parents_are_listed(scripted, parent, far):
    ranking = Ranking(tuple(RankedParent(*pair) for pair in ELEVEN.items()))
    assert is_far(parent, ranking, as_ranked(WIDE, {})) == far
    for top in (1, 20):
        (entry,) = scripted({"a": ELEVEN}, ontology=WIDE).suggest([NewTerm("a", parents=(parent,))], top=top)
        assert bool(entry.holds) == far


@pytest.mark.parametrize(("chance", "far"), [(0.001, True), (0.05, False)])
def test_in_a_small_ontology_a_low_rank_needs_a_real_chance(scripted, chance, far):
    scores = {"bread": 0.7, "flatbread": 0.1, "yeast bread": 0.1, "bread knife": chance}
    assert bool(scripted({"rye": scores}).suggest([NewTerm("rye", parents=("knife",))])[0].holds) == far


@pytest.mark.parametrize(
    ("term_id", "reason"),
    [
        ("kitchen:0000101", "is unlike the ontology's own, such as KITCHEN:0000001"),
        ("KITCHN:0000103", "is unlike"),
        ("KITCHEN:00000104", "is unlike"),
        ("KITCHEN:0000I04", "is unlike"),
        ("ENVO:00000020", "is unlike"),
        ("http://example.org/KITCHEN_0000101", "is unlike"),
        ("KITCHEN:36", "differs only in case or padding from KITCHEN:0000036 (root vegetable)"),
        ("kitchen:0000060", "from KITCHEN:0000060 (knife)"),
    ],
)
def test_a_slip_in_an_id_holds_the_row_but_leaves_its_ranking_alone(scripted, kitchen, edit, tmp_path, term_id, reason):
    result = scripted({"rye": BREAD, "dark rye": {"rye": 0.9}}).suggest([NewTerm("rye", id=term_id), "dark rye"])
    assert reason in result[0].notes[0] and not result.patch
    assert [entry.status for entry in result] == ["confident", "confident"]
    assert result[1].candidates[0].parent_id == term_id
    result.write(tmp_path)
    edit(tmp_path / "suggestions.tsv", "rye", accept="yes")
    assert rama_obo.load_review(kitchen, tmp_path / "suggestions.tsv").patch.additions[0].id == term_id


@pytest.mark.parametrize(
    ("own", "term_id", "held"),
    [
        (["EX:0000001", "EX:01000002"], "EX:0000003", False),
        (["EX:0000001", "EX:01000002"], "EX:01000003", False),
        (["EX:0000001", "EX:01000002"], "EX:1000002", True),
        (["EX:0000001", "EX:0000002"], "TEMP:0123abc", False),
        (["EX:C001", "EX:C002"], "EX:C003", False),
        (["EX:C001", "EX:C002"], "EX:c003", True),
        (["http://e.org/o#Lake", "http://e.org/o#Pond"], "http://e.org/o#Type2Tarn", False),
        (["http://e.org/o#Lake", "http://e.org/o#Pond"], "http://e.org/p#Tarn", True),
        (["http://e.org/o/EX_001", "http://e.org/o/EX_002"], "EX:003", False),
        (["http://e.org/o/EX_001", "http://e.org/o/EX_002"], "EX:0003", True),
    ],
)
def test_an_id_is_judged_by_the_ontologys_own(scripted, own, term_id, held):
    ontology = Ontology(Term(each, f"term {n}") for n, each in enumerate(own))
    (entry,) = scripted(ontology=ontology).suggest([NewTerm("tarn", id=term_id, parents=(own[0],))])
    assert (bool(entry.holds), bool(entry.accepted)) == (held, not held)
