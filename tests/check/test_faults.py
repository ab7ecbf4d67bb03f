"""The findings that take no model."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rama_obo.checker import check
from rama_obo.ontology import Edge, Ontology, Term


def term(name, *parents, **fields):
    return Term(f"X:{name}", **{"label": name} | fields, parents=tuple(p if ":" in p else f"X:{p}" for p in parents))


BASE = [term("thing"), term("water", "thing"), term("lake", "water"), term("tarn", "lake"), term("rock", "thing")]


def found(*changed, base=BASE, removed=()):
    head = Ontology(t for t in [*base, *changed] if t.id not in removed)
    findings = check(head, Ontology(base), use_model=False)
    return [(f.kind, f.severity, f.id[2:], (f.parent_id or f.other_id)[2:]) for f in findings]


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        ([term("pond", "water")], []),
        ([term("pond")], [("no-parent", "error", "pond", "")]),
        ([term("tarn")], [("no-parent", "error", "tarn", "")]),
        ([term("top"), term("thing", "top")], [("no-parent", "warning", "top", "")]),
        ([Term("OTHER:1")], []),
        ([term("pond", "water", "thing")], [("redundant-parent", "warning", "pond", "thing")]),
        ([term("pond", "water", "thing", edges=(Edge("X:thing", genus=True),))], []),
        ([term("water", "thing", "tarn")], [("cycle", "error", "water", "tarn")]),
        ([term("pond", "pond")], [("cycle", "error", "pond", "pond")]),
        ([term("lake", obsolete=True)], [("obsolete-parent", "error", "tarn", "lake")]),
        ([term("pond", "watr")], [("doubtful-parent", "warning", "pond", "watr")]),
        ([term("mere", "water", label="Lake")], [("duplicate", "error", "mere", "lake")]),
        ([term("rock", "thing", label="lake")], [("duplicate", "error", "rock", "lake")]),
        ([term("lakes", "water")], [("duplicate", "warning", "lakes", "lake")]),
        ([term("mere", "water", synonyms=("lake",))], [("duplicate", "warning", "mere", "lake")]),
        ([term("tarn", obsolete=True, replaced_by=("X:new",)), term("new", "lake", label="tarn")], []),
        ([term("tarn", obsolete=True), term("new", "lake", label="tarn")], [("duplicate", "warning", "new", "tarn")]),
        ([term("tarn 1", "tarn"), term("tarn 2", "tarn")], []),
        (
            [term("a", "lake", label="pond"), term("b", "lake", label="pond")],
            [("duplicate", "error", "a", "b"), ("duplicate", "error", "b", "a")],
        ),
    ],
)
def test_findings(changed, expected):
    assert found(*changed) == expected


def test_a_removed_parent():
    assert found(removed=["X:lake"]) == [("obsolete-parent", "error", "tarn", "lake")]


def test_a_new_edge_makes_an_old_one_redundant_further_down():
    base = [*BASE, term("ice", "tarn", "rock")]
    assert found(term("water", "rock"), base=base) == [("redundant-parent", "warning", "ice", "rock")]


def test_old_faults_are_an_audits_and_not_a_changes():
    faulty = [
        term("orphan"),
        term("gone", obsolete=True),
        term("stale", "gone"),
        term("twin", "water", label="lake"),
        term("extra", "lake", "water"),
        term("hen", "egg"),
        term("egg", "hen"),
        term("adrift", "nowhere"),
        Term("OTHER:1", "foreign orphan"),
    ]
    reworded = [t._replace(definition="Reworded.", synonyms=(f"also {t.id}",)) for t in faulty]
    assert found(*reworded, term("chick", "hen"), term("water", "rock"), base=[*BASE, *faulty]) == []
    assert {(f.kind, f.id[2:]) for f in check(Ontology([*BASE, *faulty]), use_model=False)} == {
        ("no-parent", "orphan"),
        ("obsolete-parent", "stale"),
        ("duplicate", "twin"),
        ("redundant-parent", "extra"),
        ("cycle", "egg"),
        ("doubtful-parent", "adrift"),
    }


@given(st.integers(0, 10_000))
def test_cycles_and_redundancy_agree_with_brute_force(seed):
    chance, names = random.Random(seed), list("abcdefghij")
    graph = Ontology(term(name, *chance.sample(names, chance.choice([0, 1, 1, 2]))) for name in names)
    above = {i: graph.ancestors(i) for i in graph}
    tangles = {i: frozenset(j for j in above[i] if i in above[j]) for i in graph if i in above[i]}
    redundant = {
        (i, parent)
        for i in graph.keys() - tangles
        for parent in graph.parents(i)
        if any(parent in above[other] and other not in above[parent] for other in graph.parents(i))
    }
    findings = check(graph, use_model=False)
    assert sorted(min(tangles[f.id]) for f in findings if f.kind == "cycle") == sorted(set(map(min, tangles.values())))
    assert {(f.id, f.parent_id) for f in findings if f.kind == "redundant-parent"} == redundant
    assert check(graph, graph) == []


def test_a_deep_chain_and_a_wide_family():
    chain = [term("0", "thing"), *(term(str(n), str(n - 1)) for n in range(1, 5000))]
    family = [term(f"w{n}", "rock") for n in range(20_000)]
    assert found(term("0", "4999"), base=[*BASE, *chain, *family]) == [("cycle", "error", "0", "4999")]
