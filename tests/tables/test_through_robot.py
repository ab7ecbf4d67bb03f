"""A template's axioms are the same whether ROBOT reads it or the patch that is made of it."""

from rama_obo.api.result import Result
from rama_obo.ontology import Ontology
from rama_obo.readers.terms import load_terms
from rama_obo.values.suggestions import Suggestion
from rama_obo.writers import template

COLUMNS = {
    "ID": ["ENVO:1", "ENVO:2", "ENVO:3"],
    "AL rdfs:label@en": ["tarn", "β lake", "mere"],
    "SC % SPLIT=|": ["ENVO:8|ENVO:9", "ENVO:9", "ENVO:1"],
    ">A oboInOwl:source SPLIT=|": ["PMID:1|PMID:2", "", "PMID:3"],
    "AL IAO:0000115@en": ["A lake; small, deep.", "", "A broad lake."],
    "": ["ask", "", ""],
    ">AI oboInOwl:hasDbXref": ["http://example.org/a", "", ""],
    "A oboInOwl:hasExactSynonym SPLIT=,": ["corrie loch,cirque lake", "a|b", ""],
    "CLASS_TYPE": ["", "equivalent", "subclass"],
    "C %": ["", "ENVO:9", "ENVO:7"],
    "C ENVO:6 or %": ["", "ENVO:5", "ENVO:5"],
    "AT oboInOwl:creation_date^^xsd:date": ["2021-03-15", "", ""],
    r"A oboInOwl:hasNarrowSynonym SPLIT=\\n": ['"a|b\nc"', "", "d"],
    r"SC % SPLIT=\\n": ['"ENVO:4\n(ENVO:5 or ENVO:6)"', "", ""],
    "A rdfs:comment": [r'"Say \"tarn\", or ""loch""."', r"a\\b\, c", r"Under 6\" deep."],
    "AP SPLIT=|": [
        "dc:title 'a b' | dc:title 'c'|dc:date '2020'^^xsd:gYear|rdfs:seeAlso <http://example.org/b>",
        '''"IAO:0000115 ""A lake's lake.""@en|dc:source ENVO:3"''',
        "",
    ],
    ">A rdfs:comment": ["on each", "", "on none"],
    "AP": ["", "", "oboInOwl:hasBroadSynonym 'water'"],
}


def test_every_column_reaches_the_patch(robot, tmp_path):
    rows = [[f"column {number}" for number in range(len(COLUMNS))], COLUMNS, *zip(*COLUMNS.values(), strict=True)]
    (tmp_path / "sheet.tsv").write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    tarn, lake, mere = terms = load_terms(tmp_path / "sheet.tsv")
    assert tarn.synonyms == ("corrie loch", "cirque lake", "a|b", "c") and "ENVO:4" in tarn.parents
    assert (lake.definition, mere.synonyms) == ("A lake's lake.", ("d", "water"))
    entries = [Suggestion(term, "review", (), accepted=term.parents) for term in terms]
    patch = template.render(Result(Ontology([]), tuple(entries)).patch)
    (tmp_path / "patch.tsv").write_text(patch, encoding="utf-8")

    def axioms(name):
        robot("template", "--template", f"{name}.tsv", "--output", f"{name}.ofn", cwd=tmp_path)
        return sorted((tmp_path / f"{name}.ofn").read_text(encoding="utf-8").splitlines())

    expected = axioms("sheet")
    assert sum(line.startswith(("SubClassOf", "EquivalentClasses")) for line in expected) == 9
    assert axioms("patch") == expected
