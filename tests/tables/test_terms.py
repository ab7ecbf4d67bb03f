"""What the columns and cells of a table mean."""

import io
import json
import warnings

import pytest

from rama_obo.errors import RamaError, RamaWarning
from rama_obo.readers.terms import load_terms
from rama_obo.values.new_term import Cell, NewTerm

pytestmark = pytest.mark.filterwarnings("error::rama_obo.errors.RamaWarning")


def load(*rows):
    return load_terms(io.StringIO("\n".join("\t".join(row) for row in rows)))


def filled(term):
    return [(cell.template, cell.value) for cell in term.cells if cell.value]


@pytest.mark.parametrize(
    "header",
    [
        ("Ontology ID", "Term", "Description", "parent class", "exact synonym"),
        ("ID", "Preferred term label", "Textual definition", "Suggested parent term", "Synonyms"),
        ("curie", "Name", "def", "is_a", "Synonym(s)"),
        ("term_id", "Label (required)", "Definition*", "rdfs:subClassOf", "alternative labels"),
        ("EX ID", "prefLabel", "skos:definition", "Superclass", "aliases"),
        ("ID", "LABEL", "DEFINITION", "PARENT", "SYNONYM 1"),
    ],
)
def test_headings_in_their_usual_spellings(header):
    (term,) = load(header, ("EX_0000010", "tarn", "A lake.", "lake", "corrie loch"))
    assert (term.id, term.label, term.definition) == ("EX:0000010", "tarn", "A lake.")
    assert (term.parents, term.synonyms, term.origin) == (("lake",), ("corrie loch",), "terms:2")


def test_other_columns_are_kept_as_notes_and_never_taken_for_the_term():
    header = ("Class", "Label", "MeSH ID", "Description", "Definition")
    (term,) = load(header, ("water", "tarn", "MESH:D1", "see mail", "A lake."))
    assert (term.id, term.label, term.definition) == ("", "tarn", "A lake.")
    assert [cell.value for cell in term.cells if not cell.template] == ["water", "MESH:D1", "see mail"]


@pytest.mark.parametrize(
    ("text", "parents"),
    [
        ("pond | lake", ("pond", "lake")),
        ("pond; lake", ("pond", "lake")),
        ("pond, lined", ("pond, lined",)),
        ("'miner\\'s pond'", ("miner's pond",)),
        ("EX:1, http://purl.obolibrary.org/obo/EX_2", ("EX:1", "EX:2")),
        ("pond (EX:1); EX:2 ! lake; sea [EX_3]", ("EX:1", "EX:2", "EX:3")),
        ("leukemia with t(9;22)", ("leukemia with t(9;22)",)),
        ("TBD", ()),
        ("?", ()),
    ],
)
def test_parents_as_people_write_them(text, parents):
    assert load(("label", "parent"), ("tarn", text))[0].parents == parents


@pytest.mark.parametrize(
    "text",
    [
        "EX:0000001 ! salt pond",
        "salt pond (EX:0000001)",
        "EX_0000001 (salt pond)",
        "EX:0000001 salt pond",
        "'salt pond', EX:0000001",
        "EX:0000001 - “salt pond”",
        "[salt pond](http://purl.obolibrary.org/obo/EX_0000001)",
        "[EX:0000001](https://purl.obolibrary.org/obo/EX_0000001) salt pond",
        "salt pond <https://example.org/ols/terms?iri=http%3A%2F%2Fpurl.obolibrary.org%2Fobo%2FEX_0000001&lang=en>",
        "salt pond https://example.org/ols4/classes/http%253A%252F%252Fpurl.obolibrary.org%252Fobo%252FEX_0000001",
        "salt pond (https://example.org/browse/term/EX:0000001)",
    ],
)
def test_a_parents_id_keeps_the_label_beside_it(text):
    (term,) = load(("label", "parent"), ("tarn", text))
    assert (term.parents, term.parent_labels) == (("EX:0000001",), (("EX:0000001", "salt pond"),))


@pytest.mark.parametrize(
    "text",
    ["pond (EX:0000001)?", "pond (EX:0000001) or lake (EX:0000002)", "'part of' some EX:0000001", "E. coli O157:H7"],
)
def test_a_doubt_a_choice_or_a_restriction_is_not_cut_down_to_an_id(text):
    assert load(("label", "parent"), ("tarn", text))[0].parents == (text,)


@pytest.mark.parametrize(
    ("header", "cells", "parents", "labels"),
    [
        (("parent ID", "parent label"), ("EX:1", "pond"), ("EX:1",), {"EX:1": "pond"}),
        (("parent", "parent ID"), ("pond|lake", "EX:1|EX:2"), ("EX:1", "EX:2"), {"EX:1": "pond", "EX:2": "lake"}),
        (("parent", "parent name"), ("EX:1", "pond"), ("EX:1",), {"EX:1": "pond"}),
        (("parent ID", "parent label"), ("", "pond"), ("pond",), {}),
        (("parent 1", "parent 2"), ("EX:1", "pond"), ("EX:1", "pond"), {}),
        (("parent ID 1", "parent 1", "parent ID 2", "parent 2"), ("", "pond", "EX:2", ""), ("pond", "EX:2"), {}),
    ],
)
def test_a_column_of_labels_explains_a_column_of_ids(header, cells, parents, labels):
    (term,) = load(("label", *header), ("tarn", *cells))
    assert (term.parents, dict(term.parent_labels)) == (parents, labels)


def test_a_templates_note_labels_its_parent_and_gives_none():
    by_id, without = load(
        ("ID", "label", "parent", "parent label"),
        ("ID", "LABEL", "SC %", ""),
        ("EX:8", "tarn", "EX:1", "pond"),
        ("EX:9", "mere", "", "lake"),
    )
    assert (by_id.parent_labels, filled(by_id)[-1]) == ((("EX:1", "pond"),), ("", "pond"))
    assert without.parents == without.parent_labels == ()


@pytest.mark.parametrize(
    "sources",
    [
        ["J Example 2020;12:34"],
        ["Roe J; Doe K. Ponds. J Example. 2020; 12(3):34-56", "PMID:1"],
        ["Roe, J. Ponds. Leeds: Example Press; 2020", "Doe 2019", "Wikipedia"],
        ["doi:10.1002/(SICI)1:8<857::AID>3.0.CO;2-E", "https://example.org/a;b=1", "10.1000/1"],
        ["1234567", "2345678"],
    ],
)
def test_a_semicolon_within_a_citation_does_not_split_it(sources):
    (term,) = load(("label", "source", "xref"), ("tarn", *["; ".join(sources)] * 2))
    assert [value.split("|") for _, value in filled(term)[1:]] == [sources, sources]


def test_the_values_of_a_split_column_lose_the_spaces_around_them():
    (term,) = load(
        ("label", "synonym", "parent"),
        ("LABEL", "A oboInOwl:hasExactSynonym SPLIT=, ", "SC % SPLIT= |"),
        ("tarn", "corrie loch, cirque lake", "lake | pond"),
    )
    assert filled(term)[1] == ("A oboInOwl:hasExactSynonym SPLIT=,", "corrie loch,cirque lake")
    assert term.parents == ("lake", "pond")


def test_a_backslash_escapes_in_a_template_and_nowhere_else():
    assert load(("label", "definition"), ("tarn", r"A \"b\" c\\d"))[0].definition == r"A \"b\" c\\d"
    (term,) = load_terms(io.StringIO('label,definition\nLABEL,A IAO:0000115\ntarn,A \\"b\\"\\, c\\\\d\\e'))
    assert term.definition == r'A "b", c\d\e'
    assert load(("label",), ("LABEL",), (r"\=1+1",))[0].label == "=1+1"


def test_an_ap_cell_that_robot_refuses_is_refused():
    with pytest.raises(RamaError, match=":3: AP takes pairs"):
        load(("label", "more"), ("LABEL", "AP"), ("tarn", "rdfs:comment unquoted words"))


def test_placeholders_are_no_values_but_abbreviations_are_synonyms():
    (term,) = load(("id", "label", "definition", "synonyms"), ("EX:XXXXXXX", "tert-butanol", "N/A", "TBA; n/a"))
    assert (term.id, term.definition, term.synonyms) == ("", "", ("TBA",))


def test_invisible_characters_are_removed():
    (term,) = load(("label", "definition"), ("\x1b[32msalt\u00a0 pond\x1b[0m\u200b", "A pond.\0"))
    assert filled(term) == [("LABEL", "salt pond"), ("A IAO:0000115", "A pond.")]


def test_a_source_follows_its_definition_and_survives_without_one():
    defined, bare = load(("source", "label", "definition"), ("PMID:1; PMID:2", "a", "An a."), ("PMID:3", "b", ""))
    assert filled(defined)[1:] == [("A IAO:0000115", "An a."), (">A oboInOwl:hasDbXref SPLIT=|", "PMID:1|PMID:2")]
    assert filled(bare) == [("A IAO:0000119 SPLIT=|", "PMID:3"), ("LABEL", "b")]


def test_rows_merge_only_where_just_the_parent_differs():
    terms = load(
        ("label", "definition", "parent", "comment"),
        ("pool", "A pond.", "pond", ""),
        ("pool", "A game.", "game", ""),
        ("pool", "A pond.", "basin", ""),
        ("pool", "A pond.", "lake", "doubtful"),
    )
    assert [term.parents for term in terms] == [("pond", "basin"), ("game",), ("lake",)]


def test_every_row_that_is_left_out_is_named():
    with pytest.warns(RamaWarning) as caught:
        terms = load(("label", "definition"), ("", "A lake."), ("# later",), ("label", "definition"), ("tarn", ""))
    assert [term.label for term in terms] == ["tarn"]
    assert sorted(str(each.message).split(":")[1] for each in caught) == ["2", "3", "4"]


def test_a_template_keeps_its_strings_and_its_expressions():
    (term,) = load(
        ("Code", "Thing", "Under", "Why", "Says", "Cited", "Also"),
        ("ID", "AL rdfs:label@en", "SC % SPLIT=|", "", "AL IAO:0000115@en", ">A a:b", "SC % SPLIT=|"),
        ("EX:1", "tarn", "'salt lake'|food and drink", "asked", "A lake.", "X:1", "pond|'part of' some cirque"),
    )
    assert (term.id, term.definition, term.parents) == ("EX:1", "A lake.", ("salt lake", "food and drink", "pond"))
    assert term.cells == (
        Cell("Thing", "AL rdfs:label@en", "tarn"),
        Cell("Why", "", "asked"),
        Cell("Says", "AL IAO:0000115@en", "A lake."),
        Cell("Cited", ">A a:b", "X:1"),
        Cell("Also", "SC % SPLIT=|", "'part of' some cirque"),
    )


def test_a_parents_annotation_stays_with_that_parent():
    (term,) = load(
        ("ID", "label", "parent", "source"),
        ("ID", "LABEL", "SC %", ">A oboInOwl:source"),
        ("EX:1", "tarn", "lake", "PMID:1"),
        ("EX:1", "tarn", "pond", "PMID:2"),
    )
    assert term.cells == (Cell("label", "LABEL", "tarn"),)
    assert [(parent, cell.value) for parent, cell in term.parent_cells] == [("lake", "PMID:1"), ("pond", "PMID:2")]


def test_the_genus_of_an_equivalence_is_a_parent_and_stays_in_the_axiom():
    defined, plain = load(
        ("ID", "label", "type", "genus", "place"),
        ("ID", "LABEL", "CLASS_TYPE", "C %", "C 'part of' some %"),
        ("EX:1", "tarn", "equivalent", "lake", "cirque"),
        ("EX:2", "mere", "", "lake", ""),
    )
    assert defined.parents == plain.parents == ("lake",)
    assert ("C %", "lake") in filled(defined) and filled(plain) == [("LABEL", "mere")]


def test_a_templates_properties_and_slips_are_named():
    with pytest.warns(RamaWarning) as caught:
        terms = load(
            ("ID", "label", "type", "parent", "note"),
            ("ID", "", "TYPE", "SC %", "comment here"),
            ("EX:1", "feeds", "object property", "", ""),
            ("EX:2", "tarn", "owl:Class", "lake", "new"),
        )
    assert [filled(term) for term in terms] == [[("LABEL", "tarn"), ("TYPE", "owl:Class"), ("", "new")]]
    assert "no ROBOT template string" in str(caught[0].message) and "'feeds'" in str(caught[1].message)


@pytest.mark.parametrize(
    "values",
    [
        [("tarn", "A lake."), "mere"],
        iter([["tarn", "A lake."], ("mere", None)]),
        [{"Label": "tarn", "definition": "A lake."}, {"label": "mere", "definition": float("nan")}],
        [NewTerm("tarn", "A lake."), "mere"],
        {"tarn": "A lake.", "mere": ""},
        {"name": ["tarn", "mere"], "description": ["A lake.", None]},
    ],
)
def test_python_values(values):
    assert [(term.label, term.definition) for term in load_terms(values)] == [("tarn", "A lake."), ("mere", "")]


def test_a_python_list_in_a_record_is_not_split_further():
    (term,) = load_terms({"label": "tarn", "parents": ["lake; small"], "synonyms": ("a", "b")})
    assert (term.parents, term.synonyms) == (("lake; small",), ("a", "b"))


def test_a_data_frame():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"Term": ["tarn", "mere"], "is_a": pandas.array(["lake", None], dtype="string")})
    assert [(term.label, term.parents) for term in load_terms(frame)] == [("tarn", ("lake",)), ("mere", ())]


@pytest.mark.parametrize("values", [[], [3], None, [("a", "b", "c")], [{"thing": "tarn"}]])
def test_other_python_values_are_refused(values):
    with pytest.raises(RamaError):
        load_terms(values)


def test_the_shared_cases(shared):
    folder = shared / "inputs" / "cases"
    cases = [case for case in json.loads((folder / "expected.json").read_bytes()) if "rows" in case]
    assert len(cases) == 4
    for case in cases:
        terms = load_terms(folder / case["file"])
        for term, row in zip(terms, case["rows"], strict=True):
            assert {key: getattr(term, key) for key in row} == row | {k: tuple(row[k]) for k in row if k == "parents"}


@pytest.mark.parametrize(
    ("name", "count", "skipped", "last"),
    [
        ("envo-covid-batch.csv", 257, 1, ("physician office", ("healthcare facility",))),
        ("envo-ebi-biomes.csv", 1, 1, ("glacial lake biome", ("ENVO:01000252",))),
        ("envo-mixtures.tsv", 10, 2, None),
        ("envo-neon.csv", 3, 0, ("step pool", ("liquid astronomical body part",))),
        ("foodon-pasta.tsv", 10, 0, ("penne", ("pasta food product",))),
        ("obi-biopsy.tsv", 13, 0, ("vacuum-assisted biopsy", ("needle biopsy",))),
        ("uberon-hra-ovary.tsv", 13, 0, None),
    ],
)
def test_real_sheets(shared, name, count, skipped, last):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        terms = load_terms(shared / "inputs" / "tables" / name)
    assert len(terms) == count
    assert sum("skipped a row" in str(each.message) for each in caught) == skipped
    assert last in (None, (terms[-1].label, terms[-1].parents))


def test_a_pattern_table_is_refused(shared):
    with pytest.raises(RamaError, match="DOSDP"):
        load_terms(shared / "inputs" / "tables" / "envo-dosdp.csv")
