from graphlib import TopologicalSorter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rama_obo
from rama_obo import NewTerm, Ontology, RamaError, Term
from rama_obo.ontology import reachable
from rama_obo.values.id_range import IdRange
from rama_obo.values.new_term import Cell


def first(result):
    return {entry.label: entry.candidates[0].parent_label for entry in result}


def accepted(result):
    return {entry.label: [result.label(parent) for parent in entry.accepted] for entry in result}


@pytest.mark.parametrize(
    ("accept", "expected"),
    [
        ("confident", {"feta": ["cheese"], "kefir": [], "bagel": [], "rye": ["food"]}),
        ("all", {"feta": ["cheese"], "kefir": ["yogurt"], "bagel": [], "rye": ["food"]}),
        ("none", {"feta": [], "kefir": [], "bagel": [], "rye": []}),
    ],
)
def test_what_is_accepted(scripted, accept, expected):
    scores = {"feta": {"cheese": 0.8}, "kefir": {"yogurt": 0.79}, "bagel": {"bread": 0.99}, "rye": {"bread": 0.9}}
    terms = ["feta", "kefir", "bagel", NewTerm("rye", parents=("food",))]
    result = scripted(scores).suggest(terms, accept=accept)
    assert accepted(result) == expected
    assert [entry.status for entry in result] == ["confident", "review", "duplicate", "review"]


def test_a_term_enters_only_with_its_new_parent(scripted):
    scores = {"penne": {"tube": 0.9}, "tube": {"pasta": 0.9}, "pasta": {"food": 0.5}}
    result = scripted(scores).suggest(list(scores))
    assert not result.patch
    assert "waits for its new parent" in result[0].notes[0]
    assert accepted(scripted(scores).suggest(list(scores), accept="all"))["penne"] == ["tube"]


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("SC % SPLIT=|", "'part of' some wok|'part of' some 'tea set'"),
        ("SC 'part of' some %", "tea set"),
        ("EC %", "(KITCHEN:0000200)"),
    ],
)
def test_a_term_enters_only_with_the_new_terms_that_its_axioms_name(scripted, template, value):
    terms = [NewTerm("lid", cells=(Cell("Axiom", template, value),)), NewTerm("tea set", id="KITCHEN:0000200")]
    suggester = scripted({"lid": {"food": 0.9}, "tea set": {"food": 0.5}})
    result = suggester.suggest(terms)
    assert not result.patch and 'waits for "tea set"' in result[0].notes[0]
    assert len(suggester.suggest(terms, accept="all").patch.additions) == 2


def test_a_duplicate_parent_stands_for_the_existing_term(scripted, ids):
    scores = {"feta": {"row cheese": 0.9, "cheese": 0.3, "food": 0.1}, "cheese": {"cheese": 0.9}}
    result = scripted(scores).suggest(["feta", "cheese", NewTerm("brie", parents=("Cheese",))], positions=5)
    assert [(c.parent_id, c.confidence) for c in result[0].candidates] == [(ids["cheese"], 0.9), (ids["food"], 0.1)]
    assert [position.parent_id for position in result[0].positions] == [ids["cheese"], ids["food"]]
    assert result[0].accepted == result[2].accepted == (ids["cheese"],)
    assert result[1].status == "duplicate"


@pytest.mark.parametrize(
    ("term", "parents"),
    [
        (NewTerm("Lake"), ["EX:2", "EX:1"]),
        (NewTerm("lake", "still  water"), ["EX:2", "EX:1"]),
        (NewTerm("pond", "Small water."), ["EX:1", "EX:3"]),
        (NewTerm("lake", "A red pigment."), ["EX:2", "EX:1", "EX:3"]),
        (NewTerm("lake", parents=("EX:3",)), ["EX:2", "EX:1", "EX:3"]),
        (NewTerm("bank"), ["EX:4", "EX:5"]),
        (NewTerm("bank", "A shore."), ["EX:5"]),
    ],
)
def test_a_duplicate_ranks_a_homonym_but_not_its_twin(scripted, term, parents):
    texts = [("water", ""), ("pond", ""), ("lake", "Still water."), ("bank", "A shore."), ("bank", "A slope.")]
    ontology = Ontology(Term(f"EX:{number}", *text) for number, text in enumerate(texts, 1))
    scores = {"EX:4": 0.9, "EX:5": 0.1} if term.label == "bank" else {"EX:2": 0.9, "EX:1": 0.5, "EX:3": 0.1}
    (entry,) = scripted({term.label: scores}, ontology=ontology).suggest([term], positions=5)
    assert entry.status == "duplicate"
    assert [(each.rank, each.parent_id) for each in entry.candidates] == list(enumerate(parents, 1))
    assert [position.parent_id for position in entry.positions] == parents


@pytest.mark.parametrize("label", ["eggplant", "spider pan", "croisant"])
def test_a_near_match_goes_to_review(scripted, label):
    (entry,) = scripted({label: {"food": 0.99}}).suggest([label])
    assert (entry.status, entry.accepted) == ("review", ())
    assert entry.matches[0].id in entry.notes[0]


@pytest.mark.parametrize("order", ["abc", "cba", "bac"])
def test_a_cycle_breaks_where_least_is_lost(scripted, order):
    # The second choice of `a` lies below it, so what it would really lose is 0.8.
    scores = {"a": {"b": 0.9, "c": 0.85, "food": 0.1}, "b": {"a": 0.8, "tea": 0.6}, "c": {"a": 0.99}}
    result = scripted(scores).suggest(list(order))
    assert first(result) == {"a": "b", "b": "tea", "c": "a"}
    assert "would close a cycle" in result[order.index("b")].notes[0]


def test_a_given_parent_is_never_the_edge_that_breaks(scripted):
    scores = {"a": {"food": 0.9}, "b": {"a": 0.99, "tea": 0.1}}
    result = scripted(scores).suggest([NewTerm("a", parents=("b",)), "b"], accept="all")
    assert accepted(result) == {"a": ["b"], "b": ["tea"]}


def test_given_parents_in_a_cycle_are_reported(scripted):
    terms = [NewTerm("a", parents=("b",)), NewTerm("b", parents=("a",)), NewTerm("c", parents=("c",))]
    result = scripted({"a": {"b": 0.9}, "b": {"a": 0.2, "tea": 0.1}}).suggest(terms)
    assert not result.patch
    assert all("would close a cycle" in entry.notes[0] for entry in result[1:])


def test_a_given_parent_is_kept_and_a_better_one_shown(scripted, ids):
    scores = {"feta": {"fresh cheese": 0.9, "cheese": 0.2}, "chai": {"tea": 0.9, "food": 0.3}}
    terms = [NewTerm("feta", parents=("cheese",)), NewTerm("chai", parents=(ids["coffee"],))]
    feta, chai = scripted(scores).suggest(terms, top=2)
    assert (feta.accepted, chai.accepted) == ((ids["cheese"],), (ids["coffee"],))
    assert "(fresh cheese) is more specific than the given parent" in feta.notes[0]
    assert "(tea) ranks first, and not the given parent" in chai.notes[0]
    assert [(c.rank, c.given) for c in chai.candidates] == [(1, False), (2, False), (None, True)]


def test_a_further_given_parent_is_not_set_against_the_first(scripted, ids):
    (feta,) = scripted({"feta": {"cheese": 0.9, "tea": 0.1}}).suggest([NewTerm("feta", parents=("cheese", "tea"))])
    assert (feta.status, feta.notes) == ("review", (f"the further given parent {ids['tea']} (tea) is unlikely",))


def test_a_given_parent_that_another_implies_is_left_out(scripted):
    terms = [NewTerm("feta", parents=("food", "brined", "owl:Thing", "tea")), NewTerm("brined", parents=("cheese",))]
    assert accepted(scripted().suggest(terms))["feta"] == ["brined", "tea"]


SMALL = Ontology(
    [
        Term("EX:1", "water", alt_ids=("EX:0000011",)),
        Term("EX:2", "bank", parents=("EX:1", "UP:1")),
        Term("EX:3", "bank", parents=("EX:1",)),
        Term("EX:0000010", "obsolete mere", obsolete=True, replaced_by=("EX:5",)),
        Term("EX:5", "lake", parents=("EX:1",), synonyms=("loch",)),
        Term("EX:6", "tarn", parents=("EX:5",)),
        Term("EX:7", "stray"),
        Term("OTHER:1", "foreign", parents=("EX:1",)),
    ]
)


@pytest.mark.parametrize(
    ("text", "parent"),
    [("EX_5", "EX:5"), ("http://purl.obolibrary.org/obo/EX_5", "EX:5"), ("EX:0000011", "EX:1"), ("UP:1", "UP:1")],
)
def test_a_given_parent_in_other_spellings(scripted, text, parent):
    assert scripted(ontology=SMALL).suggest([NewTerm("pond", parents=(text,))])[0].accepted == (parent,)


@pytest.mark.parametrize(
    ("text", "problem", "options"),
    [
        ("EX:99", "is unknown", []),
        ("loch", "is unknown", ["EX:5"]),
        ("bank", "is ambiguous", ["EX:2", "EX:3"]),
        ("EX:0000010", "is obsolete", ["EX:5"]),
        ("mere", "is obsolete", ["EX:5"]),
        ("obsolete mere", "is obsolete", ["EX:5"]),
    ],
)
def test_an_unusable_given_parent_is_not_replaced_by_a_guess(scripted, text, problem, options):
    (entry,) = scripted({"pond": {"water": 0.99}}, ontology=SMALL).suggest([NewTerm("pond", parents=(text,))])
    assert (entry.status, entry.accepted) == ("review", ())
    assert f'"{text}" {problem}' in entry.notes[0]
    assert [candidate.parent_id for candidate in entry.candidates[1:]] == options


@pytest.mark.parametrize("term_id", ["EX:5", "EX:0000010", "EX:0000011", "OTHER:1", "17", "EX:1 2", "EX:20"])
def test_an_id_that_cannot_be_used_never_reaches_the_patch(scripted, term_id):
    label = "foreign" if term_id == "OTHER:1" else "pond"
    terms = [NewTerm(label, id=term_id, parents=("EX:6",)), NewTerm("pool", id="EX:20"), NewTerm("puddle", id="EX:20")]
    suggester = scripted({label: {"tarn": 0.99}, "pool": {"lake": 0.99}}, ontology=SMALL)
    result = suggester.suggest(terms, accept="all")
    assert (result[0].id, result[0].status) == (term_id, "review")
    assert term_id in result[0].barred
    assert not result.patch
    assert not any(term.id in SMALL for call in suggester.ranker.calls for term in call)


def test_a_barred_row_is_no_parent(scripted):
    terms = [NewTerm("pond", id="EX:5"), NewTerm("a", parents=("EX:5",)), NewTerm("b", parents=("pond",)), "c"]
    result = scripted({"c": {"pond": 0.9, "water": 0.1}}, ontology=SMALL).suggest(terms)
    assert not result.patch
    assert result[3].candidates[0].parent_id == "EX:1"


def test_an_existing_term_only_gains_a_parent(scripted):
    scores = {"stray": {"lake": 0.9}, "tarn": {"EX:2": 0.9}, "lake": {"water": 0.9}, "water": {"tarn": 0.9}}
    ids = {"stray": "EX:7", "tarn": "EX:6", "lake": "EX:5", "water": "EX:1"}
    suggester = scripted(scores, ontology=SMALL)
    result = suggester.suggest([NewTerm(label, "New words.", term_id) for label, term_id in ids.items()])
    assert [entry.status for entry in result] == ["confident", "review", "confident", "review"]
    assert [(each.id, each.term, each.parents[0].id) for each in result.patch.additions] == [("EX:7", None, "EX:5")]
    assert [len(call) for call in suggester.ranker.calls] == [1, 1, 1, 1]


def test_temporary_ids_depend_on_the_term_alone(scripted):
    one = scripted().suggest([("a", "x"), ("a", "y"), NewTerm("a", "y", synonyms=("z",))])
    other = scripted().suggest(["b", ("a", "y")])
    assert len({entry.id for entry in (*one, other[0])}) == 4
    assert one[1].id == other[1].id
    assert "TEMP" in one[0].id


def test_minted_ids_skip_all_that_are_taken(scripted):
    id_range = IdRange("1", "me", "http://purl.obolibrary.org/obo/EX_", 7, 7, 13)
    terms = ["a", "lake", NewTerm("b", id="EX:0000009"), "c", "d"]
    result = scripted(ontology=SMALL).suggest(terms, id_range=id_range)
    assert [entry.id for entry in result if entry.label != "lake"] == [f"EX:{number:07}" for number in (8, 9, 12, 13)]
    with pytest.raises(RamaError, match="too few unused IDs"):
        rama_obo.suggest(SMALL, [*terms, "e"], id_range=id_range, encoder="no/such-encoder")


def test_a_second_parent_is_offered_only_by_the_ontologys_habit(scripted):
    scores = {"pond": {"lake": 0.9, "water": 0.8, "tarn": 0.7, "EX:2": 0.6, "EX:3": 0.55}}
    (entry,) = scripted(scores, ontology=SMALL).suggest(["pond"], accept="all")
    assert [candidate.parent_id for candidate in entry.candidates if candidate.second] == ["EX:2"]
    assert entry.accepted == ("EX:5",)
    (entry,) = scripted({"chai": {"tea": 0.9, "dairy product": 0.8}}).suggest(["chai"])
    assert not any(candidate.second for candidate in entry.candidates)


def test_children_move_only_on_request_and_never_imported_ones(scripted):
    children = {"still water": {"lake": 0.9, "foreign": 0.9, "EX:2": 0.2, "tarn": 0.9, "water": 0.9}}
    suggester = scripted({"still water": {"water": 0.9}}, children, SMALL)
    (shown,) = suggester.suggest(["still water"])
    assert (len(shown.candidates[0].children), shown.moved) == (5, ())
    assert suggester.suggest(["still water"], move_children=True)[0].moved == ("EX:5",)


ROWS = [f"row{letter}{letter}" for letter in "abcdef"] + ["lake", "tarn"]
NAMES = st.sampled_from([*ROWS, "water", "stray", "EX:2"])


@given(
    st.fixed_dictionaries({row: st.dictionaries(NAMES, st.floats(0, 1), min_size=1, max_size=4) for row in ROWS}),
    st.fixed_dictionaries({row: st.lists(NAMES, max_size=2) for row in ROWS}),
    st.dictionaries(st.sampled_from(ROWS), st.dictionaries(st.sampled_from(["lake", "tarn", "water"]), st.just(0.9))),
    st.permutations(ROWS),
)
def test_any_scores_give_a_consistent_batch(scripted, scores, parents, children, order):
    terms = [NewTerm(row, id={"lake": "EX:5"}.get(row, ""), parents=tuple(parents[row])) for row in order]
    result = scripted(scores, children, SMALL).suggest(terms, accept="all", move_children=True)
    before = {term.id: set(term.parents) for term in SMALL.live}
    best = {entry.id: {c.parent_id for c in entry.candidates if c.rank == 1} for entry in result}
    TopologicalSorter({i: before.get(i, set()) | best.get(i, set()) for i in before | best}).prepare()

    edges = [(each.id, parent.id) for each in result.patch.additions for parent in each.parents] + [*result.patch.moves]
    after = {term_id: set(above) for term_id, above in before.items()}
    for child, parent in edges:
        after.setdefault(child, set()).add(parent)
    TopologicalSorter(after).prepare()
    for child, parent in edges:
        assert parent in after
        assert parent not in before.get(child, ())
        assert parent not in reachable(after[child] - {parent}, lambda term_id: after.get(term_id, ()))


def test_a_long_ring_of_rows_becomes_a_chain(scripted):
    scores = {f"n {i}": {f"n {(i + 1) % 5000}": 0.9, "food": 0.85 if i == 77 else 0.1} for i in range(5000)}
    result = scripted(scores).suggest([NewTerm(label) for label in scores])
    assert [entry.label for entry in result if entry.accepted[0] not in result.new] == ["n 77"]


@pytest.mark.parametrize("options", [{"top": 0}, {"positions": -1}, {"accept": "some"}])
def test_bad_options_are_refused(scripted, options):
    with pytest.raises(RamaError, match=next(iter(options))):
        scripted().suggest(["a"], **options)
