"""The rest of a term, and what is no term, from an OWL file and from each syntax that ROBOT writes it in."""

import pickle
from itertools import combinations

import pytest

from rama_obo.identifiers import OBO_BASE, RDFS, XSD
from rama_obo.ontology import Annotation, Relationship
from rama_obo.readers import load_ontology
from rama_obo.readers.vocabulary import DC_TERMS

pytestmark = pytest.mark.usefixtures("no_warnings")

OWL_SYNTAXES = ["ofn", "owl", "owx", "omn", "ttl", "owlready2"]
in_owl = pytest.mark.parametrize("shores", OWL_SYNTAXES, indirect=True)
in_obo_too = pytest.mark.parametrize("shores", [*OWL_SYNTAXES, "obo"], indirect=True)


@pytest.fixture(scope="module")
def folder(data, convert):
    return convert(data / "shores.ofn", "owl", "owx", "omn", "ttl", "obo")


@pytest.fixture
def shores(request, folder):
    if request.param == "owlready2":
        world = pytest.importorskip("owlready2").World()
        return load_ontology(world.get_ontology((folder / "shores.owl").as_uri()).load())
    return load_ontology(folder / f"shores.{request.param}")


@in_obo_too
def test_only_some_of_a_named_class_is_a_relationship(shores):
    assert {term.id: (term.parents, term.relationships) for term in shores.values() if term.relationships} == {
        "EX:3": (("EX:1",), (Relationship("EX:20", "EX:6"),)),
        "EX:7": (("EX:2",), (Relationship("EX:20", "EX:5", defining=True),)),
    }


@in_obo_too
def test_disjoint_classes(shores):
    pairs = {shores.disjoint_pair(pair) for pair in combinations(shores, 2)}
    assert pairs == {*combinations(["EX:2", "EX:3", "EX:4"], 2), ("EX:5", "EX:6"), None}
    assert shores.disjoint_pair(["EX:4", "EX:1", "EX:7"]) == ("EX:2", "EX:4")  # a sandy beach is a beach
    assert shores.disjoint_pair(["EX:7", "EX:2", "EX:5", "EX:8", "NEW:1"]) is None


@in_owl
def test_ids_that_name_no_class(shores):
    assert shores.relations == {"EX:20": "made of", "EX:21": "", "EX:22": "", "EX:25": ""}
    assert {i: kind for i, kind in shores.other_ids.items() if shores.is_own(i) and kind != "relation"} == {
        "EX:23": "data property",
        "EX:24": "individual",
        "EX:26": "individual",
        "EX:27": "annotation property",
    }
    assert shores.other_ids.keys() <= shores.used_ids - shores.keys()
    assert shores.annotation_properties[OBO_BASE + "IAO_0000233"] == "term tracker item"


@in_owl
def test_a_terms_languages_and_other_annotations(shores):
    assert (shores["EX:2"].label_language, shores["EX:2"].definition_language) == ("en-gb", "fr")
    assert shores.annotations("EX:2") == (
        Annotation(OBO_BASE + "IAO_0000233", "https://example.org/issues/1", XSD + "anyURI"),
        Annotation(DC_TERMS + "contributor", "https://example.org/editor-1", is_iri=True),
        Annotation(DC_TERMS + "date", "2024-05-06T07:08:09Z", XSD + "dateTime"),
        Annotation(RDFS + "comment", "Sandy.", language="en"),
    )
    assert shores.annotations("EX:1") == shores.annotations("NEW:1") == ()


@in_owl
def test_annotations_on_the_annotations_of_an_edge(shores):
    deep = Annotation(RDFS + "seeAlso", "http://e/d", is_iri=True, annotations=(Annotation(RDFS + "label", "deep"),))
    assert shores["EX:2"].edges[0].annotations == (
        Annotation(RDFS + "comment", "1", XSD + "integer", annotations=(deep,)),
        Annotation(RDFS + "label", "oui", language="fr"),
        Annotation(RDFS + "seeAlso", "http://e/c", is_iri=True, annotations=(Annotation(RDFS + "comment", "why"),)),
    )


def test_ids_that_rdf_uses_without_declaring_them(read):
    ontology = read(
        f"""@prefix : <{OBO_BASE}EX_> . :1 a owl:Class; :2 "a"; rdfs:subClassOf [owl:onProperty :3; owl:hasValue :4] .
        :5 a :1 . :6 rdfs:subPropertyOf :3 . :7 owl:propertyChainAxiom (:3 :8) . :9 rdfs:label "kept for later" ."""
    )
    assert [ontology.other_ids.get(f"EX:{number}") for number in range(1, 10)] == [
        *(None, "annotation property", "relation", "individual", "individual", "property", "relation", "relation", None)
    ]
    assert "EX:9" in ontology.used_ids


def test_other_terms_keep_the_rest_of_the_ontology(data):
    shores = load_ontology(data / "shores.ofn")
    assert shores.children("EX:2")
    fewer = shores.with_terms(term for term in shores.values() if term.id != "EX:7")
    assert (fewer.children("EX:2"), fewer.relations, len(shores)) == ((), shores.relations, len(fewer) + 1)


@pytest.mark.parametrize("name", ["ponds.obo", "ponds.owl"])
def test_an_ontology_can_be_sent_to_another_process(data, name):
    ontology = load_ontology(data / name)
    assert pickle.loads(pickle.dumps(ontology)).annotations("EX:0000003") == ontology.annotations("EX:0000003") != ()
