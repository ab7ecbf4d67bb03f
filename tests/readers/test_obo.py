import pytest
from hypothesis import given
from hypothesis import strategies as st

from rama_obo.errors import RamaError, RamaWarning
from rama_obo.ontology import Relationship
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
        (
            'xref: FIELD GUIDE:12 "page" {a="b"} ! c\nxref: http\\://e/a\\,b',
            "xrefs",
            ("FIELD GUIDE:12", "http://e/a,b"),
        ),
        ("namespace: inland water ! c", "namespace", "inland water"),
        ("relationship: in EX:2\n[Typedef]\nid: in\nxref: RO:1", "relationships", (Relationship("RO:1", "EX:2"),)),
        ("intersection_of: EX:1\nintersection_of: RO:1 EX:2", "parents", ()),
        ("! [Typedef]\nname: pond", "label", "pond"),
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


CLAUSES = r"""default-namespace: general
subsetdef: slim "Slim"
idspace: foo http://example.org/foo/
property_value: EX:20 "of the ontology" xsd:string
format-version: 1.2
ontology: ex

[Term]
id: EX:1
name: pond
comment: Said \"twice\". ! c
subset: slim
created_by: editor-1
consider: EX:2
builtin: false
odd_tag: odd value
xref: Wikipedia:Pond "a page" {source="a"}
xref_analog: A:1
property_value: seeAlso EX:2
property_value: seeAlso "EX:3"
property_value: seeAlso "http://example.org/a" xsd:anyURI
property_value: seeAlso bare xsd:string
property_value: dc:date "2020-01-02T03:04:05Z" xsd:dateTime
property_value: foo:p foo:q
property_value: other_name "pool" xsd:string
relationship: part_of EX:2
relationship: part_of EX:3 {all_some="true", all_only="true"}
relationship: EX:21 EX:2 {cardinality="1"}
relationship: EX:22 EX:2 {all_only="true"}
relationship: EX:23 EX:2 {gci_relation="EX:24", gci_filler="EX:3"}
relationship: tracker EX:2
relationship: level EX:25
relationship: undeclared EX:3
disjoint_from: EX:2
disjoint_from: EX:3 {gci_relation="part_of", gci_filler="EX:3"}

[Term]
id: EX:2
name: lake
namespace: special
intersection_of: EX:3
intersection_of: part_of EX:1
intersection_of: part_of EX:3 {minCardinality="2"}

[Term]
id: EX:3
name: water body

[Typedef]
id: part_of
name: part of
xref: ZZ:1
xref: BFO:0000050
xref: YY:1
inverse_of: EX:26
holds_over_chain: EX:27 part_of

[Typedef]
id: tracker
name: tracker item
is_metadata_tag: true

[Typedef]
id: other_name
xref: IAO:0000118
is_metadata_tag: true

[Typedef]
id: level
is_class_level: true
"""


def test_the_rest_of_a_term_is_translated_as_robot_does(convert, tmp_path, no_warnings):
    (tmp_path / "in.obo").write_text(CLAUSES)
    folder = convert(tmp_path / "in.obo", "ofn")
    ours, robots = (load_ontology(folder / name) for name in ("in.obo", "in.ofn"))
    for term_id, term in ours.items():
        assert robots[term_id]._replace(line=0, edges=()) == term._replace(line=0, edges=())
        assert ours.annotations(term_id) == robots.annotations(term_id)
    assert (ours.relations, ours.disjoint_sets) == (robots.relations, robots.disjoint_sets)
    assert {f"EX:{number}" for number in range(20, 28)} <= ours.other_ids.keys() <= robots.other_ids.keys()
    pond = ours["EX:1"]
    assert (len(pond.relationships), pond.synonyms, pond.created, pond.namespace) == (
        3,
        ("pool",),
        "2020-01-02",
        "general",
    )
    assert len(ours.annotations("EX:1")) == 15


def test_an_instance_and_a_class_that_is_only_named_take_their_ids(read):
    ontology = read(HEAD + "union_of: EX:2\n\n[Instance]\nid: EX:3\n")
    assert (ontology.other_ids, ontology.used_ids) == ({"EX:3": "individual"}, {"EX:1", "EX:2", "EX:3"})


def test_faulty_owl_axioms_are_named_and_the_rest_is_read(read):
    with pytest.warns(RamaWarning, match="owl-axioms.*line 1$"):
        assert list(read("owl-axioms: Ontology(Declaration(\n" + HEAD)) == ["EX:1"]
