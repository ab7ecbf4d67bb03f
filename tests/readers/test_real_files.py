import json
import re
import warnings

import pytest

from rama_obo.errors import RamaError, RamaWarning
from rama_obo.readers import load_ontology

CASE_WARNINGS = {
    "05-two-names-two-defs.obo": "several labels.*EX:0000002.*several definitions",
    "08-unescaped-quote.obo": "quotes.*line 12",
    "18-cycle.owl": "EX:0000002 -> EX:0000003 -> EX:0000002",
    "22-missing-import.owl": "example.invalid/ex/gone.owl",
}


def meaning(ontology):
    return {term._replace(line=0, edges=(), label_language="", definition_language="") for term in ontology.values()}


def test_cases_that_break_other_readers(shared, subtests):
    folder = shared / "inputs" / "cases"
    for case in json.loads((folder / "expected.json").read_bytes()):
        with subtests.test(case["file"]):
            if "error" in case:
                with pytest.raises(RamaError, match="HTML"):
                    load_ontology(folder / case["file"])
            elif "live_terms" in case:
                check_case(folder, case)


def check_case(folder, case):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ontology = load_ontology(folder / case["file"])
    assert re.search(CASE_WARNINGS.get(case["file"], "^$"), " ".join(str(warning.message) for warning in caught))
    assert len(ontology.live) == case["live_terms"]
    assert sorted([term.id, parent] for term in ontology.live for parent in term.parents) == sorted(case["is_a"])
    assert [term.id for term in ontology.values() if term.obsolete] == case.get("obsolete", [])
    assert {i: ontology[i].label for i in case.get("labels", {})} == case.get("labels", {})
    assert {i: ontology[i].definition for i in case.get("definitions", {})} == case.get("definitions", {})


def test_one_release_in_three_syntaxes(shared, no_warnings):
    obo, owl, graphs = (load_ontology(shared / f"ontologies/DO_cancer_slim.{end}") for end in ("obo", "owl", "json"))
    assert len(obo) == 730
    assert meaning(obo) == meaning(owl) == meaning(graphs)


@pytest.mark.parametrize("name", ["ontologies/DO_cancer_slim.obo", "bench/aro/ontology.obo"])
def test_obo_agrees_with_pronto(shared, name):
    theirs = pytest.importorskip("pronto").Ontology(str(shared / name), import_depth=0, encoding="utf-8")
    ours = load_ontology(shared / name)
    assert {term.id for term in theirs.terms()} == set(ours)
    for term in theirs.terms():
        assert ours[term.id][1:6] == (
            term.name,
            (term.definition or "").strip(),
            tuple(sorted({synonym.description.strip() for synonym in term._data().synonyms})),
            tuple(sorted(term.superclasses(1, with_self=False).to_set().ids)),
            term.obsolete,
        )
    assert meaning(load_ontology(theirs)) == meaning(ours)


def test_the_envo_release(shared, no_warnings):
    envo = load_ontology(shared / "ontologies/envo.obo")
    assert (len(envo), len(envo) - len(envo.live), envo.prefix) == (6906, 453, "ENVO")
    assert sum(not envo.is_imported(term_id) for term_id in envo) == 4317


def test_the_envo_edit_file_without_its_imports(shared):
    with pytest.warns(RamaWarning, match="fao_import.owl") as caught:
        envo = load_ontology(shared / "ontologies/envo-edit.owl")
    lake = envo["ENVO:00000020"]
    assert (len(caught), lake.label, [edge.genus for edge in lake.edges]) == (1, "lake", [True])


def test_id_ranges_are_no_ontology(shared):
    with pytest.raises(RamaError, match="allots ID ranges"):
        load_ontology(shared / "ontologies/envo-idranges.owl")
