"""A template's axioms are the same whether ROBOT reads it or the patch that is made of it."""

from rama_obo.api.result import Result
from rama_obo.ontology import Ontology
from rama_obo.readers.tables import load_terms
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
}


def test_every_column_reaches_the_patch(robot, tmp_path):
    rows = [[f"column {number}" for number in range(len(COLUMNS))], COLUMNS, *zip(*COLUMNS.values(), strict=True)]
    (tmp_path / "sheet.tsv").write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    entries = [Suggestion(term, "review", (), accepted=term.parents) for term in load_terms(tmp_path / "sheet.tsv")]
    patch = template.render(Result(Ontology([]), tuple(entries)).patch)
    (tmp_path / "patch.tsv").write_text(patch, encoding="utf-8")

    def axioms(name):
        robot("template", "--template", f"{name}.tsv", "--output", f"{name}.ofn", cwd=tmp_path)
        return sorted((tmp_path / f"{name}.ofn").read_text(encoding="utf-8").splitlines())

    expected = axioms("sheet")
    assert sum(line.startswith(("SubClassOf", "EquivalentClasses")) for line in expected) == 7
    assert axioms("patch") == expected
