"""Any input gives an ontology or one clear line, within a cap on memory and processor time."""

import gzip
import random
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rama_obo.errors import RamaError
from rama_obo.identifiers import STANDARD_PREFIXES as STANDARD
from rama_obo.plumbing import limits
from rama_obo.readers import read_ontology

CAPPED = """
import resource, sys, warnings
resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
warnings.simplefilter("ignore")
from rama_obo.errors import RamaError
from rama_obo.readers import load_ontology
try:
    print(load_ontology(sys.argv[1]))
except RamaError as error:
    print(error)
"""
RDF = (
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://www.w3.org/2000/01/rdf-schema#">'
    '<s:Class rdf:about="http://e/a">{}</s:Class></rdf:RDF>'
)
USUAL_RDF = f'<rdf:RDF xmlns:rdf="{STANDARD["rdf"]}" xmlns:rdfs="{STANDARD["rdfs"]}" xmlns:owl="{STANDARD["owl"]}">'
OPEN_AXIOM = '<owl:Axiom><owl:annotatedSource rdf:resource="a"/><owl:annotatedProperty rdf:resource="b"/>'
OWX = '<Ontology xmlns="http://www.w3.org/2002/07/owl#">{}</Ontology>'
ENTITIES = ['<!ENTITY e0 "ha">', *(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))]
LAUGHS = f"<!DOCTYPE r [{''.join(ENTITIES)}]>"
ANNOTATION = '<Annotation><AnnotationProperty IRI="a"/><AbbreviatedIRI>b</AbbreviatedIRI></Annotation>'
MANY = 200_000
TERM = "[Term]\nid: EX:1\n"

EXTREMES = {
    "gzip bomb": (lambda: gzip.compress(TERM.encode() + b"\n" * 2**24) * 200, "bytes after gunzip"),
    "laughs in RDF/XML": (lambda: LAUGHS + RDF.format("<s:label>&e12;</s:label>"), "in an XML entity"),
    "laughs in OWL/XML": (lambda: LAUGHS + OWX.format("&e12;"), "in an XML entity"),
    "laughs after the root": (lambda: RDF.format(LAUGHS + "<s:label>&e12;</s:label>"), "malformed"),
    "laughs declared backwards": (
        lambda: f"<!DOCTYPE r [{''.join(ENTITIES[::-1])}]>" + RDF.format("<s:label>&e12;</s:label>"),
        "in an XML entity",
    ),
    "laughs in a default": (
        lambda: LAUGHS[:-2] + '<!ATTLIST a b CDATA "&e12;">]>' + RDF.format(""),
        "in an XML entity",
    ),
    "laughs from a parameter": (
        lambda: f"<!DOCTYPE r [<!ENTITY % p '{''.join(ENTITIES)}'> %p;]>" + RDF.format("&e12;"),
        "in an XML entity",
    ),
    "nested parameters": (lambda: '<!DOCTYPE r [<!ENTITY % p "&#37;q;&#37;q;">]>' + RDF.format(""), "not read"),
    "one entity many times": (
        lambda: f'<!DOCTYPE r [<!ENTITY e "{"a" * 9000}">]>' + RDF.format("&e;" * MANY),
        "from XML entities",
    ),
    "one prefix many times": (
        lambda: f"Prefix(:=<e:{'a' * MANY}>) Ontology(" + "".join(f"Declaration(Class(:{n}))" for n in range(MANY)),
        "in an IRI",
    ),
    "too many terms": (lambda: TERM * (limits.MAX_TERMS + 2), "1,000,000 terms"),
    "deep functional": (lambda: "Ontology(" + "A(" * MANY, "nesting"),
    "deep Manchester": (lambda: "Class: a SubClassOf: " + "(" * MANY, "nesting"),
    "deep annotations": (lambda: "Class: a " + "Annotations: " * MANY, "nesting"),
    "deep OWL/XML": (lambda: OWX.format("<a>" * MANY), "nesting"),
    "deep RDF/XML": (lambda: RDF.format("<s:p><s:C>" * 5000 + "</s:C></s:p>" * 5000), "1 terms"),
    "deep Turtle": (lambda: "@prefix : <http://e/> . :a :b " + "[:b " * MANY, "malformed"),
    "deep JSON": (lambda: '{"graphs":' + "[" * MANY, "not in the OBO Graphs format"),
    "many comments": (lambda: RDF.format("<!---->" * 10 * MANY), "1 terms"),
    "many open classes": (lambda: USUAL_RDF + '<owl:Class rdf:about="http://e/a"><rdfs:label>' * MANY, "malformed"),
    "many open axioms": (lambda: USUAL_RDF + OPEN_AXIOM * MANY + "</rdf:RDF>", "malformed"),
    "many annotations": (lambda: OWX.format(f"<AnnotationAssertion>{ANNOTATION * 20_000}"), "malformed"),
    "many brackets": (lambda: "Ontology: " + "<" * MANY, "no classes"),
    "many quotes": (lambda: TERM + "def: " + '" ' * MANY + "x", "1 terms"),
    "many braces": (lambda: TERM + "name: " + "{a " * MANY + "\nis_a: EX:2 {" + " ," * MANY, "1 terms"),
    "many spaces": (lambda: "Ontology(A" + " " * MANY, "never closed"),
    "many parents": (lambda: TERM + "".join(f"is_a: EX:{n}\nname: {n}\n" for n in range(50_000)), "1 terms"),
}

capped_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")


def run_capped(path):
    repository = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", CAPPED, path], capture_output=True, encoding="utf-8", cwd=repository)
    assert (done.returncode, done.stderr, done.stdout.count("\n")) == (0, "", 1)
    return done.stdout


@capped_only
@pytest.mark.parametrize("name", EXTREMES)
def test_extreme_input(tmp_path, name):
    make, outcome = EXTREMES[name]
    content = make()
    (tmp_path / "input").write_bytes(content.encode() if isinstance(content, str) else content)
    assert outcome in run_capped(tmp_path / "input")


@capped_only
def test_a_file_too_large_is_not_read(tmp_path):
    with (tmp_path / "input").open("wb") as sparse:
        sparse.truncate(limits.MAX_FILE_BYTES + 1)
    assert "1,073,741,824 bytes" in run_capped(tmp_path / "input")


def test_the_limit_on_terms_holds_in_owl_too(data, read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TERMS", 5)
    with pytest.raises(RamaError, match="more than 5 terms"):
        read((data / "ponds.ofn").read_bytes())


@pytest.mark.parametrize("body", [RDF.format("<s:label>&other;</s:label>"), OWX.format("&other;")])
def test_an_external_entity_is_not_read(read, tmp_path, body):
    (tmp_path / "other.txt").write_text("pond")
    with pytest.raises(RamaError, match="external"):
        read(f'<!DOCTYPE r [<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>{body}')


def test_nor_is_an_external_doctype(read):
    with pytest.raises(RamaError, match=":2: external XML entities are not read: obo"):
        read('<!DOCTYPE r SYSTEM "entities.dtd">\n' + RDF.format('<s:subClassOf rdf:resource="&obo;EX_1"/>'))


def gives_a_result_or_one_line(content):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            ontology = read_ontology(content, Path("fuzz"), lambda _: None)
        except RamaError as error:
            return str(error).startswith("fuzz") and "\n" not in str(error)
    texts = [text for term in ontology.values() for text in (*term[:3], *term.parents, *term.xrefs)]
    texts += [text for term_id in ontology for annotation in ontology.annotations(term_id) for text in annotation[:4]]
    return all(isinstance(text, str) for text in (*texts, *ontology.other_ids))


@given(
    st.sampled_from([b"", b"[Term]\nid:", b"Ontology(", b"Class: ", b"{", b"<RDF ", b"@base", b"\x1f\x8b"]), st.binary()
)
def test_any_bytes(start, rest):
    assert gives_a_result_or_one_line(start + rest)


def damage(content, rng):
    for _ in range(rng.randint(1, 4)):
        start, other = rng.randrange(len(content) + 1), rng.randrange(len(content) + 1)
        piece = rng.choice(
            [b"", rng.randbytes(1), bytes([rng.choice(b'"\\<>()[]{}:,#&!\n ')]), content[other : other + 40]]
        )
        content = content[:start] + piece + content[start + rng.choice([0, 1, 1, 5, 40, 400]) :]
    return content


@pytest.mark.parametrize(
    ("folder", "syntax"),
    [*(("data", s) for s in ("obo", "owl", "ofn", "omn")), *(("converted", s) for s in ("owl", "owx", "ttl", "json"))],
)
def test_damaged_files(request, folder, syntax):
    content, rng = (request.getfixturevalue(folder) / f"ponds.{syntax}").read_bytes(), random.Random(0)
    for _ in range(1000):
        assert gives_a_result_or_one_line(damage(content, rng))
