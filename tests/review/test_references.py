"""A reference's terms as matches, parents and fillers, from the table to the patch."""

import io
import json

import owlready2
import pronto
import pytest
from click.testing import CliRunner

import rama_obo
from rama_obo import Decision, NewTerm, Ontology, RamaError, RamaWarning, Term
from rama_obo.cli import main
from rama_obo.values.id_range import IdRange
from rama_obo.writers import summary
from tests.review.conftest import ScriptedRanker

pytestmark = pytest.mark.filterwarnings("error::rama_obo.RamaWarning")


def obo(name, terms):
    stanzas = ("\n[Term]\nid: {}\nname: {}\n{}\n".format(*head.split(" ", 1), more) for head, more in terms.items())
    return f"format-version: 1.2\nontology: {name}\n{''.join(stanzas)}"


DIET = obo(
    "ex",
    {
        "EX:0000001 food": "",
        "EX:0000002 bread": 'is_a: EX:0000001\nsynonym: "loaf" EXACT []',
        "EX:0000003 tool": "disjoint_from: CHEBI:1",
        "EX:0000004 obsolete glycine": "is_obsolete: true\nreplaced_by: CHEBI:8",
        "CHEBI:1 chemical": "",
        "CHEBI:2 acid": "is_a: CHEBI:1",
        "CHEBI:9 obsolete ether": "is_obsolete: true",
    },
)
DIET += "\n[Typedef]\nid: has_part\nname: has part\nxref: BFO:0000051\n"
CHEMICALS = obo(
    "chebi",
    {
        "CHEBI:1 chemical": "",
        "CHEBI:2 acid": 'is_a: CHEBI:1\nsynonym: "proton donor" EXACT []',
        "CHEBI:3 amino acid": "is_a: CHEBI:2\nalt_id: CHEBI:33",
        "CHEBI:4 citrulline": 'def: "Of melon." []\nis_a: CHEBI:3\nsynonym: "Cit" EXACT []\nsynonym: "Ci" RELATED []',
        "CHEBI:5 bread": "",
        "CHEBI:6 loaf": "",
        "CHEBI:7 old acid": "is_obsolete: true\nreplaced_by: CHEBI:3",
        "CHEBI:8 glycine": "is_a: CHEBI:3",
        "CHEBI:9 ether": "",
        "CHEBI:10 salt": "",
    },
)
PLANTS = """Prefix(pl:=<http://example.org/plants#>) Prefix(rdfs:=<http://www.w3.org/2000/01/rdf-schema#>) Ontology(
Declaration(Class(pl:Rye)) AnnotationAssertion(rdfs:label pl:Rye "rye plant")
Declaration(Class(pl:Salt)) AnnotationAssertion(rdfs:label pl:Salt "salt")
Declaration(Class(<http://example.org/VEG_0000001>))
AnnotationAssertion(rdfs:label <http://example.org/VEG_0000001> "leek")
)"""
RYE, LEEK = "http://example.org/plants#Rye", "http://example.org/VEG_0000001"
SCORES = {"sour": {"acid": 0.9}, "bun": {"bread": 0.9}, "citrulline": {"acid": 0.9}}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("references")
    for name, text in {"diet.obo": DIET, "chebi.obo": CHEMICALS, "plants.ofn": PLANTS}.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def suggester(files):
    suggester = rama_obo.Suggester(files / "diet.obo", reference=[files / "chebi.obo", files / "plants.ofn"])
    suggester.ranker = ScriptedRanker(suggester.ontology, SCORES, {})
    return suggester


@pytest.mark.parametrize(
    ("row", "matches"),
    [
        ({"label": "Citrulline"}, [("reference", "CHEBI:4")]),
        ({"label": "cit"}, [("reference", "CHEBI:4")]),
        ({"label": "sour", "exact synonym": "tart|citrulline"}, [("reference", "CHEBI:4")]),
        ({"label": "sour", "broad synonym": "amino acid"}, []),
        ({"label": "Ci"}, []),
        ({"label": "old acid"}, []),
        ({"label": "salt"}, [("reference", "CHEBI:10"), ("reference", "http://example.org/plants#Salt")]),
        ({"label": "bread"}, [("label", "EX:0000002")]),
        ({"label": "loaf"}, [("synonym", "EX:0000002"), ("reference", "CHEBI:6")]),
        ({"label": "proton donor"}, [("synonym", "CHEBI:2")]),
        ({"label": "ether"}, [("obsolete", "CHEBI:9")]),
    ],
)
def test_a_name_that_a_reference_has_is_a_match_and_a_hold(suggester, row, matches):
    result = suggester.suggest([row | {"parent": "chemical"}])
    assert [(match.kind, match.id) for match in result[0].matches] == matches
    assert bool(result[0].accepted) == (not matches)
    assert [each.term.id for each in result.imports] == [term_id for kind, term_id in matches if kind == "reference"]


@pytest.mark.parametrize(
    ("text", "parent"),
    [
        *((text, "CHEBI:3") for text in ("Amino acid", "CHEBI:3", "CHEBI_3", "CHEBI:33", "amino acid (CHEBI:3)")),
        ("http://purl.obolibrary.org/obo/CHEBI_3", "CHEBI:3"),
        ("CHEBI:4 ! Ci", "CHEBI:4"),
        ("glycine", "CHEBI:8"),
        *((text, RYE) for text in ("rye plant", "pl:Rye", RYE)),
        ("VEG:0000001", LEEK),
    ],
)
def test_a_given_parent_may_be_a_references(suggester, text, parent):
    result = suggester.suggest([{"label": "sour", "parent": text}])
    (entry,), (wanted,) = result, result.imports
    assert (entry.accepted, entry.holds, entry.status) == ((parent,), (), "review")
    assert (wanted.term.id, wanted.needed_by, wanted.in_patch) == (parent, ("sour",), True)
    assert len(entry.notes) == 1 and "to be imported" in entry.notes[0]


@pytest.mark.parametrize(
    ("label", "text", "note"),
    [
        ("bun", "amino acid", "is far from every likely one"),
        ("bun", "loaf", "ambiguous; it may mean EX:0000002 (bread) or CHEBI:6 (loaf)"),
        ("sour", "salt", "ambiguous; it may mean CHEBI:10 (salt) or http://example.org/plants#Salt (salt)"),
        ("sour", "Cit", "it may mean CHEBI:4 (citrulline)"),
        ("sour", "CHEBI:7", "obsolete; it was replaced by CHEBI:3 (amino acid)"),
        ("sour", "ether", "is obsolete"),
        ("sour", "CHEBI:4 (glycine)", 'CHEBI:4 (citrulline) is labelled "glycine", which is CHEBI:8'),
        ("sour", "glycine | tool", "declared disjoint"),
    ],
)
def test_a_doubtful_parent_from_a_reference_is_not_patched(suggester, label, text, note):
    (entry,) = suggester.suggest([{"label": label, "parent": text}])
    assert not entry.accepted and note in " ".join(entry.notes)


def test_the_ontology_and_the_table_win(suggester):
    rows = [{"label": "bun", "parent": "bread"}, {"label": "sour", "parent": "citrulline"}, "citrulline"]
    bun, sour, citrulline = suggester.suggest(rows, ignore_holds=True, accept="all")
    assert (bun.accepted, sour.accepted) == (("EX:0000002",), (citrulline.id,))


def test_a_references_id_is_not_free(files):
    suggester = rama_obo.Suggester(files / "diet.obo", reference=Ontology([Term("EX:0000005", "crumb")]))
    suggester.ranker = ScriptedRanker(suggester.ontology, SCORES, {})
    (given,) = suggester.suggest([NewTerm("sour", id="EX:0000005")])
    assert given.holds == ('the ID EX:0000005 belongs to "crumb" of a reference',)
    id_range = IdRange("1", "editor", "http://purl.obolibrary.org/obo/EX_", 7, 5, 9)
    assert suggester.suggest(["bun"], id_range=id_range)[0].id == "EX:0000006"


def test_an_import_that_would_clash_or_close_a_cycle_is_refused(suggester):
    result = suggester.suggest(["sour"])
    with pytest.raises(RamaError, match="disjoint"):
        result.decide({"sour": Decision(["glycine", "tool"])})
    reference = Ontology([Term("R:1", "roll", parents=("EX:0000002",))])
    suggester = rama_obo.Suggester(suggester.ontology, reference=reference)
    suggester.ranker = ScriptedRanker(suggester.ontology, SCORES, {})
    with pytest.raises(RamaError, match="cycle: bread -> bun -> roll -> bread"):
        suggester.suggest(["bun"]).decide({"bun": Decision("roll", moves="bread")})


ROWS = [
    {"label": "sour", "parent": "amino acid", "has part": "rye plant"},
    {"label": "bun", "parent": "glycine"},
    {"label": "citrulline"},
]


def test_every_answer_names_what_to_import(suggester, tmp_path):
    result = suggester.suggest(ROWS)
    result.write(tmp_path)
    lines = [
        'CHEBI:3 (amino acid) from chebi.obo, for "sour"',
        f'{RYE} (rye plant) from plants.ofn, for "sour"',
        'CHEBI:8 (glycine) from chebi.obo, if you accept "bun"',
        'CHEBI:4 (citrulline) from chebi.obo, instead of adding "citrulline"',
    ]
    assert "\n  ".join(["To import:", *lines]) in summary.after_suggest(result, "diet.obo", tmp_path)
    listed = [(each["id"], each["in_patch"]) for each in json.loads(result.json())["imports"]]
    assert listed == [("CHEBI:3", True), (RYE, True), ("CHEBI:8", False), ("CHEBI:4", False)]
    for text in (result.markdown(), (tmp_path / "suggestions.md").read_text()):
        imports = text.partition("To import")[2]
        assert all(label in imports for label in ("amino acid", "rye plant", "glycine", "CHEBI:4"))


def test_a_review_needs_no_reference_and_outlasts_a_rerun(suggester, files, tmp_path, edit):
    def patch(*options):
        return CliRunner().invoke(main, ["patch", str(files / "diet.obo"), str(review), *options])

    review = tmp_path / "suggestions.tsv"
    suggester.suggest(ROWS).write(tmp_path)
    edit(review, "bun", at="", accept="yes")
    edit(review, "sour", at="", parent_id="CHEBI:4")
    assert 'CHEBI:8 (glycine) from chebi.obo, for "bun"' in patch().output
    assert "is_a: CHEBI:4 ! citrulline" in (tmp_path / "patch.obo").read_text()

    edit(review, "bun", at="", parent_id="leek")
    assert "'leek' is unknown" in patch().output
    assert LEEK in patch("--reference", str(files / "plants.ofn")).output
    suggester.suggest(ROWS, folder=tmp_path).write(tmp_path)
    reviewed = rama_obo.load_review(files / "diet.obo", review)
    assert [entry.accepted for entry in reviewed] == [("CHEBI:4",), (LEEK,), ()]

    imported = suggester.ontology.with_terms([*suggester.ontology.values(), Term("CHEBI:4", "citrulline")])
    assert [each.term.id for each in rama_obo.load_review(imported, review).imports] == [RYE, LEEK]


def test_a_filler_is_checked_against_the_reference(suggester):
    rows = [{"label": "bun", "has part": text} for text in ("CHEBI:7", "CHEBI:4 (glycine)")]
    assert [len(suggester.suggest([row])[0].holds) for row in rows] == [1, 1]
    with pytest.warns(RamaWarning, match="yet to import: CHEBI:99"):
        suggester.suggest([{"label": "bun", "has part": "CHEBI:99"}])


TABLE = """id\tlabel\tparent\thas part\tlogical definition
EX:0000011\tsour\tVEG:0000001\trye plant|CHEBI:33\t
EX:0000012\tbun\t\t\trye plant and has part some citrulline
"""
TEMPLATE = """ID\tLabel\tParent\tPart\tWhy\tSame
ID\tLABEL\tSC %\tSC 'has part' some % SPLIT=|\t>A rdfs:comment\tEC %
EX:0000013\tbroth\tamino acid\tleek|bread\tby taste\t
EX:0000014\tstock\tfood\tbread\tby taste\t'rye plant' and ('has part' some VEG:0000001)
"""
PART = "ObjectSomeValuesFrom(<BFO_0000051>"
AXIOMS = {
    f"SubClassOf(<EX_0000011> <{LEEK}>)",
    f"SubClassOf(<EX_0000011> {PART} <{RYE}>))",
    f"SubClassOf(<EX_0000011> {PART} <CHEBI_3>))",
    f"SubClassOf(<EX_0000012> <{RYE}>)",
    f"EquivalentClasses(<EX_0000012> ObjectIntersectionOf(<{RYE}> {PART} <CHEBI_4>)))",
    "SubClassOf(<EX_0000013> <CHEBI_3>)",
    f'SubClassOf(Annotation(rdfs:comment "by taste") <EX_0000013> {PART} <{LEEK}>))',
    f'SubClassOf(Annotation(rdfs:comment "by taste") <EX_0000013> {PART} <EX_0000002>))',
    "SubClassOf(<EX_0000014> <EX_0000001>)",
    f"SubClassOf(<EX_0000014> <{RYE}>)",
    f'SubClassOf(Annotation(rdfs:comment "by taste") <EX_0000014> {PART} <EX_0000002>))',
    f"EquivalentClasses(<EX_0000014> ObjectIntersectionOf(<{RYE}> {PART} <{LEEK}>)))",
}


@pytest.fixture
def reviewed(suggester, files, tmp_path):
    terms = [term for text in (TABLE, TEMPLATE) for term in rama_obo.load_terms(io.StringIO(text))]
    suggester.suggest(terms).write(tmp_path)
    return rama_obo.load_review(files / "diet.obo", tmp_path / "suggestions.tsv")


def test_every_format_has_the_references_iris(reviewed, files, tmp_path, run_printed, diff):
    reviewed.write_patches(tmp_path)
    run_printed(summary.after_patch(reviewed, tmp_path))
    (tmp_path / "pasted.obo").write_text(f"{DIET}\n{(tmp_path / 'patch.obo').read_text()}")
    for name in ("patched-diet.obo", "patch.owl", "pasted.obo"):
        added, _ = diff(files / "diet.obo", tmp_path / name)
        logical = {each.replace(" )", ")") for each in added if each.startswith(("SubClassOf", "EquivalentClasses"))}
        assert logical == AXIOMS, name
    assert f"rdfs:subClassOf <{LEEK}>" in (tmp_path / "patch.kgcl-java.txt").read_text()


def test_an_ontology_in_memory_gains_the_bare_terms(reviewed, files):
    diet = pronto.Ontology(str(files / "diet.obo"))
    reviewed.apply_to(diet)
    assert {each.id for each in diet["EX:0000011"].superclasses(with_self=False)} == {LEEK}

    owl = owlready2.World().get_ontology("http://example.org/diet")
    with owl.get_namespace("http://purl.obolibrary.org/obo/"):
        for name, kind in {"EX_0000001": "Thing", "EX_0000002": "Thing", "BFO_0000051": "ObjectProperty"}.items():
            type(name, (getattr(owlready2, kind),), {})
    reviewed.apply_to(owl)
    assert owl.world[LEEK] in owl.world["http://purl.obolibrary.org/obo/EX_0000011"].is_a
