"""Rules that hold for every syntax, shown in the shortest one."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rama_obo.errors import RamaError, RamaWarning
from rama_obo.identifiers import OBO_BASE, iri_to_id, to_id, to_iri
from rama_obo.ontology import Rivals
from rama_obo.readers import load_ontology

PREFIXES = f"""@prefix : <{OBO_BASE}> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix my: <http://example.org/my#> .
@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
"""


@pytest.mark.parametrize(
    ("statement", "field", "value"),
    [
        ('rdfs:label "étang"@fr, "untagged", "pond"@EN', "label", "pond"),
        ('rdfs:label "étang"@fr, "pond"', "label", "pond"),
        ('rdfs:label "Teich"@de, "pond"@en-GB', "label", "pond"),
        ('rdfs:label "étang"@fr, "Teich"@de', "label", "Teich"),
        ('rdfs:label ""@en, "pond"', "label", "pond"),
        ('skos:prefLabel "pond"; skos:definition "Small."', "definition", "Small."),
        ('skos:prefLabel "pond"', "label", "pond"),
        ('rdfs:comment "Ask the editors."', "definition", ""),
        ("rdfs:subClassOf oio:ObsoleteClass", "obsolete", True),
        ("owl:deprecated false", "obsolete", False),
        ("owl:equivalentClass :EX_2", "parents", ()),
        ("owl:equivalentClass [owl:unionOf (:EX_2 :EX_3)]", "parents", ()),
        ("rdfs:subClassOf [owl:intersectionOf (:EX_2 [owl:intersectionOf (:EX_3)])]", "parents", ("EX:2", "EX:3")),
        ("owl:intersectionOf _:ring . _:ring rdf:first :EX_2; rdf:rest _:ring", "parents", ("EX:2",)),
    ],
)
def test_statement(read, no_warnings, statement, field, value):
    assert getattr(read(f"{PREFIXES}:EX_1 a owl:Class; {statement} .")["EX:1"], field) == value


def test_an_ontology_outside_obo_has_names_in_its_iris_and_definitions_in_its_comments(read):
    ontology = read(f'{PREFIXES}my:WaterBody a owl:Class; rdfs:comment "Water." . my:C0042 a owl:Class .')
    assert [(term.label, term.definition) for term in ontology.values()] == [("Water Body", "Water."), ("", "")]
    assert ontology.to_id("my:WaterBody") == "http://example.org/my#WaterBody"


def test_the_ontology_owns_the_prefix_that_its_iri_names_though_outnumbered(read):
    classes = ":EX_1 rdfs:subClassOf :GO_1 . :GO_1 rdfs:subClassOf :GO_2 . :GO_2 rdfs:subClassOf :GO_3 ."
    assert read(PREFIXES + classes).prefix == "GO"
    assert read(f"{PREFIXES}{classes} <{OBO_BASE}ex/ex-edit.owl> a owl:Ontology .").prefix == "EX"


def test_ids_under_a_declared_prefix_can_be_typed_as_the_file_has_them(data):
    ontology = load_ontology(data / "ponds.obo")
    assert {ontology[ontology.to_id(text)].label for text in ("EFO:0000008", "EFO_0000008")} == {"test tank"}
    assert ontology.to_id("https://purl.obolibrary.org/obo/EX_0000002") == "EX:0000002"


def test_texts_in_one_language_are_rivals(read):
    labels = '"pond"@en, "lake", "pond", "étang"@fr, "Teich"@de, "See"@de'
    ontology = read(f'{PREFIXES}:EX_1 a owl:Class; rdfs:label {labels}; :IAO_0000115 "Small."@en, "Petit."@fr .')
    assert ontology.rivals == (Rivals("EX:1", "label", ("pond", "lake")), Rivals("EX:1", "label", ("Teich", "See")))


def test_a_json_node_with_no_type_is_a_class_only_in_the_hierarchy(read):
    nodes = [{"id": "EX:1", "lbl": "water body"}, {"id": "EX:2", "type": "CLASS"}, {"id": "OMO:1", "lbl": "plural"}]
    graph = {"nodes": nodes, "edges": [{"sub": "EX:2", "pred": "is_a", "obj": "EX:1"}]}
    assert list(read(json.dumps({"graphs": [graph]}))) == ["EX:1", "EX:2"]


def test_a_long_cycle_is_named_briefly(read):
    with pytest.warns(RamaWarning, match=r"cycle: EX:0 -> EX:1 -> .{0,99}\.\.\. -> EX:0$"):
        ontology = read("".join(f"[Term]\nid: EX:{n}\nis_a: EX:{(n + 1) % 5000}\n" for n in range(5000)))
    assert len(ontology.ancestors("EX:0")) == 5000


@pytest.mark.parametrize("text", ["EX:01", " EX_01 ", "obo:EX_01", f"{OBO_BASE}EX_01", f"<{OBO_BASE}EX_01>"])
def test_ways_to_type_an_id(text):
    assert to_id(text) == "EX:01"


@pytest.mark.parametrize("text", ["water_body", "pond: lined", "http://example.org/EX_01", "<b>"])
def test_other_text_is_left_alone(text):
    assert to_id(text) == text


@given(st.text("AZaz09_#/:.-%é", max_size=12))
def test_an_id_turns_back_into_its_iri(tail):
    assert to_iri(iri_to_id(OBO_BASE + tail)) == OBO_BASE + tail


def test_xml_in_the_encoding_that_it_declares(data, read):
    text = (data / "ponds.owl").read_text("utf-8").replace("UTF-8", "ISO-8859-1")
    assert dict(read(text.encode("latin-1"))) == dict(load_ontology(data / "ponds.owl"))


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b" \n", "is empty"),
        (b"<!doctype html>\n<html lang=en>", "HTML"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0", "git lfs pull"),
        (b"label\tdefinition\npond\tA water body.", "no ontology in OBO"),
        (b"format-version: 1.2\n", "no classes"),
        (b"[Term]\nid: EX:1\nname: n\xe9v\xe9", ":3: this is not UTF-8"),
        ("[Term]\nid: EX:1".encode("utf-16"), "save the file as UTF-8"),
        (b"\x1f\x8b\x08\x00", "gzip file is damaged"),
        (b'<Ontology xmlns="x"><Import><Class abbreviatedIRI="a&#10;b:c"/></Import></Ontology>', "prefix a b: is"),
        (b'{"@context": {}}', "not in the OBO Graphs format"),
        (b"Ontology(\nDeclaration(Class(ex:a)))", ":2: the prefix ex: is not declared"),
        (b"Ontology(\nDeclaration(Class(<e:a>)))\nSubClassOf(<e:a> <e:b>))", "a parenthesis too many"),
        (b"@prefix : <http://e/> .\n:a :b ;; :c", ":2: the Turtle is malformed"),
        (b'Class: <http://e/a>\nAnnotations: rdfs:label "pond', ":2: a quote is never closed"),
    ],
)
def test_refusals_name_the_cause(read, content, problem):
    with pytest.raises(RamaError, match=problem):
        read(content)


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("gone.obo", "gone.obo: No such file"),
        (".", "directory"),
        ("https://example.invalid/a.obo", "not download"),
        (3, "int"),
    ],
)
def test_sources_that_are_no_ontology(source, problem):
    with pytest.raises(RamaError, match=problem):
        load_ontology(source)
