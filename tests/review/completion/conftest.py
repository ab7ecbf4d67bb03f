import pytest

import rama_obo

WATERS = """\
format-version: 1.2
ontology: ex
idspace: terms http://purl.org/dc/terms/
"""
# label: (namespace, parent, further clauses)
TERMS = {
    "place": ("site", "", "disjoint_from: EX:0000002"),
    "process": ("event", "", ""),
    "lake": ("site", "place", "created_by: abc\ncreation_date: 2009-01-01T10:00:00Z"),
    "cirque": ("site", "place", "created_by: abc\ncreation_date: 2009-01-02T10:00:00Z"),
    "hill and dale": ("site", "place", "created_by: abc\ncreation_date: 2009-01-03T10:00:00Z"),
    "miner's pond": ("site", "lake", "relationship: part_of UBERON:0000001"),
    "melting": (
        "event",
        "process",
        'property_value: terms:date "2023-01-01T10:00:00Z" xsd:dateTime\n'
        "property_value: terms:contributor https://orcid.org/0000-0000-0000-0001\n"
        "property_value: IAO:0000233 https://example.org/issues/1",
    ),
    "bank": ("site", "place", ""),
    "Bank": ("event", "process", ""),
    "old moor": ("site", "", "is_obsolete: true\nreplaced_by: EX:0000003"),
}
RELATIONS = """
[Typedef]
id: part_of
name: part of
xref: BFO:0000050

[Typedef]
id: fed_by
name: fed or drained by
"""


@pytest.fixture(scope="session")
def ids():
    return {label: f"EX:{number:07}" for number, label in enumerate(TERMS, 1)}


@pytest.fixture(scope="session")
def waters(tmp_path_factory, ids):
    stanzas = [
        f"\n[Term]\nid: {ids[label]}\nname: {label}\nnamespace: {namespace}\n"
        + "".join(f"{line}\n" for line in (parent and f"is_a: {ids[parent]}", more) if line)
        for label, (namespace, parent, more) in TERMS.items()
    ]
    path = tmp_path_factory.mktemp("waters") / "waters.obo"
    path.write_text(WATERS + "".join(stanzas) + RELATIONS)
    return rama_obo.load_ontology(path)


@pytest.fixture
def place(scripted, waters):
    """Suggests for rows, whose given parents are all likely."""

    def suggest(rows, ontology=waters, scores=None, children=None, **options):
        likely = {term.label: {"lake": 0.9, "melting": 0.01} for term in rama_obo.load_terms(rows)}
        return scripted(likely | (scores or {}), children, ontology).suggest(rows, **options)

    return suggest
