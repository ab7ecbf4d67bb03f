"""Files that ROBOT 1.9.8 reads, though strict parsers refuse many of them. Each says that a pond is under `b`."""

import pytest

from rama_obo.errors import RamaError
from rama_obo.identifiers import RDF, STANDARD_PREFIXES
from rama_obo.readers import load_ontology

NAMESPACES = " ".join(f'xmlns:{name}="{iri}"' for name, iri in STANDARD_PREFIXES.items())
PARENT = '<rdfs:subClassOf rdf:resource="http://e/b"/>'
MANY_ENTITIES = "".join(f'<!ENTITY e{number} "http://e/[{number}]">\n' for number in range(4000))


def rdf(inside=PARENT, after="", before="", label="pond", root=""):
    term = f'<owl:Class rdf:about="http://e/a">\n<rdfs:label>{label}</rdfs:label>\n{inside}</owl:Class>'
    return f'{before}<rdf:RDF {NAMESPACES} xml:base="http://e/"{root}>\n{term}{after}</rdf:RDF>'


def doctype(entities, label):
    return rdf(before=f"<!DOCTYPE rdf:RDF [{entities}]>", label=label)


def through(reference, node):
    members = '<owl:intersectionOf rdf:parseType="Collection"><owl:Class rdf:about="b"/></owl:intersectionOf>'
    return rdf(f"<rdfs:subClassOf {reference}/>", f"<owl:Class {node}>{members}</owl:Class>")


def functional(axiom, before=""):
    label = 'AnnotationAssertion(rdfs:label :a "pond")'
    return f"{before}Prefix(:=<http://e/>) Ontology(SubClassOf(:a :b) {label} {axiom})"


FILES = {
    "a long doctype": doctype(MANY_ENTITIES, "pond"),
    "brackets in a doctype": doctype('<!-- ]> --><!ENTITY x "pond">', "&x;"),
    "a long entity": doctype(f'<!ENTITY x "pond{" " * 20_000}">', "&x;"),
    "an entity declared late": doctype('<!ENTITY x "po&y;"><!ENTITY y "nd">', "&x;"),
    "a parameter entity": doctype("""<!ENTITY % p "<!ENTITY x 'pond'>"> %p;""", "&x;"),
    "an unused external entity": doctype('<!ENTITY x SYSTEM "none.txt">', "pond"),
    "markup in an entity": rdf("&x;", before=f"<!DOCTYPE rdf:RDF [<!ENTITY x '{PARENT}'>]>"),
    "a long comment": rdf(before=f"<!--{' licence' * 10_000}-->"),
    "a style sheet": rdf(before='<?xml version="1.0"?><?xml-stylesheet href="a>b"?>'),
    "a node ID with a colon": through('rdf:nodeID="_:genid5"', 'rdf:nodeID="_:genid5"'),
    "a node ID that is a number": through('rdf:nodeID="5"', 'rdf:nodeID="5"'),
    "a blank node as an IRI": through('rdf:resource="_:genid5"', 'rdf:about="_:genid5"'),
    "IDs that are no XML names": rdf(after='<owl:Class rdf:ID="1 (a)"/><owl:Class rdf:ID="1 (a)"/>'),
    "names without a namespace": rdf(PARENT + "<note>a</note>", root=' version="1"'),
    "an empty XML literal": rdf(PARENT + '<rdfs:comment rdf:parseType="Literal"/>'),
    "a typed XML literal": rdf(PARENT + f'<rdfs:comment rdf:datatype="{RDF}XMLLiteral"><b>a</b></rdfs:comment>'),
    "no rdf:RDF": f'<owl:Class {NAMESPACES} rdf:about="http://e/a" rdfs:label="pond">{PARENT}</owl:Class>',
    "a long doctype in OWL/XML": f"""<!DOCTYPE Ontology [{MANY_ENTITIES}]>
        <Ontology xmlns="{STANDARD_PREFIXES["owl"]}" xml:base="http://e/"><SubClassOf><Class IRI="a"/><Class IRI="b"/>
        </SubClassOf><AnnotationAssertion><AnnotationProperty IRI="{STANDARD_PREFIXES["rdfs"]}label"/><IRI>a</IRI>
        <Literal>pond</Literal></AnnotationAssertion></Ontology>""",
    "spaces in an IRI": functional('AnnotationAssertion(rdfs:seeAlso :a < http://e/a "b"\n(c) >)'),
    "a space in a prefix": functional("Declaration(Class(x:c))", "Prefix(x:=<http://e/a b#>) "),
    "a # in a name": functional("Declaration(Class(:c#d))"),
    "the prefix xml": functional('AnnotationAssertion(xml:lang :a "en")'),
    "many comments": functional("", "# licence\n" * 10_000),
    "undeclared in Turtle": '@prefix : <http://e/> . :a rdf:type owl:Class; rdfs:subClassOf :b; rdfs:label "pond" .',
    "quoted names in Manchester syntax": """Prefix: : <http://e/> Ontology: Class: b Class: 'c, d'
        Class: a SubClassOf: b Annotations: rdfs:label "pond" """,
}


@pytest.mark.parametrize("name", FILES)
def test_we_read_it(read, no_warnings, name):
    pond = read(FILES[name])["http://e/a"]
    assert (pond.label, pond.parents) == ("pond", ("http://e/b",))


def test_and_so_does_robot(robot, tmp_path):
    inputs = []
    for number, text in enumerate(FILES.values()):
        (tmp_path / f"{number}.owl").write_text(text)
        inputs += ["-i", f"{number}.owl"]
    robot("merge", *inputs, "-o", "merged.ofn", cwd=tmp_path)
    assert load_ontology(tmp_path / "merged.ofn").parents("http://e/a") == ("http://e/b",)


@pytest.mark.parametrize("name", ["long-doctype.owl.gz", "node-id.owl", "space-in-iri.ofn"])
def test_files_cut_down_from_published_ones(shared, no_warnings, name):
    assert list(load_ontology(shared / "inputs/defaults" / name)) == ["X:1"]


@pytest.mark.parametrize(
    ("statement", "field", "value"),
    [
        ('<rdfs:subClassOf rdf:resource="../o#b c"/>', "parents", ("http://e/o#b%20c",)),
        ('<rdfs:subClassOf xml:base="http://f/o#" rdf:resource="#b"/>', "parents", ("http://f/o#b",)),
        ('<rdfs:comment rdf:parseType="Literal">A <b>small</b> lake.</rdfs:comment>', "definition", "A small lake."),
        (f'<rdfs:comment rdf:datatype="{RDF}PlainLiteral">Small.@en</rdfs:comment>', "definition", "Small."),
        ("<rdfs:comment>Petit.</rdfs:comment>", "definition_language", "fr"),
        ('<rdfs:comment xml:lang="">Small.</rdfs:comment>', "definition_language", ""),
    ],
)
def test_rdf_xml_statement(read, statement, field, value):
    assert getattr(read(rdf(statement, root=' xml:lang="fr"'))["http://e/a"], field) == value


@pytest.mark.parametrize(
    "statement",
    [
        b"<rdfs:label>a & b</rdfs:label>",
        b"<rdfs:label>a</rdfs:comment>",
        b"<rdfs:label>n\xe9v\xe9</rdfs:label>",
        b"<skos:altLabel>a</skos:altLabel>",
        b"<rdfs:comment>A <b>small</b> lake.</rdfs:comment>",
    ],
)
def test_a_fault_in_xml_is_refused_with_its_line(read, statement):
    with pytest.raises(RamaError, match=r"txt:5: the (RDF/)?XML is malformed"):
        read(rdf("HERE", before='\n<?xml version="1.0"?>').encode().replace(b"HERE", statement))
