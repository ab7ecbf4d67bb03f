"""Complete terms in each format, through the program that it is written for."""

import warnings

import owlready2
import pronto
import pytest

import rama_obo
from benchmarks.replay import differences, replay, sayable
from rama_obo import NewTerm, RamaError, RamaWarning
from rama_obo.writers import summary

ORCID = "https://orcid.org/0000-0000-0000-000X"
ROWS = [
    {
        "id": "EX:0000021",
        "label": "tarn",
        "part of": "corrie; UBERON:0000002",
        "logical definition": "lake and fed_by some miner's pond",
        "tracker": "https://example.org/issues/2",
    },
    {"label": "corrie", "parent": "lake", "equivalent to": "lake and part of only (cirque or not (fed_by min 2 lake))"},
]
TEMPLATE = """\
ID,Label,Parent,In,Why,Type,Genus,Fed,Also,Note
ID,LABEL,SC %,SC 'part of' some % SPLIT=|,>A rdfs:comment,\
CLASS_TYPE,C %,C 'fed or drained by' some %,EC %,>A rdfs:comment
EX:0000021,tarn,,cirque|hill and dale,seen,equivalent,lake,mere,,
EX:0000022,mere,lake,,,subclass,,melting,(cirque or lake),said
"""


@pytest.fixture(scope="module")
def as_owl(waters, robot):
    robot("convert", "--input", waters.source.path, "--output", path := waters.source.path.with_suffix(".owl"))
    return path


@pytest.fixture
def in_three_ways(as_owl, robot, run_printed, diff, tmp_path):
    """The axioms that patch.tsv adds, after checking that patch.owl and owlready2 add the same."""

    def apply(result):
        result.write(tmp_path)
        reviewed = rama_obo.load_review(as_owl, tmp_path / "suggestions.tsv")
        reviewed.write_patches(tmp_path)
        run_printed(summary.after_patch(reviewed, tmp_path))
        added, removed = diff(as_owl, patched := tmp_path / "patched-waters.owl")
        robot("merge", "-i", as_owl, "-i", "patch.owl", "diff", "--right", patched, "-o", "same.txt", cwd=tmp_path)
        assert not removed and "Assertion" not in (same := (tmp_path / "same.txt").read_text()) and "Object" not in same
        ontology = owlready2.World().get_ontology(as_owl.as_uri()).load()
        reviewed.apply_to(ontology)
        ontology.save(str(tmp_path / "applied.owl"))
        assert diff(as_owl, tmp_path / "applied.owl") == (added, set())
        return added

    return apply


@pytest.mark.filterwarnings("ignore:patch.obo lacks", "ignore:axioms name terms")
def test_a_plain_table_in_owl(place, as_owl, in_three_ways):
    result = place(ROWS, as_owl, contributor=ORCID, date="2024-05-31")
    corrie, fed_by = f"<{result[1].id.rpartition('/')[2]}>", "<ex#fed_by>"
    assert {axiom for axiom in in_three_ways(result) if "EX_0000021" in axiom or "Equiv" in axiom} == {
        "Declaration(Class(<EX_0000021>))",
        'AnnotationAssertion(rdfs:label <EX_0000021> "tarn")',
        'AnnotationAssertion(<http://www.geneontology.org/formats/oboInOwl#hasOBONamespace> <EX_0000021> "site")',
        f"AnnotationAssertion(<http://purl.org/dc/terms/contributor> <EX_0000021> <{ORCID}>)",
        'AnnotationAssertion(<http://purl.org/dc/terms/date> <EX_0000021> "2024-05-31T00:00:00Z"^^xsd:dateTime)',
        "AnnotationAssertion(<IAO_0000233> <EX_0000021> <https://example.org/issues/2>)",
        "SubClassOf(<EX_0000021> <EX_0000003>)",
        f"SubClassOf(<EX_0000021> ObjectSomeValuesFrom(<BFO_0000050> {corrie}))",
        "SubClassOf(<EX_0000021> ObjectSomeValuesFrom(<BFO_0000050> <UBERON_0000002>))",
        f"EquivalentClasses(<EX_0000021> ObjectIntersectionOf(<EX_0000003> "
        f"ObjectSomeValuesFrom({fed_by} <EX_0000006>)))",
        f"EquivalentClasses({corrie} ObjectIntersectionOf(<EX_0000003> ObjectAllValuesFrom(<BFO_0000050> "
        f"ObjectUnionOf(<EX_0000004> ObjectComplementOf(ObjectMinCardinality(2 {fed_by} <EX_0000003>))))))",
    }


def test_a_templates_class_expressions_in_owl(place, as_owl, in_three_ways):
    added = in_three_ways(place(TEMPLATE, as_owl))
    assert sum("Object" in axiom for axiom in added) == 5 and sum('"seen"' in axiom for axiom in added) == 2


def test_obo_stanzas_and_pronto_agree(place, waters, ids, tmp_path):
    with pytest.warns(RamaWarning, match="yet to import"):
        result = place(ROWS, contributor="xyz", date="2024-05-31")
    with pytest.warns(RamaWarning, match="OBO format cannot state, of 'corrie'$"):
        result.write_patches(tmp_path)
    (pasted := tmp_path / "pasted.obo").write_text(
        f"{waters.source.path.read_text()}\n{(tmp_path / 'patch.obo').read_text()}"
    )
    applied = pronto.Ontology(waters.source.path, encoding="utf-8")
    with pytest.warns(RamaWarning, match="pronto cannot hold some axioms of 'corrie'$"):
        result.apply_to(applied)
    for ontology in (applied, pronto.Ontology(pasted, encoding="utf-8")):
        tarn = ontology["EX:0000021"]
        assert (tarn.namespace, tarn.created_by) == ("site", "xyz")
        assert "xsd:dateTime" in {getattr(each, "datatype", "") for each in tarn.annotations}
        assert tarn.intersection_of == {
            ontology[ids["lake"]],
            (ontology.get_relationship("fed_by"), ontology["EX:0000006"]),
        }
        assert tarn._data().relationships == {"part_of": {result.patch.additions[1].id, "UBERON:0000002"}}
    assert "intersection_of: fed_by EX:0000006" in applied.dumps()


def test_nothing_is_applied_without_the_relation(place, waters, tmp_path):
    (tmp_path / "less.obo").write_text(waters.source.path.read_text().partition("[Typedef]\nid: fed_by")[0])
    target = pronto.Ontology(tmp_path / "less.obo", encoding="utf-8")
    with pytest.raises(RamaError, match="lacks the relation"):
        place([{"id": "EX:0000021", "label": "tarn", "fed_by": "lake"}]).apply_to(target)
    assert "EX:0000021" not in target


def test_robot_reads_iris_with_a_hash_and_tagged_labels(place, run_printed, tmp_path):
    (tmp_path / "w.ofn").write_text(
        "Prefix(:=<http://e.org/w#>) Prefix(rdfs:=<http://www.w3.org/2000/01/rdf-schema#>) Ontology(<http://e.org/w>\n"
        'Declaration(Class(:Lake)) AnnotationAssertion(rdfs:label :Lake "lake"@en) Declaration(Class(:Melting))\n'
        'AnnotationAssertion(rdfs:label :Melting "melting"@en) Declaration(ObjectProperty(:flows-into)))'
    )
    rows = [{"id": "http://e.org/w#Tarn", "label": "tarn", "flows into": "lake|deep mere"}]
    rows += [{"id": "http://e.org/w#Mere", "label": "deep mere"}]
    result = place(rows, tmp_path / "w.ofn", ignore_holds=True)
    result.write_patches(tmp_path)
    run_printed(summary.after_patch(result, tmp_path))
    tarn = rama_obo.load_ontology(tmp_path / "patched-w.ofn")["http://e.org/w#Tarn"]
    assert tarn.label_language == "en" and set(tarn.relationships) == set(result[0].term.relationships) != set()


def test_our_template_reads_back_as_robot_reads_it(place, tmp_path):
    texts = ["=1+1", "+1 a\\b", '-80 "cold"', "@c,d", "\\=1", "a\\,b"]
    rows = [{"label": text, "definition": f"{text}.", "part of": "cirque"} for text in texts]
    result = place([*rows, NewTerm("padded", " =2")])
    result.write_patches(tmp_path)
    again = place(tmp_path / "patch.tsv")
    assert [(e.label, e.term.definition) for e in again] == [*((t, f"{t}.") for t in texts), ("padded", "=2")]
    assert [e.term.relationships for e in again] == [e.term.relationships for e in result]


def test_a_real_step_is_replayed(shared, robot, tmp_path):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RamaWarning)
        done = replay("spd", tmp_path)
    (difference,) = differences(done)  # a relation that came with the same step
    assert difference.startswith("SubClassOf - 3:") and "adjacent_to" in difference
    assert (done.added, len(done.theirs), done.same(sayable)) == (171, 171, 168)
    assert not done.new_violations and done.coherent == (True, True)
