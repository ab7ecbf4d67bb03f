"""RDF/XML means the same whether the shortcut reads it or the parser alone."""

import pytest

from rama_obo.errors import RamaError
from rama_obo.identifiers import OBO_IN_OWL, STANDARD_PREFIXES
from rama_obo.readers.rdf_shortcut import Shortcut

NAMESPACES = " ".join(f'xmlns:{name}="{iri}"' for name, iri in (STANDARD_PREFIXES | {"oboInOwl": OBO_IN_OWL}).items())
A, B, C = (f'"http://e/{name}"' for name in "abc")
SOME = f"<owl:Restriction><owl:onProperty rdf:resource={C}/><owl:someValuesFrom rdf:resource={C}/></owl:Restriction>"
STATEMENTS = [
    '<rdfs:label xml:lang="fr">mare</rdfs:label><rdfs:label xml:lang="en-GB">a &amp;lt; b</rdfs:label>',
    "<rdfs:label>&#150; &#x3b2; /> </rdfs:label>",
    '<rdfs:label xmlns:rdfs="http://e/other#">no label</rdfs:label>',
    f"<rdfs:subClassOf><owl:Class rdf:about={C}><rdfs:label>inner</rdfs:label></owl:Class></rdfs:subClassOf>",
    f"<rdfs:subClassOf>{SOME}</rdfs:subClassOf><rdfs:subClassOf rdf:resource='http://e/c'/>",
    '<rdfs:subClassOf rdf:resource="#relative"/><owl:deprecated>true</owl:deprecated>',
    f'<rdf:type rdf:resource="{STANDARD_PREFIXES["owl"]}DeprecatedClass"/>',
    f'<rdfs:comment rdf:parseType="Literal"><owl:Class rdf:about={C}/></rdfs:comment><rdfs:comment>a</rdfs:comment>',
    *(
        f'<owl:equivalentClass><owl:Class><owl:{kind} rdf:parseType="Collection">{members}</owl:{kind}>'
        "</owl:Class></owl:equivalentClass>"
        for kind in ("intersectionOf", "unionOf")
        for members in (
            f"<rdf:Description rdf:about={C}/>{SOME}",
            f"<owl:Class rdf:about={B}></owl:Class><owl:Class rdf:about={C}></owl:Class>",
        )
    ),
]


def rdf(statement, root=""):
    body = f"<owl:Class rdf:about={A}>{statement}<rdfs:subClassOf rdf:resource={B}/></owl:Class>"
    return f"<rdf:RDF {NAMESPACES}{root}>{body}<owl:Class rdf:about={B}/></rdf:RDF>".replace("><", ">\n<")


def meaning(ontology):
    """Without lines, which for the parser's triples are only searched for."""
    return {t._replace(line=0, edges=frozenset(edge._replace(line=0) for edge in t.edges)) for t in ontology.values()}


def in_full(ontology):
    return [term._replace(edges=set(term.edges)) for term in ontology.values()]


@pytest.mark.parametrize("root", ["", ' xml:lang="fr"'])
@pytest.mark.parametrize("statement", STATEMENTS)
def test_the_shortcut_changes_nothing(read, monkeypatch, statement, root):
    quick = read(rdf(statement, root))
    monkeypatch.setattr(Shortcut, "take", lambda self: self._xml)
    assert meaning(quick) == meaning(read(rdf(statement, root)))


def test_nor_in_a_real_release(shared, read, monkeypatch):
    content = (shared / "ontologies" / "DO_cancer_slim.owl").read_bytes()
    quick = read(content)
    monkeypatch.setattr(Shortcut, "take", lambda self: self._xml)
    assert in_full(quick) == in_full(read(content))


@pytest.mark.parametrize(
    "statement",
    [
        b"<rdfs:label>a & b</rdfs:label>",
        b"<rdfs:label>a</rdfs:comment>",
        b"<rdfs:label>n\xe9v\xe9</rdfs:label>",
        b"<skos:altLabel>a</skos:altLabel>",
        b'<rdfs:subClassOf rdf:resource="http://e/c/>',
    ],
)
def test_a_fault_in_a_usual_class_is_refused_with_its_line(read, statement):
    with pytest.raises(RamaError, match=r"txt:[23]: the XML is malformed"):
        read(rdf("HERE").encode().replace(b"HERE", statement))
