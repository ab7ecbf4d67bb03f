import pytest
from hypothesis import given
from hypothesis import strategies as st

from rama_obo.errors import RamaError, RamaWarning
from rama_obo.readers import load_ontology, read_ontology

HEAD = "format-version: 1.2\nontology: ex\n\n[Term]\nid: EX:1\n"


@pytest.mark.parametrize(
    ("clause", "field", "value"),
    [
        ("name: pond ! a comment", "label", "pond"),
        ('name: pond {source="a ! b"} ! comment', "label", "pond"),
        ("name: 2-{[3-(amino)propyl]oxy}ethanol", "label", "2-{[3-(amino)propyl]oxy}ethanol"),
        ("name: pond\\! \\{a=b\\}\\Wx", "label", "pond! {a=b} x"),
        ("  name :pond  ", "label", "pond"),
        ("name: line\u2028separator", "label", "line\u2028separator"),
        ('def: "Ends in a backslash\\\\" [Adapted from URL:a\\,b "c"] {x="y"}', "definition", "Ends in a backslash\\"),
        ('def: "No sources."', "definition", "No sources."),
        ('exact_synonym: "pool" []', "exact_synonyms", ("pool",)),
        ('synonym: "pool" EXACT PLURAL [A:1]', "exact_synonyms", ("pool",)),
        ('synonym: "not EXACT" []', "exact_synonyms", ()),
        ('property_value: IAO:0000118 "pool" xsd:string', "synonyms", ("pool",)),
        ('property_value: http://purl.org/dc/terms/created "2021-03-04" xsd:date', "created", "2021-03-04"),
        ('property_value: dc:date "2022-01-01" xsd:date\ncreation_date: 2020-05-06', "created", "2020-05-06"),
        ("creation_date: yesterday", "created", ""),
        ("is_obsolete: false", "obsolete", False),
        ("is_a: owl:Thing", "parents", ()),
        ("is_a: EX:2!comment\nis_a: EX:2", "parents", ("EX:2",)),
        ("is_a: http://purl.obolibrary.org/obo/EX_2", "parents", ("EX:2",)),
        ("is_a: pond", "parents", ("http://purl.obolibrary.org/obo/ex#pond",)),
        ('is_a: EX:2 {source="gci_relation"} ! gci_filler="x"', "parents", ("EX:2",)),
        ("is_a: EX:9\n\n[Term]\nid: EX:2\nalt_id: EX:9", "parents", ("EX:2",)),
        ("\n[Term]\nid: EX:1\nname: said later", "label", "said later"),
        ("\n[Instance]\nid: EX:2\nname: my pond", "label", ""),
    ],
)
def test_clause(read, no_warnings, clause, field, value):
    assert getattr(read(HEAD + clause)["EX:1"], field) == value


@pytest.mark.parametrize(
    ("clause", "problem", "field", "value"),
    [
        ('synonym: "6" deep pool" EXACT []', "quotes", "exact_synonyms", ('6" deep pool',)),
        ('def: "A "big" pond." [A:1 "x"]', "quotes", "definition", 'A "big" pond.'),
        ("def: A pond. [A:1]", "quotes", "definition", "A pond."),
        ("is_a: water body", "not one ID", "parents", ()),
        ("is_a EX:2", "no 'tag: value'", "parents", ()),
        ("isa: EX:2", "misspells", "parents", ()),
        ("Name: pond", "misspells", "label", ""),
        ("[Term]\nname: nameless", "no id", "label", ""),
    ],
)
def test_a_faulty_clause_is_named_and_the_rest_is_read(read, clause, problem, field, value):
    with pytest.warns(RamaWarning, match=f"{problem}.*line 6$"):
        assert getattr(read(HEAD + clause)["EX:1"], field) == value


def test_faults_of_one_kind_make_one_warning(read):
    with pytest.warns(RamaWarning, match="line 6, line 7.* and 995 more$") as caught:
        read(HEAD + "stray text\n" * 1000)
    assert len(caught) == 1


def test_a_missing_stanza_line_never_fuses_two_terms(read):
    with pytest.raises(RamaError, match=r":8: this id has no \[Term\]"):
        read(HEAD + "name: pond\n\nid: EX:2\nname: lake\n")


@given(st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from('\n\t"\\!{}[]='), min_size=1))
def test_escaped_text_comes_back(tmp_path_factory, text):
    escaped = text.translate({ord(c): f"\\{c}" for c in '"\\!{}'} | {10: "\\n", 9: "\\t", 32: "\\W"})
    content = f'{HEAD}name: {escaped} ! c\ndef: "{escaped}" [] ! c\nis_a: EX:2 {{source="{escaped}"}} ! c'
    term = read_ontology(content.encode(), tmp_path_factory.getbasetemp())["EX:1"]
    assert (term.label, term.definition, term.edges[0].annotations[0].value) == (text.strip(), text.strip(), text)


def test_ids_and_qualifiers_are_translated_as_robot_does(robot, tmp_path):
    keys = "source is_inferred comment xref def name seeAlso subset namespace scope replaced_by created_by cardinality"
    keys += " IAO:0000116 http://example.org/p rdfs:comment foo:bar undeclared:x mapped local"
    parents = ["foo:X_1", "plain", "MY_ONT:12", "EX:a_b", "EX:a.b-c/d", "urn:x:y", "https://example.org/a#b"]
    (tmp_path / "in.obo").write_text(
        "idspace: foo http://example.org/foo/\n"
        + HEAD
        + "".join(f"is_a: {parent}\n" for parent in parents)
        + "is_a: EX:2 {"
        + ", ".join(f'{key}="{number}"' for number, key in enumerate(keys.split()))
        + "}\n\n[Typedef]\nid: mapped\nxref: RO:1\nis_metadata_tag: true\n"
        + "\n[Typedef]\nid: local\nis_metadata_tag: true\n"
    )
    robot("convert", "-i", "in.obo", "-o", "out.ofn", cwd=tmp_path)
    ours, robots = (load_ontology(tmp_path / name)["EX:1"].edges for name in ("in.obo", "out.ofn"))
    assert len(ours) == len(parents) + 1
    assert {edge._replace(line=0) for edge in ours} == {edge._replace(line=0) for edge in robots}
