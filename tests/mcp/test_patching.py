"""What an agent must see and say before a term enters a patch."""

import re
from pathlib import Path

import pytest

import rama_obo
from tests.mcp.client import Refusal

REASON = "The requester means another thing."
TARN = {"label": "tarn", "parent": "lake"}


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def refusal(agent, home, *terms):
    before = files_in(home)
    with pytest.raises(Refusal) as raised:
        agent("write_patch", terms=list(terms))
    assert files_in(home) == before
    return str(raised.value)


def overriding(term, message):
    return term | {"overrides": [{"key": key, "reason": REASON} for key in re.findall(r"\[key (\w+)\]", message)]}


def test_every_field_reaches_the_patch(agent):
    tarn = {
        "label": "tarn",
        "definition": "A lake on a hill.",
        "parent": "EX:0000003 (lake)",
        "definition_sources": ["PMID:1"],
        "synonyms": "loch; lochan",
        **{f"{scope}_synonyms": [f"{scope} name"] for scope in ("exact", "broad", "narrow")},
        "xrefs": ["WD:1"],
        "comment": "Cold.",
        "relationships": ["'part of' some EX:0000006 (crag)"],
        "logical_definition": "lake and 'part of' some hill",
        "contributor": "0000-0002-1825-0097",
        "date": "2024-05-31",
        "tracker_item": "https://example.org/issues/1",
        "move_children": ["EX:0000004 (pond)"],
    }
    answer = agent("write_patch", terms=[{"label": "high tarn", "parent": ["tarn", "lake"]}, tarn])
    assert answer["stanzas"] == (Path(answer["folder"]) / "patch.obo").read_text()
    for line in (
        'def: "A lake on a hill." [PMID:1]',
        'synonym: "loch; lochan" RELATED',
        *(f'synonym: "{scope} name" {scope.upper()}' for scope in ("exact", "broad", "narrow")),
        "xref: WD:1",
        "comment: Cold.",
        "relationship: part_of EX:0000006",
        "intersection_of: part_of EX:0000005",
        "https://orcid.org/0000-0002-1825-0097",
        "2024-05-31",
        "https://example.org/issues/1",
    ):
        assert line in answer["stanzas"]
    assert "adds 2 terms, moves 1 existing term" in answer["summary"] and "TEMP" in answer["ids"]
    assert any("(lake) is left out, as the term is below it already" in each for each in answer["warnings"])


@pytest.mark.parametrize(
    ("term", "says"),
    [
        ({"label": "mere", "parent": "lake"}, "shares the name .* holds still water"),
        ({"label": "pond", "parent": "lake"}, "already exists as EX:0000004"),
        ({"label": "moor", "parent": "lake"}, r"obsolete term .*replaced_by.*EX:0000005 \(hill\)"),
        (TARN | {"parent": "melting"}, "far from every likely one"),
        (TARN | {"parent": "EX:0000004 (lake)"}, r'\(pond\) is labelled "lake"'),
        (TARN | {"id": "OTHER:1"}, "OTHER"),
        (TARN | {"relationships": "'part of' some dale"}, "dale"),
        (TARN | {"move_children": "crag"}, r"\(crag\) would become a kind of EX:0000003 \(lake\)"),
    ],
)
def test_a_hold_is_lifted_only_by_its_key_and_a_reason_that_the_curator_sees(agent, home, term, says):
    message = refusal(agent, home, {"label": "loch", "parent": "lake"}, term)
    assert re.search(says, message)
    folder = Path(agent("write_patch", terms=[overriding(term, message)])["folder"])
    assert f"name: {term['label']}" in (folder / "patch.obo").read_text()
    for name in ("suggestions.tsv", "suggestions.md", "report.html"):
        assert f"overridden by the agent: {REASON}" in (folder / name).read_text(encoding="utf-8").replace("\\", "")


def test_a_key_lifts_no_other_hold(agent, home):
    mere = {"label": "mere", "parent": "lake"}
    (hold,) = agent("suggest_parents", terms=[mere])["terms"][0]["holds"]
    seen = {"overrides": [{"key": hold["key"], "reason": REASON}]}
    message = refusal(agent, home, mere | seen | {"parent": "melting"})
    assert "far from" in message and "shares the name" not in message
    assert "shares the name" in refusal(agent, home, mere | seen | {"label": "Mere"})
    assert "at least 15" in refusal(agent, home, mere | {"overrides": [{"key": hold["key"], "reason": "ok"}]})
    assert "name: mere" in agent("write_patch", terms=[mere | seen])["stanzas"]


@pytest.mark.parametrize(
    ("terms", "says"),
    [
        ([TARN | {"parent": "EX:0000777"}], "unknown"),
        ([TARN | {"parent": ["lake", "EX:0000009"]}], "obsolete; it was replaced by EX:0000005"),
        ([TARN | {"parent": ["lake", "melting"]}], "declared disjoint"),
        ([TARN | {"parent": "high tarn"}, {"label": "high tarn", "parent": "tarn"}], "cycle"),
        ([TARN | {"move_children": "place"}], "cycle"),
        ([TARN | {"move_children": "EX:0000007 (pond)"}], "is 'plunge basin', not 'pond'"),
        ([TARN | {"id": "EX:0000005"}], 'belongs to the term "hill"'),
        ([TARN | {"parent": "TBD"}], "names no term"),
        ([TARN, TARN | {"parent": "pond"}], "each term once"),
    ],
)
def test_what_no_override_lets_through(agent, home, terms, says):
    shown = agent("suggest_parents", terms=[{k: v for k, v in t.items() if k != "move_children"} for t in terms])
    overrides = [{"key": hold["key"], "reason": REASON} for term in shown["terms"] for hold in term.get("holds", [])]
    assert says in refusal(agent, home, *(term | {"overrides": overrides} for term in terms))


def test_patches_stay_in_the_output_folder_apart_and_can_be_reviewed(start, tmp_path, waters):
    (tmp_path / "ranges.owl").write_text(
        'Ontology: <http://purl.obolibrary.org/obo/ex/ex-idranges.owl>\nAnnotations: idsfor: "EX", iddigits: 7,\n'
        'idprefix: "http://purl.obolibrary.org/obo/EX_"\n\nDatatype: idrange:1\nAnnotations: allocatedto: "Agent"\n'
        "EquivalentTo: xsd:integer[>= 100 , <= 199]\n"
    )
    agent = start("-o", "patches", "--id-ranges", "ranges.owl", "--id-range", "agent", "--contributor", "A. Curator")
    before = files_in(tmp_path)
    answers = [agent("write_patch", terms=[TARN | {"label": label}]) for label in ("tarn", "../../Loch/", "tarn")]
    folders = [Path(answer["folder"]) for answer in answers]
    assert folders == [tmp_path / "patches" / name for name in ("001-tarn", "002-loch", "003-tarn")]
    assert [re.findall("id: (.*)", each["stanzas"]) for each in answers] == [[f"EX:000010{n}"] for n in (0, 1, 0)]
    assert "A. Curator" in answers[0]["stanzas"] and "ids" not in answers[0]
    assert {path: content for path, content in files_in(tmp_path).items() if path.parent not in folders} == before
    (tarn,) = rama_obo.load_review(tmp_path / "waters.obo", folders[0] / "suggestions.tsv")
    assert tarn.accepted == ("EX:0000003",)


def test_a_references_terms_are_found_held_and_patched(start, tmp_path):
    stanzas = '[Term]\nid: REF:1\nname: basin\ndef: "A hollow." []\n\n[Term]\nid: REF:2\nname: cirque\nis_a: REF:1\n'
    (tmp_path / "land.obo").write_text(stanzas)
    agent = start("--reference", "land.obo")
    found = agent("find_terms", query="basin")["terms"]
    assert (found[0]["id"], found[0]["to_import_from"], found[1]["label"]) == ("REF:1", "land.obo", "plunge basin")
    assert agent("show_term", term="basin")["children"] == ["REF:2 (cirque)"]
    suggested = agent("suggest_parents", terms=[{"label": "basin"}])
    assert suggested["terms"][0]["matches"][0]["definition"] == "A hollow."
    assert suggested["to_import"] == ['REF:1 (basin) from land.obo, instead of adding "basin"']
    with pytest.raises(Refusal, match=r"exists in a reference as REF:1 .*A hollow"):
        agent("write_patch", terms=[{"label": "basin", "parent": "place"}])
    written = agent("write_patch", terms=[TARN | {"parent": "REF:1 (basin)", "relationships": "part of some cirque"}])
    assert "is_a: REF:1 ! basin\nrelationship: part_of REF:2 ! cirque" in written["stanzas"]
    assert 'REF:2 (cirque) from land.obo, for "tarn"' in written["summary"]
