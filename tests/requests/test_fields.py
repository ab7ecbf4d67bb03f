"""A request's answers become what the same columns of a table do."""

import io
from dataclasses import replace

import pytest

from rama_obo import load_terms

pytestmark = pytest.mark.filterwarnings("error::rama_obo.errors.RamaWarning")


def read(text):
    (term,) = load_terms(f"Label: tarn\n{text}")
    return term


def cells(text):
    return {cell.header: cell.value for cell in read(text).cells[1:] if cell.value}


def test_a_request_and_a_table_give_the_same_term():
    columns = {
        "label": "tarn",
        "definition": "A lake in a cirque.",
        "definition source": "PMID:1; J Example 2020;12:34",
        "parent id": "EX:0000001",
        "parent label": "lake",
        "exact synonym": "corrie loch; cirque lake",
        "xref": "Wikipedia:Tarn",
        "comment": "Often, but not always, deep.",
        "contributor": "https://orcid.org/0000-0002-1825-0097",
        "part of": "cirque",
        "develops from": "glacier",
        "logical definition": "lake and 'part of' some cirque",
        "children": "high tarn",
    }
    (row,) = load_terms(io.StringIO("\t".join(columns) + "\n" + "\t".join(columns.values())))
    for line in ("{}: {}\n", "### {}\n\n{}\n\n", "- **{}:** {}\n"):
        (term,) = load_terms(
            "".join(line.format(key.title(), value) for key, value in columns.items()).replace(
                "Develops From", "develops from"
            )
        )
        assert replace(term, origin=row.origin) == row


def test_a_stanza():
    stanza = (
        'id: EX:0000009\ndef: "A \\"high\\" lake." [PMID:1, EX:curators]\nsynonym: "loch, corrie" EXACT [PMID:2]\n'
        "relationship: part_of EX:0000002 ! cirque\n"
        "intersection_of: EX:0000001 ! lake\nintersection_of: part_of EX:0000002 ! cirque"
    )
    assert (read(stanza).id, read(stanza).parent_labels) == ("EX:0000009", (("EX:0000001", "lake"),))
    assert cells(stanza) == {
        "definition": 'A "high" lake.',
        "definition source": "PMID:1|EX:curators",
        "exact synonym": "loch, corrie",
        "part of": "EX:0000002 ! cirque",
        "logical definition": "EX:0000001 and part_of some EX:0000002",
    }


@pytest.mark.parametrize(
    ("text", "sources"),
    [
        ("A lake (or pond). PMID: 1, PubMed:2", "PMID:1|PMID:2"),
        ("A lake (or pond) (PMID:1; doi:10.1/a).", "PMID:1|doi:10.1/a"),
        ("A [lake](http://a.org/lake) (or pond). See [a paper](http://a.org/b_(c)).", "http://a.org/b_(c)"),
        ("A lake (or pond).\n\n[PMID:1](http://a.org/1)\nhttp://a.org/b", "PMID:1|http://a.org/b"),
        ("PMID:1 - A lake (or pond).", "PMID:1"),
        ("A lake (or pond).\n**Reference, as PMID:###**\n1234567; 2345678", "PMID:1234567|PMID:2345678"),
    ],
)
def test_citations_leave_the_definition_for_its_sources(text, sources):
    assert cells(f"**Definition**\n{text}") == {"definition": "A lake (or pond).", "definition source": sources}


def test_a_remark_is_no_part_of_the_definition():
    assert cells("Def: A lake. We could improve it.") == {"definition": "A lake.", "notes": "We could improve it."}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Synonyms: loch, 1,2-lake, lake, type 2", {"related synonym": "loch|1,2-lake|lake, type 2"}),
        ("Synonyms:\n- loch (PMID:1)\n- lake, high", {"related synonym": "loch|lake, high"}),
        ("Syn: loch [EXACT]; water (broad)", {"exact synonym": "loch", "broad synonym": "water"}),
        ("### Synonyms\nloch\n### Synonym type\nnarrow", {"narrow synonym": "loch"}),
        ("Synonyms: none", {}),
        ("**Your ORCID**\n0000-0002-1825-0097", {"contributor": "https://orcid.org/0000-0002-1825-0097"}),
    ],
)
def test_synonyms_and_credit(text, expected):
    assert cells(text) == expected


@pytest.mark.parametrize(
    ("text", "parents"),
    [
        ("[lake](http://purl.obolibrary.org/obo/EX_0000001)", ("EX:0000001",)),
        ("[lake](https://example.org/wiki/Lake)", ("lake",)),
        ("lake:\nhttps://example.org/terms?iri=http%3A%2F%2Fpurl.obolibrary.org%2Fobo%2FEX_0000001", ("EX:0000001",)),
        ("EX:0000001 lake or pond", ("EX:0000001",)),
        ("lake (EX: 0000001) and pond (EX:0000002)", ("EX:0000001", "EX:0000002")),
        ("Please put this under lake.", ("lake",)),
        ("~~pond~~ lake", ("lake",)),
        ("part of cirque", ()),
        ("Not sure, what do you think?", ()),
    ],
)
def test_a_parent_that_is_stated(text, parents):
    term = read(f"**Parent**\n{text}")
    assert (term.parents, term.holds) == (parents, ())


@pytest.mark.parametrize(
    ("text", "parents"),
    [
        ("Parent: lake?", ("lake",)),
        ("Parent: maybe lake (EX:0000001)", ("EX:0000001",)),
        ("Parent: lake or pond", ("lake", "pond")),
        ("Parent: either lake (EX:0000001) or pond (EX:0000002)", ("EX:0000001", "EX:0000002")),
        ("Parent:\n- lake\n- or pond", ("lake", "pond")),
        ("Parent: ~~lake~~", ("lake",)),
        ("**Parent**\nlake\n\nBut that is too broad, we fear.", ("lake",)),
        ("\nShould it be a subclass of lake?", ("lake",)),
        ("\nThe older mere ought to become a child of lake.", ("lake",)),
    ],
)
def test_a_parent_that_is_in_doubt_holds_the_term(text, parents):
    assert read(text).parents == parents and read(text).holds
