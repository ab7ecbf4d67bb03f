"""Relation columns and logical definitions: what they are read as, and what holds a row."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rama_obo
from rama_obo import NewTerm, RamaError, RamaWarning
from rama_obo.completion.expressions import parse
from rama_obo.completion.lexicon import UnreadableError
from rama_obo.ontology import Relationship
from rama_obo.values.expression import Compound
from rama_obo.values.id_range import IdRange
from rama_obo.writers import obo

pytestmark = pytest.mark.filterwarnings("error::rama_obo.errors.RamaWarning")
PART_OF, FED_BY = "BFO:0000050", "http://purl.obolibrary.org/obo/ex#fed_by"


def tarn(**cells):
    return {"label": "tarn", "parent": "lake", **cells}


@pytest.mark.parametrize(
    "heading",
    [
        "part of",
        "Part_Of",
        "partOf",
        "REL 'part of'",
        "BFO:0000050",
        "part of (optional)",
        "'part of' some",
        "part of 2",
    ],
)
def test_headings_of_a_relation(place, ids, heading):
    (entry,) = place([tarn(**{heading: "cirque"})])
    assert entry.accepted and entry.term.relationships == (Relationship(PART_OF, ids["cirque"]),)


@pytest.mark.parametrize(
    ("value", "targets"),
    [
        ("Cirque; hill and dale", ["cirque", "hill and dale"]),
        ("EX:0000004, EX_0000003", ["cirque", "lake"]),
        ("cirque (EX:0000004)|'miner's pond'", ["cirque", "miner's pond"]),
        ("n/a", []),
    ],
)
def test_targets_are_written_as_parents_are(place, ids, value, targets):
    (entry,) = place([tarn(fed_by=value)])
    assert entry.term.relationships == tuple(Relationship(FED_BY, ids[target]) for target in targets)


@pytest.mark.parametrize(
    "text",
    [
        "lake and 'fed or drained by' some 'hill and dale'",
        "lake and fed or drained by some hill and dale",
        "EquivalentTo: (lake that (fed_by SOME EX:0000005)).",
        "lake (EX:0000003) and `fed_by` some hill and dale (EX:0000005)",
        "‘fed or drained by’ some EX:0000005 ! hill and dale and lake",
    ],
)
def test_the_genus_is_a_given_parent_and_no_relationship(place, ids, text):
    (entry,) = place([{"label": "tarn", "Logical definition": text}], scores={"tarn": {"cirque": 0.6, "lake": 0.3}})
    assert entry.accepted == (ids["lake"],)
    assert entry.term.relationships == (Relationship(FED_BY, ids["hill and dale"], defining=True),)


@pytest.mark.parametrize(
    ("heading", "value", "note"),
    [
        ("part of", "cirqu e valley", "is unknown"),
        ("part of", "cirque and lake", "is unknown"),
        ("part of", "EX:0000099", "is unknown"),
        ("part of", "BFO:0000050", "is unknown"),
        ("part of", "bank", "is ambiguous; it may mean EX:0000008 (bank) or EX:0000009"),
        ("part of", "old moor", "is obsolete; it was replaced by EX:0000003"),
        ("part of", "lake (EX:0000004)", 'EX:0000004 (cirque) is labelled "lake"'),
        ("REL 'near'", "cirque", "the relation \"'near'\" is not one of the ontology's"),
        ("relationship", "near EX:0000004", 'the relation "near"'),
        ("logical definition", "lake", "alone is no logical definition"),
        ("logical definition", "lake and (part of some", "cut short"),
        ("logical definition", "A lake that is high.", "is unknown"),
        ("date", "01/02/2024", "just one way"),
        ("tracker item", "ask me later", "is no link"),
    ],
)
def test_what_cannot_be_resolved_holds_the_row_and_is_never_dropped_silently(place, heading, value, note):
    (entry,) = place([tarn(**{heading: value})], accept="all")
    assert not entry.accepted and entry.status == "review" and note in entry.holds[0]
    forced = place([tarn(**{heading: value})], ignore_holds=True)
    with pytest.warns(RamaWarning, match=f'tarn is added without .*"{heading}"'):
        assert not forced.patch.additions[0].term.axioms


def test_other_holds(place):
    def holds(**cells):
        return place([tarn(**cells)])[0].holds

    assert holds(part_of="~~cirque~~") == ('"part_of" in row 1 is struck through',)
    assert holds(part_of="#REF!") == ('"part_of" in row 1 is the error #REF!',)
    assert "second logical" in holds(equivalent="lake and part_of some lake|lake and part_of some cirque")[0]
    with pytest.warns(RamaWarning, match="yet to import: UBER"):
        assert not holds(part_of="UBERON:0000002")
        assert "an ontology that this one does not use" in holds(part_of="UBERN:0000002")[0]


def test_only_columns_that_mean_nothing_are_warned_of(place):
    with pytest.warns(RamaWarning, match="ROBOT ignores: 'near', 'Issue'$"):
        place([tarn(near="cirque", part_of="cirque", Issue="unsure", Date="2024-01-02")])


def test_the_engine_is_given_relationships_and_namespaces_by_minted_id(scripted, waters, ids):
    suggester = scripted(ontology=waters)
    rows = [tarn(part_of="corrie|LAKE", namespace="Site"), {"label": "Lake"}, {"label": "corrie"}]
    result = suggester.suggest(rows, id_range=IdRange("1", "me", "http://purl.obolibrary.org/obo/EX_", 7, 50, 60))
    asked = suggester.ranker.calls[0][0]
    assert (asked.namespace, [each.target for each in asked.relationships]) == ("site", [result[2].id, ids["lake"]])
    assert result[2].id == "EX:0000051" and 'waits for "corrie"' in result[0].notes[-1]


def test_requests_and_python_terms_have_relationships(place, ids):
    stanza = "name: tarn\nintersection_of: EX:0000003\nintersection_of: part_of EX:0000004\nrelationship: {}"
    for clause in ("fed_by EX:0000007 ! melting", "fed_by melting"):
        assert {each[1:] for each in place(stanza.format(clause))[0].term.relationships} == {
            (ids["cirque"], True),
            (ids["melting"], False),
        }
    assert "is not one of the ontology's" in place(stanza.format("near_to EX:0000007"))[0].holds[0]
    made = NewTerm("tarn", relationships=(Relationship(PART_OF, ids["cirque"]),))
    assert "relationship: part_of EX:0000004 ! cirque" in obo.render(place([made]).patch)


def test_a_template_is_held_for_a_label_and_not_for_syntax_that_robot_alone_reads(place, ids):
    def entry(template, value):
        return place(f"ID\tL\tX\tpart of\nID\tLABEL\t{template}\t\n\ttarn\t{value}\tlake\n")[0]

    assert entry("SC 'part of' some %", "cirque").term.relationships == (Relationship(PART_OF, ids["cirque"]),)
    assert entry("EC %", "(cirque and 'part of' some lake)").term.parents == (ids["cirque"],)
    assert "ambiguous" in entry("SC 'part of' some %", "bank").holds[0]
    assert entry("SC 'part of' value %", "Wales").accepted and entry("SC near some %", "lake").accepted


def test_a_review_meets_the_ontology_as_it_is_by_now(place, waters, tmp_path):
    place([tarn(part_of="corrie|cirque"), {"label": "corrie", "parent": "lake"}]).write(tmp_path)
    text = waters.source.path.read_text()
    (later := tmp_path / "later.obo").write_text(text + "\n[Term]\nid: EX:0000077\nname: corrie\n")
    with pytest.warns(RamaWarning, match="corrie is left out"):
        patch = rama_obo.load_review(later, tmp_path / "suggestions.tsv").patch
    assert "relationship: part_of EX:0000077 ! corrie" in obo.render(patch)
    later.write_text(text.replace("name: cirque", "name: cirque\nis_obsolete: true"))
    with pytest.raises(RamaError, match="EX:0000004, which is obsolete by now"):
        rama_obo.load_review(later, tmp_path / "suggestions.tsv").write_patches(tmp_path)


def test_precedence_is_manchester_syntaxs():
    some, least = Compound("some", (Compound("not", ("c",)),), "r"), Compound("min", ("owl:Thing",), "r", 2)
    assert parse("a or b and r some not c and r min 2") == Compound("or", ("a", Compound("and", ("b", some, least))))


@given(st.lists(st.sampled_from([*"()'\"{ 1", " and ", " or ", "not ", " some ", " min ", "a b"]), max_size=12))
def test_any_text_is_parsed_or_refused(pieces):
    with contextlib.suppress(UnreadableError):
        assert parse("".join(pieces), lambda name: len(name) % 5 == 0)


@pytest.mark.parametrize("text", ["(" * 2000, "not " * 1000 + "a", "a and " * 2000])
def test_huge_expressions_are_refused(text):
    with pytest.raises(UnreadableError, match="more than"):
        parse(text)
