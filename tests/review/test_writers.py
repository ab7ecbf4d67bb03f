"""Each format goes through the program that it is written for."""

import json
import random
import shutil

import owlready2
import pronto
import pytest
from markdown_it import MarkdownIt

import rama_obo
from rama_obo import NewTerm, RamaError, RamaWarning
from rama_obo.identifiers import to_iri
from rama_obo.writers import prefixes, review, summary

TEMPLATE = """\
ID,Name,Meaning,Remark,Source,Parent,Why,Synonyms,Date,By,Other
ID,AL rdfs:label@en,A IAO:0000115,,>A oboInOwl:hasDbXref SPLIT=|,SC % SPLIT=|,>A rdfs:comment,\
A oboInOwl:hasExactSynonym SPLIT=|,AT dcterms:date^^xsd:date,AI dc:contributor,A rdfs:comment
ENVO:9,"12"" β-pie! {x}","A ""big"" pie\\tart.",ignored,PMID:1|http://e.org/a,pastry|fruit,seen,pie's|tart,2020-01-02,\
https://orcid.org/0,"two
lines"
,=1+1 cheese,,,,,,,,,
"""
ANNOTATED = 'name: ricotta\nis_a: {} {{source="PMID:2", comment="a \\"b\\""}}\n'


@pytest.fixture(scope="module")
def patched(scripted, kitchen, ids, tmp_path_factory):
    """A folder with an ontology, and the outputs for a template and one moved child whose edge is annotated."""
    folder = tmp_path_factory.mktemp("it's $a folder")
    plain = f"is_a: {ids['fresh cheese']} ! fresh cheese\n"
    text = kitchen.source.path.read_text().replace(plain, "", 1)
    (folder / "in.obo").write_text(text.replace("name: ricotta\n", ANNOTATED.format(ids["fresh cheese"])))
    (folder / "terms.csv").write_text(TEMPLATE, encoding="utf-8")
    suggester = scripted({"=1+1 cheese": {"fresh cheese": 0.9}}, {"=1+1 cheese": {"ricotta": 0.9}}, folder / "in.obo")
    result = suggester.suggest(folder / "terms.csv", move_children=True, ignore_holds=True)
    result.write(folder)
    return folder, result


@pytest.fixture(scope="module")
def intended(patched, ids):
    cheese = f"<{patched[1][1].id.rpartition('/')[2]}>"
    pastry, fruit, fresh, ricotta = (
        f"<{ids[label].replace(':', '_')}>" for label in ("pastry", "fruit", "fresh cheese", "ricotta")
    )
    oio = "http://www.geneontology.org/formats/oboInOwl#"
    sources = f'Annotation(<{oio}hasDbXref> "PMID:1") Annotation(<{oio}hasDbXref> "http://e.org/a")'
    added = {
        "Declaration(Class(<ENVO_9>))",
        'AnnotationAssertion(rdfs:label <ENVO_9> "12\\" β-pie! {x}"@en)',
        f'AnnotationAssertion({sources} <IAO_0000115> <ENVO_9> "A \\"big\\" pie\\\\tart.")',
        f'AnnotationAssertion(<{oio}hasExactSynonym> <ENVO_9> "pie\'s")',
        f'AnnotationAssertion(<{oio}hasExactSynonym> <ENVO_9> "tart")',
        'AnnotationAssertion(<http://purl.org/dc/terms/date> <ENVO_9> "2020-01-02"^^xsd:date)',
        "AnnotationAssertion(<http://purl.org/dc/terms/contributor> <ENVO_9> <https://orcid.org/0>)",
        'AnnotationAssertion(rdfs:comment <ENVO_9> "two\\nlines")',
        f'SubClassOf(Annotation(rdfs:comment "seen") <ENVO_9> {pastry})',
        f'SubClassOf(Annotation(rdfs:comment "seen") <ENVO_9> {fruit})',
        f"Declaration(Class({cheese}))",
        f'AnnotationAssertion(rdfs:label {cheese} "=1+1 cheese"@en)',
        f"SubClassOf({cheese} {fresh})",
        f"SubClassOf({ricotta} {cheese})",
    }
    removed = f'SubClassOf(Annotation(<{oio}source> "PMID:2") Annotation(rdfs:comment "a \\"b\\"") {ricotta} {fresh})'
    return added, {removed}


@pytest.mark.parametrize("syntax", ["ofn", "owl"])
def test_the_printed_command_makes_just_the_intended_changes(patched, intended, robot, run_printed, diff, syntax):
    folder = patched[0] / syntax
    folder.mkdir()
    robot("convert", "--input", patched[0] / "in.obo", "--format", syntax, "--output", folder / "edit.owl")
    result = rama_obo.load_review(folder / "edit.owl", patched[0] / "suggestions.tsv")
    result.write_patches(folder)
    run_printed(summary.after_patch(result, folder))
    assert diff(folder / "edit.owl", folder / "patched-edit.owl") == intended
    assert rama_obo.load_ontology(folder / "patched-edit.owl").source.syntax == syntax


def test_the_printed_command_on_an_obo_file_passes_robot_report(patched, ids, robot, run_printed):
    folder, result = patched
    run_printed(summary.after_patch(result, folder))
    robot("report", "--input", folder / "patched-in.obo")
    after = rama_obo.load_ontology(folder / "patched-in.obo")
    assert (after["ENVO:9"].label, after["ENVO:9"].definition) == ('12" β-pie! {x}', 'A "big" pie\\tart.')
    assert after[ids["ricotta"]].parents == (after.to_id(result[1].id),)


def test_owl_files_for_merge_and_unmerge(patched, intended, robot, diff):
    folder = patched[0]
    merge = ["merge", "--input", "in.obo", "--input", "patch.owl", "--collapse-import-closure", "false"]
    robot(*merge, "unmerge", "--input", "remove.owl", "--output", "merged.ofn", cwd=folder)
    assert diff(folder / "in.obo", folder / "merged.ofn") == intended


def test_any_text_survives_the_template(scripted, robot, tmp_path):
    rng = random.Random(0)
    texts = [
        "".join(rng.choices(['"', "\\", "\t", "\n", "|", "'", "β", "n", " ", "%", "=", ","], k=8)) for _ in range(300)
    ]
    terms = [
        NewTerm(f"t{n}", f"{text}.".strip(), f"NEW:{n}", ("food",), (f"s{text}s",)) for n, text in enumerate(texts)
    ]
    scripted().suggest(terms, ignore_holds=True).write_patches(tmp_path)
    robot("template", "--template", "patch.tsv", "--output", "out.ofn", cwd=tmp_path)
    for name in ("out.ofn", "patch.owl", "patch.obo"):
        after = rama_obo.load_ontology(tmp_path / name)
        assert [(after[t.id].definition, after[t.id].synonyms) for t in terms] == [
            (t.definition, t.synonyms) for t in terms
        ]


def test_robot_knows_every_prefix_that_is_left_short(scripted, robot, tmp_path):
    terms = [NewTerm(prefix, id=f"{prefix}:1", parents=("food",)) for prefix in prefixes.ROBOT_PREFIXES]
    scripted().suggest(terms, ignore_holds=True).write_patches(tmp_path)
    assert "\nDOID:1\t" in (tmp_path / "patch.tsv").read_text()
    robot("template", "--template", "patch.tsv", "--output", "out.ofn", cwd=tmp_path)
    iris = {to_iri(term_id) for term_id in rama_obo.load_ontology(tmp_path / "out.ofn")}
    assert {f"{iri}1" for iri in prefixes.ROBOT_PREFIXES.values() if iri.endswith("_")} <= iris


def test_an_empty_patch_is_still_a_template(scripted, robot, tmp_path):
    scripted().suggest(["nothing"]).write(tmp_path)
    robot("template", "--template", "patch.tsv", "merge", "--input", "patch.owl", "--output", "out.ofn", cwd=tmp_path)
    assert "Class" not in (tmp_path / "out.ofn").read_text()


def test_columns_that_only_robot_reads_are_named(scripted, tmp_path):
    (tmp_path / "t.csv").write_text("ID,Label,Parent,Part\nID,LABEL,SC %,SC 'part of' some %\n,rind,food,cheese\n")
    with pytest.warns(RamaWarning, match=r"only patch\.tsv has these columns.*'Part'"):
        scripted().suggest(tmp_path / "t.csv").write_patches(tmp_path)
    assert "\tcheese\t" in (tmp_path / "patch.tsv").read_text()


def check_pronto(ontology, result, ids):
    pie, cheese = ontology["ENVO:9"], ontology[result.patch.additions[1].id]
    assert (pie.name, pie.definition, pie.comment) == ('12" β-pie! {x}', 'A "big" pie\\tart.', "two\nlines")
    assert {xref.id for xref in pie.definition.xrefs} == {"PMID:1", "http://e.org/a"}
    assert {(synonym.description, synonym.scope) for synonym in pie.synonyms} == {("pie's", "EXACT"), ("tart", "EXACT")}
    assert len(pie.annotations) == 2
    assert pie.superclasses(distance=1, with_self=False).to_set().ids == {ids["pastry"], ids["fruit"]}
    assert cheese.subclasses(distance=1, with_self=False).to_set().ids == {ids["ricotta"]}


def test_obo_stanzas_pasted_into_the_file(patched, ids, robot, tmp_path):
    folder, result = patched
    pasted = tmp_path / "pasted.obo"
    pasted.write_bytes((folder / "in.obo").read_bytes() + b"\n" + (folder / "patch.obo").read_bytes())
    check_pronto(pronto.Ontology(pasted, encoding="utf-8"), result, ids)
    robot("convert", "--input", pasted, "--output", tmp_path / "pasted.ofn")
    assert rama_obo.load_ontology(tmp_path / "pasted.ofn")["ENVO:9"].label == result[0].label
    assert f"delete its is_a: {ids['fresh cheese']}" in pasted.read_text(encoding="utf-8")


def test_pronto_reads_sources_that_hold_delimiters(scripted, tmp_path):
    scripted().suggest(
        [{"label": "a", "definition": "b", "parent": "owl:Thing", "source": "http://e.org/a,b|By X, 1"}]
    ).write(tmp_path)
    (term,) = pronto.Ontology(tmp_path / "patch.obo", encoding="utf-8").terms()
    assert {xref.id for xref in term.definition.xrefs} == {"http://e.org/a%2Cb", "By X, 1"}


def test_a_source_that_is_no_iri_is_kept(scripted, tmp_path):
    (tmp_path / "t.csv").write_text("L,D,S,P\nLABEL,A IAO:0000115,>AI oboInOwl:hasDbXref,SC %\na,b,PMID:1,food\n")
    scripted().suggest(tmp_path / "t.csv").write_patches(tmp_path)
    assert 'def: "b" [PMID:1]' in (tmp_path / "patch.obo").read_text()


def test_applying_to_pronto(patched, ids):
    folder, result = patched
    ontology = pronto.Ontology(folder / "in.obo", encoding="utf-8")
    result.apply_to(ontology)
    check_pronto(ontology, result, ids)
    assert rama_obo.load_ontology(ontology)[ids["ricotta"]].parents == (result.patch.additions[1].id,)
    with pytest.raises(RamaError, match="already has ENVO:9"):
        result.apply_to(ontology)


def test_applying_to_owlready2(patched, intended, robot, diff, tmp_path):
    folder, result = patched
    robot("convert", "--input", folder / "in.obo", "--output", tmp_path / "in.owl")
    ontology = owlready2.World().get_ontology((tmp_path / "in.owl").as_uri()).load()
    ontology.save(str(tmp_path / "before.owl"))
    result.apply_to(ontology)
    ontology.save(str(tmp_path / "after.owl"))
    assert diff(tmp_path / "before.owl", tmp_path / "after.owl") == intended


def test_kgcl(scripted, patched, ids, tmp_path):
    from kgcl_schema.grammar.parser import parse
    from kgcl_schema.utils import from_dict

    def essence(changes):
        fields = ("about_node", "name", "new_value", "qualifier", "subject", "predicate", "object")
        kinds = {"PlaceUnder": "EdgeCreation", "RemoveUnder": "EdgeDeletion"}  # the parser's names for is_a edges
        return [
            (kinds.get(c.class_name, c.class_name), *filter(None, (getattr(c, field, None) for field in fields)))
            for c in changes
        ]

    def from_json(folder):
        changes = json.loads((folder / "patch.kgcl.json").read_bytes())
        changes = [{key.removeprefix("@"): value for key, value in change.items()} for change in changes]  # as OAK does
        return essence(from_dict({"change_set": changes}).change_set)

    term = NewTerm('12" β-pie', "A pie\\tart.", "ENVO:9", synonyms=("tart",))
    suggester = scripted({term.label: {"pastry": 0.9}}, {term.label: {"strudel": 0.9}})
    suggester.suggest([term], move_children=True, ignore_holds=True).write(tmp_path)
    expected = [
        ("NodeCreation", "ENVO:9", term.label),
        ("NewTextDefinition", "ENVO:9", term.definition),
        ("NewSynonym", "ENVO:9", "tart", "related"),
        ("EdgeCreation", "ENVO:9", "rdfs:subClassOf", ids["pastry"]),
        ("EdgeCreation", ids["strudel"], "rdfs:subClassOf", "ENVO:9"),
        ("EdgeDeletion", ids["strudel"], "rdfs:subClassOf", ids["pastry"]),
    ]
    assert essence(parse((tmp_path / "patch.kgcl").read_text(encoding="utf-8"))) == expected
    assert from_json(tmp_path) == [tuple(part for part in change if part != "related") for change in expected]
    assert (tmp_path / "patch.kgcl-java.txt").read_bytes().startswith('create class ENVO:9 "12\\" β-pie"\n'.encode())
    # An apostrophe fits only the JSON.
    assert ("NewSynonym", "ENVO:9", "pie's", "exact") in from_json(patched[0])
    assert not (patched[0] / "patch.kgcl").exists()


def test_markdown_shows_text_as_text(scripted, tmp_path):
    label = "a|b *c* <img src=x> [d](e) `f` \\ &amp; @name"
    scripted({label: {"tea": 0.9}}).suggest([NewTerm(label)]).write(tmp_path)
    tokens = MarkdownIt().enable("table").parse((tmp_path / "suggestions.md").read_text())
    cells = [token.children for token in tokens if token.type == "inline"][5:8]
    assert [[part.type for part in cell] for cell in cells] == [["text"]] * 3
    assert cells[0][0].content == label.replace("@", "@\u200b")
    assert cells[2][0].content.startswith("tea (KITCHEN:")


def test_a_functional_syntax_edit_file_keeps_its_syntax_and_imports(scripted, robot, run_printed, diff, tmp_path):
    obo = "http://purl.obolibrary.org/obo/"
    rdfs = "Prefix(rdfs:=<http://www.w3.org/2000/01/rdf-schema#>)"
    (tmp_path / "upper.owl").write_text(
        f"{rdfs} Ontology(<{obo}ex/upper.owl> Declaration(Class(<{obo}BFO_1>))\n"
        f'AnnotationAssertion(rdfs:label <{obo}BFO_1> "thing"))'
    )
    (tmp_path / "catalog-v001.xml").write_text(
        '<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">'
        f'<uri name="{obo}ex/upper.owl" uri="upper.owl"/></catalog>'
    )
    edit_file = tmp_path / "ex-edit.owl"
    edit_file.write_text(
        f"{rdfs}\nOntology(<{obo}ex.owl> Import(<{obo}ex/upper.owl>) Declaration(Class(<{obo}EX_1>))\n"
        f'AnnotationAssertion(rdfs:label <{obo}EX_1> "lake") SubClassOf(<{obo}EX_1> <{obo}BFO_1>))'
    )
    suggester = scripted({"water": {"thing": 0.9}}, {"water": {"lake": 0.9}}, edit_file)
    result = suggester.suggest([NewTerm("water", id="EX:2")], move_children=True)
    result.write(tmp_path / "out")
    run_printed(summary.after_patch(result, tmp_path / "out"))
    after = shutil.copy(tmp_path / "out" / "patched-ex-edit.owl", tmp_path / "after.owl")
    assert diff(edit_file, after) == (
        {
            "Declaration(Class(<EX_2>))",
            'AnnotationAssertion(rdfs:label <EX_2> "water")',
            "SubClassOf(<EX_2> <BFO_1>)",
            "SubClassOf(<EX_1> <EX_2>)",
        },
        {"SubClassOf(<EX_1> <BFO_1>)"},
    )
    assert after.read_text().startswith("Prefix(")
    assert f"Import(<{obo}ex/upper.owl>)" in after.read_text()
    assert to_iri("BFO:1") + '> "thing"' not in after.read_text()


def test_a_sheet_has_no_nul():
    assert review.sheet(["label"], [["salt\0pond"]]) == "label\nsalt pond\n"
