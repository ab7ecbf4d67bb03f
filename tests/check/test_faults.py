"""The findings that take no model."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rama_obo import load_ontology
from rama_obo.checker import check
from rama_obo.ontology import Edge, Ontology, Term

pytestmark = pytest.mark.filterwarnings("ignore:.*of which the first is used")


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


def read(tmp_path, text):
    (path := tmp_path / "x.obo").write_text(OBO + text, encoding="utf-8")
    return load_ontology(path)


OBO = """ontology: x
[Term]\nid: X:1\nname: thing
[Term]\nid: X:2\nname: food\nis_a: X:1\ndisjoint_from: X:3
[Term]\nid: X:3\nname: tool\nis_a: X:1
[Term]\nid: X:4\nname: bread\ndef: "A baked food." []\nis_a: X:2
[Term]\nid: X:5\nname: knife\nis_a: X:3
[Term]\nid: X:6\nname: obsolete trencher\nis_obsolete: true
[Typedef]\nid: X:7\nname: made of
"""


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        ("[Term]\nid: X:4\nname: bread\n", []),
        ("[Term]\nid: X:4\nname: parsnip\n", [("id-clash", "X:4", "", "")]),
        ('[Term]\nid: X:4\ndef: "A root." []\n', [("id-clash", "X:4", "", "")]),
        ("[Term]\nid: X:6\nname: parsnip\nis_a: X:2\n", [("id-clash", "X:6", "", "")]),
        ("[Term]\nid: X:7\nname: parsnip\nis_a: X:2\n", [("id-clash", "X:7", "", "")]),
        ("[Typedef]\nid: X:5\nname: cuts\n", [("id-clash", "X:5", "", "")]),
        ("[Term]\nid: TEMP:1a\nname: parsnip\nis_a: X:2\n", [("temporary-id", "TEMP:1a", "", "")]),
        ("[Term]\nid: X:8\nname: parsnip\nis_a: TEMP:1a\n", [("temporary-id", "X:8", "TEMP:1a", "")]),
        ("[Term]\nid: X:5\ndisjoint_from: X:1\n", [("disjoint-parents", "X:5", "X:3", "X:5")]),
        (
            "[Term]\nid: X:8\nname: sop\nis_a: X:4\nis_a: X:5\n[Term]\nid: X:9\nname: milk sop\nis_a: X:8\n",
            [("disjoint-parents", "X:8", "X:4", "X:3")],
        ),
    ],
)
def test_ids_and_disjointness_in_a_change_and_in_an_audit(tmp_path, added, expected):
    base, head = read(tmp_path, ""), read(tmp_path, added)
    for before in (base, None):
        findings = check(head, before, use_model=False)
        assert [(f.kind, f.id, f.parent_id, f.other_id) for f in findings if f.severity == "error"] == expected
    assert check(head, head) == []


def test_the_new_edge_is_blamed_for_disjoint_parents(tmp_path):
    (finding,) = check(read(tmp_path, "[Term]\nid: X:4\nis_a: X:5\n"), read(tmp_path, ""), use_model=False)
    assert finding.message == "X:4 (bread) is a kind of both X:2 (food) and X:3 (tool), which are declared disjoint"
    assert (finding.parent_id, finding.other_id) == ("X:5", "X:2")


def test_two_batches_that_robot_fused(shared):
    findings = check(
        *(shared / "inputs/defaults" / name for name in ("two-batches-merged.obo", "kitchen.obo")), use_model=False
    )
    assert [(f.kind, f.id) for f in findings] == [("id-clash", "KITCHEN:0000100")] * 2
    assert "2 labels" in findings[0].message and '"boning knife", "parsnip"' in findings[0].message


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
