import random
from itertools import islice

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from rama_obo import NewTerm, Term
from rama_obo.engine import devices
from rama_obo.engine.evidence.features import Evidence
from rama_obo.engine.evidence.query_batch import QueryBatch
from rama_obo.engine.index.edge_statistics import _inheritance
from rama_obo.engine.index.graph import ROOT_NODE, Graph, ancestors
from rama_obo.engine.index.ontology_index import OntologyIndex
from rama_obo.engine.ragged import Ragged
from rama_obo.engine.settings import Settings
from rama_obo.engine.text.bags import Bags
from rama_obo.engine.text.name_search import NameSearch
from rama_obo.engine.text.phrases import stem_of, words
from rama_obo.engine.text.texts import Texts
from rama_obo.engine.text.wording import Wording
from rama_obo.engine.training.episodes import MAX_FAMILY, _history, _layer, episodes
from rama_obo.engine.training.examples import prepare
from rama_obo.ontology import reachable

SEQUENCES = st.lists(st.lists(st.integers(1, 4), max_size=6), min_size=1, max_size=8)


@pytest.mark.parametrize(
    ("label", "definition", "genus"),
    [
        ("tarn", "A mountain lake which lies in a cirque.", "mountain lake"),
        ("tarn", "A tarn is a small lake, found in mountains.", "small lake"),
        ("tarn", "Tarns are a type of lake formed by glaciers.", "lake"),
        ("salt lake", "A lake that is salty.", "lake"),
        ("tremor 2", "An essential tremor has_material_basis_in a mutation.", "essential tremor"),
        ("ice floe", "Any piece of sea ice.", "piece of sea ice"),
        ("droop", "droop is to hang in a loose way", "hang"),
        ("brie", "A soft cheese traditionally made from cow's milk.", "soft cheese"),
        ("anthracite", "A hard, compact coal that shines.", "hard, compact coal"),
        ("tarn", "", ""),
    ],
)
def test_the_genus_phrase(label, definition, genus):
    assert Wording.of(NewTerm(label, definition)).genus == genus


@pytest.mark.parametrize(
    ("label", "stem"),
    [("long QT syndrome type 2A", "long QT syndrome"), ("OXA-114b", "OXA"), ("ataxia IIb", "ataxia"), ("pond", "pond")],
)
def test_the_stem_of_a_numbered_label(label, stem):
    assert stem_of(label) == stem


@pytest.mark.parametrize(("label", "head"), [("wetness of soil", "wetness"), ("cone dystrophy 3", "cone dystrophy")])
def test_the_head_of_a_label(label, head):
    assert Wording.of(NewTerm(label)).head == head


def test_words_are_blind_to_case_accents_plurals_and_hyphens():
    assert words("Névé Bodies, OXA-48") == words("neve body oxa48")
    assert len(words("湖泊")) == 2


@given(st.text(), st.text(), st.lists(st.text(), max_size=2))
def test_any_text_can_be_taken_apart(label, definition, synonyms):
    wording = Wording.of(NewTerm(label, definition, synonyms=synonyms))
    assert words(wording.genus) == wording.body[: len(words(wording.genus))]


@given(SEQUENCES, SEQUENCES)
def test_names_are_found_wherever_they_stand(names, texts):
    found = NameSearch(Ragged.of(names)).find(Ragged.of(texts))
    expected = [
        [t, n, start]
        for t, text in enumerate(texts)
        for n, name in enumerate(names)
        for start in range(len(text))
        if name and text[start : start + len(name)] == name
    ]
    assert sorted(torch.stack(found[:3], 1).tolist()) == expected


@given(SEQUENCES, SEQUENCES)
def test_bags_multiply_as_sets_intersect(texts, queries):
    product = Bags.of(Ragged.of(texts)).dot(Bags.of(Ragged.of(queries)))
    assert product.tolist() == [[len({*text} & {*query}) for query in queries] for text in texts]


def test_the_graph_is_bridged_over_hidden_terms_without_shortcuts():
    parents = [(), (ROOT_NODE,), (1,), (2,), (1,), (2, 4), (3,)]
    graph = Graph(parents, hidden={2, 3})
    assert list(map(list, graph.parents)) == [[], [ROOT_NODE], [], [], [1], [4], [1]]
    assert graph.visible_parents(3) == [1]


@given(st.lists(st.lists(st.integers(0, 7), max_size=3), min_size=8, max_size=8))
def test_descent_is_found_in_any_graph(parents):
    nodes, others = torch.cartesian_prod(torch.arange(8), torch.arange(8)).T
    expected = [other in reachable([node], parents.__getitem__) for node in range(8) for other in range(8)]
    assert Graph(parents).is_below(nodes, others).tolist() == expected


@given(st.lists(st.lists(st.integers(0, 7), max_size=3, unique=True), min_size=8, max_size=8))
def test_the_way_up_is_found_in_any_graph(parents):
    found = zip(*(column.tolist() for column in Graph(parents).upwards(torch.arange(8), 8)), strict=True)
    expected = {
        (node, above, steps) for node in range(8) for above, steps in ({node: 0} | ancestors(node, parents, 9)).items()
    }
    assert set(found) == expected


def test_episodes_hide_families_and_definitions(ranker):
    made = list(islice(episodes(ranker.catalog, ranker.texts.vectors["whole"], 0, growth=True), 20))
    assert any(parent >= len(e.graph) for e in made for parents in e.parents for parent in parents)
    assert {bool(wording.definition) for e in made for wording in e.wordings} == {True, False}
    for episode in made:
        assert set(episode.queries).isdisjoint(episode.graph.up.values.tolist() + episode.graph.down.values.tolist())


def test_a_run_of_ids_is_hidden_together_and_no_larger_than_asked(ranker):
    catalog = ranker.catalog
    for seed in range(20):
        hidden = _history(catalog, catalog.own, 30, random.Random(seed))
        assert 30 <= len(hidden) <= 30 + MAX_FAMILY and ROOT_NODE not in hidden
        assert sum(node + 1 in hidden for node in hidden) > len(hidden) / 2


def test_a_layer_is_inner_siblings_with_some_of_their_leaves(ranker):
    catalog = ranker.catalog
    head = catalog.numbers["KITCHEN:0000004"]
    layer = _layer(catalog, head, random.Random(0))
    heads = {node for node in layer if catalog.children[node]}
    assert head in heads and len(heads) > 1 and all(catalog.parents[head][0] in catalog.parents[n] for n in heads)
    assert len(layer) > len(heads) and all(heads & set(catalog.parents[node]) for node in set(layer) - heads)


def test_claims_count_no_more_in_a_family_larger_than_any_in_training(ask):
    loaves = [Term(f"L:{n}", f"bread {n}", "A bread which is numbered.", parents=("X:1",)) for n in range(100, 110)]

    def most_claims(rows):
        asked = [NewTerm(f"bread {number}", "A bread which is numbered.") for number in range(rows)]
        return ask([Term("X:1", "bread"), *loaves], asked)[0]["bread"]["claims"]

    assert 0 < most_claims(4) < most_claims(40) == most_claims(90)


@pytest.mark.parametrize("native", [torch.bfloat16, torch.float32])
def test_products_of_compact_vectors_with_and_without_bfloat16_hardware(monkeypatch, native):
    monkeypatch.setattr(devices, "fast_dtype", lambda device: native)
    rows, columns = torch.nn.functional.normalize(torch.randn(1203, 32, generator=torch.manual_seed(0))).split(1200)
    assert torch.allclose(
        devices.products(devices.compact(rows), devices.compact(columns)), rows @ columns.T, atol=0.01
    )


def test_a_hidden_term_is_never_its_own_candidate_or_sibling(ranker):
    examples = prepare(ranker.catalog, ranker.texts, Settings(queries=80), ranker.model.retrieval)
    found = examples.candidates
    assert not (found.real & (found.nodes == examples.term[:, None])).any()
    assert not (found.siblings == ranker.texts.rows[examples.term][:, None, None]).any()
    assert set(examples.term[examples.held_out].tolist()).isdisjoint(examples.term[~examples.held_out].tolist())
    assert examples.parents.any(1).float().mean() > 0.9


def test_the_evidence_does_not_depend_on_where_a_hidden_term_was(ranker):
    """Otherwise the answer would leak into the question."""
    catalog, texts = ranker.catalog, ranker.texts
    leaf = next(node for node in range(1, len(catalog)) if not catalog.children[node])
    moved = [(ROOT_NODE,) if node == leaf else parents for node, parents in enumerate(catalog.parents)]
    query = Texts([catalog.wordings[leaf]], texts.encodings, texts)
    batches = (
        QueryBatch(OntologyIndex(catalog, texts, Graph(own, [leaf])), query, False) for own in (catalog.parents, moved)
    )
    here, there = (next(Evidence(batch, ranker.model.retrieval, 30, 4).candidates())[1] for batch in batches)
    assert torch.equal(here.evidence(), there.evidence())


def test_odds_stay_finite_where_every_child_has_its_parents_words():
    """With this many edges, the rate of a common word rounds to one."""
    count = 20_000
    bags = Bags.of(Ragged.of([[1, 2, 3 + number] for number in range(count)]))
    edges = torch.arange(count)
    assert all(odds.isfinite().all() for odds in _inheritance(bags, bags, edges, edges, torch.ones(count)))
