"""The tools that write nothing."""

import pytest

from tests.mcp.client import Refusal


def test_the_tools_are_described_and_only_one_writes(agent):
    tools = agent.tools()
    assert set(tools) == {"suggest_parents", "find_terms", "show_term", "write_patch", "check_change"}
    assert [name for name, tool in tools.items() if not tool.annotations.read_only_hint] == ["write_patch"]
    assert all(f"`{name}`" in agent.client.instructions for name in set(tools) - {"check_change"})
    term = tools["suggest_parents"].input_schema["$defs"]["RequestedTerm"]
    assert term["required"] == ["label"] and {"definition", "parent"} < set(term["properties"])


def test_a_candidate_comes_with_its_place_and_a_new_one_with_no_id(agent):
    terms = [{"label": "tarn", "definition": "A lake on a hill.", "parent": None}, {"label": "high tarn"}]
    tarn, high = agent("suggest_parents", terms=terms)["terms"]
    assert tarn["status"] == "confident" and tarn["candidates"][0] == {
        "parent_id": "EX:0000003",
        "parent_label": "lake",
        "confidence": 0.9,
        "definition": "A place that holds still water.",
        "parents": ["EX:0000001 (place)"],
        "children": ["pond", "plunge basin"],
        "may_move_under_the_new_term": ["EX:0000004 (pond)"],
    }
    assert high["candidates"][0] == {"parent_label": "tarn", "new_term": True, "confidence": 0.9}


def test_a_duplicate_is_shown_with_its_definition_and_is_not_its_own_parent(agent):
    (pond,) = agent("suggest_parents", terms=[{"label": "pond", "definition": "A pool for ducks."}])["terms"]
    assert pond["status"] == "duplicate" and pond["matches"][0]["definition"] == "A lake that is small."
    assert [each["parent_label"] for each in pond["candidates"]] == ["lake"]


@pytest.mark.parametrize(
    ("terms", "says"),
    [
        ([], "at least 1"),
        ([{"label": " "}], "at least 1 character"),
        ([{"label": "tarn", "parents": ["lake"]}], "no field 'parents'; the fields are label, definition, parent,"),
    ],
)
def test_bad_arguments_are_explained(agent, terms, says):
    with pytest.raises(Refusal, match=says):
        agent("suggest_parents", terms=terms)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("http://purl.obolibrary.org/obo/EX_0000005", [("hill", "id")]),
        ("EX:0000099", [("lake", "id")]),
        ("Pool", [("plunge basin", "exact synonym"), ("pond", "synonym")]),
        ("crags", [("crag", "spelling")]),
        ("moor", [("obsolete moor", "obsolete")]),
        ("WD:54050", [("hill", "all words")]),
        ("small lakes", [("pond", "all words"), ("lake", "some words")]),
        ('"melt* NOT (label:', [("melting", "some words")]),
        ("?!", []),
    ],
)
def test_finding(agent, query, found):
    assert [(term["label"], term["match"]) for term in agent("find_terms", query=query)["terms"]] == found


def test_a_neighbourhood(agent):
    assert agent("show_term", term="pond")["further_ancestors"] == ["EX:0000001 (place)"]
    assert agent("show_term", term="obsolete moor (EX:0000009)")["replaced_by"] == ["EX:0000005 (hill)"]
    assert agent("show_term", term="place")["disjoint_with"] == ["EX:0000002 (process)"]
    lake = agent("show_term", term="EX:0000003 (lake)", limit=1)
    assert lake["children"] == ["EX:0000004 (pond)", "... and 1 more"] and lake["siblings"] == ["EX:0000005 (hill)"]
    assert lake["example_children"][0]["relationships"] == ["'part of' some EX:0000005 (hill)"]
    with pytest.raises(Refusal, match=r"no live term .* 'fell'; it may mean EX:0000005 \(hill\)"):
        agent("show_term", term="fell")


def test_a_check_reads_only_beside_the_ontology(agent, home, waters, tmp_path):
    assert "nothing to check" in agent("check_change")["warnings"][-1]
    for folder in (home, tmp_path):
        (folder / "copy.obo").write_text(f"{waters}\n[Term]\nid: EX:0000010\nname: crag\nis_a: EX:0000009\n")
    checked = agent("check_change", file="copy.obo")
    assert {each["kind"] for each in checked["findings"]} == {"duplicate", "obsolete-parent"} and checked["errors"] == 2
    for argument in ("file", "base"):
        with pytest.raises(Refusal, match="only files within"):
            agent("check_change", **{argument: str(tmp_path / "copy.obo")})
