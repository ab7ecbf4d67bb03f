import copy

import pytest
import torch

import rama_obo
from rama_obo import NewTerm, Ontology, RamaWarning, Term
from rama_obo.engine import load_ranker
from rama_obo.engine.networks.calibration import Calibration

pytestmark = pytest.mark.filterwarnings("ignore::rama_obo.RamaWarning")

FOURME = NewTerm("fourme", "A blue cheese which is made in France.", "N:1")


def best(ranker, *terms, **options):
    names = {term.id: term.label for term in (*ranker.catalog.terms, *terms)}
    return [names[ranking.parents[0].id] for ranking in ranker.rank(terms, **options)]


def test_a_term_goes_under_its_genus_with_the_reason_and_the_attended_words(ranker):
    parent = ranker.rank([FOURME])[0].parents[0]
    assert best(ranker, FOURME) == ["blue cheese"]
    assert "its label is the genus of the definition" in parent.reasons
    assert {"blue", "cheese"} & {FOURME.definition[start:end] for start, end, _ in parent.attention}


def test_a_label_alone_is_enough(ranker):
    assert best(ranker, NewTerm("carving knife", id="N:1")) == ["knife"]


def test_odd_text_is_ranked_like_any_other(ranker):
    odd = [
        NewTerm("knife \ud800", "A knife \0\udfff.", "N:1"),
        NewTerm("?", " ", "N:2"),
        NewTerm("a " * 40_000, "b, " * 30_000, "N:3"),
    ]
    assert best(ranker, *odd)[0] == "knife"


def test_a_synonym_of_the_parent_counts_as_its_name(ranker):
    assert best(ranker, NewTerm("kermit", "An eggplant which is round and green.", "N:1")) == ["aubergine"]


def test_rows_are_each_others_parents_in_any_order_unless_independent(ranker):
    family = [
        NewTerm("penne", "A pasta which is a short tube.", "N:1"),
        NewTerm("pasta", "A food made of dough.", "N:2"),
    ]
    assert best(ranker, *family) == ["pasta", "food"] == best(ranker, *family[::-1])[::-1]
    assert best(ranker, *family, independent=True)[0] != "pasta"


def test_a_term_is_inserted_above_its_children(kitchen):
    cheese = next(term for term in kitchen.live if term.label == "cheese")
    bridged = Ontology(
        term._replace(parents=cheese.parents) if cheese.id in term.parents else term
        for term in kitchen.live
        if term != cheese
    )
    (ranking,) = load_ranker(bridged).rank([NewTerm(cheese.label, cheese.definition, "N:1")], positions=1)
    assert {child.id for child in ranking.children if child.confidence > 0.5} == set(kitchen.children(cheese.id))
    assert ranking.positions[0][:2] in {(cheese.parents[0], child) for child in kitchen.children(cheese.id)}


def test_children_are_offered_under_a_parent_that_is_new_too(ranker, kitchen):
    (cheese,) = (term for term in kitchen.live if term.label == "cheese")
    (dairy,) = (kitchen[parent] for parent in cheese.parents)
    group = NewTerm("curd product", f"A {dairy.label} made from curd.", "N:1")
    ranking = ranker.rank([NewTerm(cheese.label, cheese.definition, cheese.id, parents=(group.id,)), group])[0]
    offered = [child.id for child in ranking.children if child.parent_id == group.id]
    assert set(offered[: len(kitchen.children(cheese.id))]) == set(kitchen.children(cheese.id))


def test_a_given_parent_is_scored_and_is_no_hint(ranker, kitchen):
    knife = next(term.id for term in kitchen.live if term.label == "knife")
    (plain,), (given,) = (
        ranker.rank([NewTerm(FOURME.label, FOURME.definition, "N:1", p)], top=2) for p in ((), (knife,))
    )
    assert [parent.id for parent in given.parents] == [*(parent.id for parent in plain.parents), knife]
    assert given.parents[-1].confidence < 0.05


def test_independent_terms_do_not_affect_each_other(ranker):
    others = [NewTerm(f"knife {n}", "A knife. " * n, f"M:{n}") for n in range(9)]
    alone, among = ranker.rank([FOURME], independent=True)[0], ranker.rank([*others, FOURME], independent=True)[-1]
    assert among.parents[0].id == alone.parents[0].id
    assert among.parents[0].confidence == pytest.approx(alone.parents[0].confidence, abs=0.01)


def test_the_default_goes_through_rama(kitchen):
    ranker = load_ranker(kitchen)
    before = ranker.rank([FOURME], positions=5)[0].positions
    ranker.shipped = ranker.shipped._replace(reranker=copy.deepcopy(ranker.shipped.reranker))
    for member in ranker.shipped.reranker.members:
        member.rama.join.weight.zero_()
    assert ranker.rank([FOURME], positions=5)[0].positions != before


def test_every_position_can_be_ranked(ranker, kitchen):
    (ranking,) = ranker.rank([FOURME], independent=True, positions=10_000, everything=True)
    expected = {(above, term.id) for term in kitchen.live for above in (*kitchen.ancestors(term.id), "owl:Thing")}
    expected |= {(term.id, "") for term in kitchen.live} | {("owl:Thing", "")}
    assert sorted(position[:2] for position in ranking.positions) == sorted(expected)


@pytest.mark.parametrize(
    "terms",
    [
        [Term("X:1", "cheese")],
        [Term("X:1", "cheese"), Term("X:2", "knife")],
        [Term("X:1", "cheese", parents=("X:2",)), Term("X:2", "food", parents=("X:1", "X:2"))],
        [Term("X:1", "cheese", parents=("Y:9",)), Term("X:2", parents=("X:3",)), Term("X:3", "old", obsolete=True)],
    ],
    ids=["one term", "no edges", "cycles", "dangling, nameless and obsolete"],
)
def test_the_smallest_ontologies_get_sensible_suggestions_and_a_caution(terms):
    with pytest.warns(RamaWarning, match="confidences are rough"):
        (entry,) = rama_obo.suggest(Ontology(terms), [("brie", "A cheese which is soft.")], positions=5)
    first = entry.candidates[0].parent_id
    assert first == "X:1" or "X:1" in Ontology(terms).ancestors(first)  # a cycle makes the two the same
    assert "X:3" not in {candidate.parent_id for candidate in entry.candidates}


def test_an_ontology_without_labels_is_refused():
    with pytest.raises(rama_obo.RamaError, match="no live term with a label"):
        rama_obo.suggest(Ontology([Term("X:1"), Term("X:2", "old", obsolete=True)]), ["brie"])


def test_calibration_corrects_overconfidence_for_each_kind_of_query_apart():
    torch.manual_seed(0)
    truth = torch.randn(8000, 4) * 2
    right, kinds = torch.rand(truth.shape) < truth.sigmoid(), torch.arange(len(truth)) % 2
    logits = truth + 3 * (kinds == 0)[:, None]
    calibration = Calibration()
    calibration.fit(logits, right, kinds, len(truth))
    chances = calibration(logits, kinds)
    assert (chances - truth.sigmoid())[:, 1:].abs().mean() < 0.03
    assert not calibration.rough
