"""What every reader must make of the same ontology."""

import gzip

import pytest

from rama_obo.errors import RamaError
from rama_obo.identifiers import OBO_IN_OWL, RDFS
from rama_obo.ontology import Annotation, Relationship, Term
from rama_obo.readers import load_ontology

pytestmark = pytest.mark.usefixtures("no_warnings")

TANK, TARN = "http://www.ebi.ac.uk/efo/EFO_0000008", "http://example.org/t/tarn-7"
POND = Term(
    "EX:0000002",
    "pond",
    'A "still" water body <of névé melt> & rain, in\\out (see #1).\nShallow.',
    synonyms=("mere", "pool", "β-pond"),
    parents=("EX:0000001",),
    exact_synonyms=("pool",),
    alt_ids=("EX:0000009",),
    created="2020-01-02",
    relationships=(Relationship("BFO:0000050", "EX:0000004"),),
    xrefs=("Wikipedia:Pond",),
    namespace="inland",
)
TERMS = {
    Term("EX:0000001", "water body", parents=("BFO:0000040",)),
    POND,
    Term("EX:0000003", "ice mass", created="2019-07-22"),
    Term("EX:0000004", "polar region"),
    Term(
        "EX:0000005", "polar pond", parents=(POND.id,), relationships=(Relationship("BFO:0000050", "EX:0000004", True),)
    ),
    Term("EX:0000006", "obsolete puddle", obsolete=True, replaced_by=("EX:0000002",)),
    Term("EX:0000007", "frozen pond", parents=("EX:0000002", "EX:0000003")),
    Term(TANK, "test tank", parents=("EX:0000001",)),
    Term(TARN, "tarn", parents=(TANK,)),
}
FILES = [
    *(("data", syntax) for syntax in ("obo", "owl", "ofn", "omn")),
    *(("converted", syntax) for syntax in ("owl", "ofn", "owx", "omn", "ttl", "json")),
]


@pytest.fixture(params=FILES, ids="-".join)
def path(request):
    folder, syntax = request.param
    return request.getfixturevalue(folder) / f"ponds.{syntax}"


def meaning(ontology):
    return {term._replace(line=0, edges=(), label_language="") for term in ontology.values()}


def test_terms(path):
    ontology = load_ontology(path)
    assert meaning(ontology) == TERMS
    assert (ontology.source.syntax, ontology.source.path, ontology.prefix) == (path.suffix[1:], path, "EX")


def test_relations_and_disjoint_classes(path):
    ontology = load_ontology(path)
    assert (ontology.relations["BFO:0000050"], ontology.shorthands["BFO:0000050"]) == ("part of", "part_of")
    assert ontology.disjoint_sets == (() if path.suffix == ".json" else ((POND.id, "EX:0000004"),))


def test_edges_say_how_a_parent_is_stated(path):
    ontology = load_ontology(path)
    (edge,) = ontology[POND.id].edges
    assert not edge.genus
    assert set(edge.annotations) == {
        Annotation(OBO_IN_OWL + "source", "PMID:3"),
        Annotation(OBO_IN_OWL + "hasDbXref", "PMID:4"),
        Annotation(RDFS + "comment", 'seen "twice"'),
        Annotation("http://purl.org/dc/elements/1.1/creator", "editor-1"),
    }
    assert [(edge.parent, edge.genus) for edge in ontology["EX:0000005"].edges] == [(POND.id, True)]


def test_lines_point_at_the_term_and_the_parent(path):
    ontology, lines = load_ontology(path), ["", *path.read_text("utf-8").split("\n")]
    spread = 3 if path.suffix in (".owx", ".json") else 1  # lines that one statement takes
    for term in ontology.values():
        assert term.id[-6:] in "".join(lines[term.line : term.line + spread])
    for edge in (*ontology["EX:0000001"].edges, *ontology[TANK].edges, *ontology[TARN].edges):
        assert edge.parent[-7:] in "".join(lines[edge.line : edge.line + spread])


@pytest.mark.parametrize(
    "save",
    [
        gzip.compress,
        lambda content: b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"),
        lambda content: content.rstrip(),
    ],
    ids=["gzip", "windows", "no last line end"],
)
def test_the_way_of_saving_changes_nothing(path, read, save):
    assert dict(read(save(path.read_bytes()))) == dict(load_ontology(path))


def test_a_merge_conflict_is_refused_with_its_line(path, read):
    lines = path.read_bytes().split(b"\n")
    with pytest.raises(RamaError, match=":13: a merge conflict"):
        read(b"\n".join([*lines[:12], b"<<<<<<< HEAD", *lines[12:]]))


@pytest.mark.parametrize("syntax", ["owl", "ofn", "owx", "json"])
def test_a_file_cut_short_is_refused_where_its_syntax_shows_it(converted, read, syntax):
    lines = (converted / f"ponds.{syntax}").read_bytes().rstrip().split(b"\n")
    for length in range(len(lines) // 2, len(lines) - 6, 5):
        with pytest.raises(RamaError, match=r"my ontology\.txt:\d+: "):
            read(b"\n".join(lines[:length]))


def test_owlready2_as_it_stands_in_memory(converted):
    owlready2 = pytest.importorskip("owlready2")
    world = owlready2.World()
    ontology = world.get_ontology((converted / "ponds.owl").as_uri()).load()
    assert meaning(load_ontology(ontology)) == TERMS

    extension = world.get_ontology("http://example.org/more#")
    extension.imported_ontologies.append(ontology)
    with extension:
        type("DewPond", (world["http://purl.obolibrary.org/obo/EX_0000002"],), {})
    loaded = load_ontology(extension)
    assert loaded["http://example.org/more#DewPond"][1:5] == ("Dew Pond", "", (), (POND.id,))
    assert {term.id for term in loaded.values() if term.from_import} == {term.id for term in TERMS}


def test_pronto_as_it_stands_in_memory(data, tmp_path):
    pronto = pytest.importorskip("pronto")
    lines = (data / "ponds.obo").read_text("utf-8").split("\n")
    # pronto refuses a dangling parent, and takes a conditional one for plain.
    text = "\n".join(line for line in lines if "gci_" not in line and "BFO:0000040" not in line)
    (tmp_path / "ponds.obo").write_text(text, "utf-8")
    ontology = pronto.Ontology(str(tmp_path / "ponds.obo"), encoding="utf-8")
    matter = ontology.create_term("BFO:0000040")
    matter.name = "material entity"
    ontology["EX:0000001"].superclasses().add(matter)
    ours, direct = load_ontology(ontology), load_ontology(tmp_path / "ponds.obo")
    assert meaning(ours) == {*TERMS, Term("BFO:0000040", "material entity")}
    assert (ours.relations, ours.disjoint_sets) == (direct.relations, direct.disjoint_sets)
    assert [ours.annotations(i) for i in direct] == [direct.annotations(i) for i in direct]
