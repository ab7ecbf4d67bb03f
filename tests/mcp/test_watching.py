"""Files that change under a running server."""

import threading
import time
from pathlib import Path

import pytest

from rama_obo import RamaError
from rama_obo.server import watching
from tests.mcp.client import Refusal

DATA = Path(__file__).parents[1] / "readers" / "data"
TARN = "\n[Term]\nid: EX:0000010\nname: tarn\nis_a: EX:0000003\n"


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(watching, "QUIET", 0)


def test_a_server_follows_its_file_and_outlives_a_broken_one(start, tmp_path, waters):
    agent, path, tarn = start(), tmp_path / "waters.obo", [{"label": "tarn", "parent": "lake"}]
    assert agent("suggest_parents", terms=tarn)["terms"][0]["status"] == "confident"
    for broken in (waters[: len(waters) // 2], "", f"{waters}<<<<<<< HEAD\n"):
        path.write_text(broken)
        found = agent("find_terms", query="melting")
        assert found["terms"][0]["id"] == "EX:0000008" and "as it was last read whole" in found["warnings"][0]
        for tool, arguments in (("write_patch", {"terms": tarn}), ("check_change", {})):
            with pytest.raises(Refusal, match="cannot be read as it now is"):
                agent(tool, **arguments)
    path.write_text(waters + TARN.replace("EX:0000003", "EX:0000009"))
    answer = agent("suggest_parents", terms=tarn)
    assert answer["terms"][0]["status"] == "duplicate" and "has changed" in answer["warnings"][0]
    assert agent("show_term", term="tarn")["id"] == "EX:0000010"
    assert [each["kind"] for each in agent("check_change")["findings"]] == ["obsolete-parent"]


def test_a_term_that_is_added_while_the_model_loads_is_not_patched_again(start, tmp_path, waters):
    gate, loading, path = tmp_path / "gate", tmp_path / "loading", tmp_path / "waters.obo"
    gate.touch()
    agent, tarn = start(GATE=gate, LOADING=loading), {"terms": [{"label": "tarn", "parent": "lake"}]}
    agent("suggest_parents", **tarn)
    gate.unlink()
    loading.unlink()
    path.write_text(waters + "\n")
    writing = agent.portal.start_task_soon(agent.client.call_tool, "write_patch", tarn)
    while not (loading.exists() or writing.done()):
        time.sleep(0.02)
    path.write_text(waters + TARN)
    gate.touch()
    assert "already exists as EX:0000010" in writing.result(60).content[0].text


@pytest.mark.filterwarnings("ignore::rama_obo.RamaWarning")
def test_imports_and_their_catalog_are_followed_even_if_they_come_later(hasty, tmp_path, waters):
    (tmp_path / "main.obo").write_text(waters.replace("ontology:", "import: http://example.org/more.obo\nontology:"))
    watched = watching.Watched(str(tmp_path / "main.obo"))
    first = watched.current().ontology
    assert watched.current().ontology is first
    (tmp_path / "catalog-v001.xml").write_text('<catalog><uri name="http://example.org/more.obo" uri="m"/></catalog>')
    assert "EX:0000010" not in watched.current().ontology
    for label in ("tarn", "mountain lake"):
        (tmp_path / "m").write_text("format-version: 1.2\n" + TARN.replace("tarn", label))
        assert watched.current().ontology.label("EX:0000010") == label


@pytest.mark.filterwarnings("ignore::rama_obo.RamaWarning")
@pytest.mark.parametrize("name", ["ponds.obo", "ponds.ofn", "ponds.omn", "ponds.owl"])
def test_no_term_is_lost_wherever_a_save_stops(hasty, tmp_path, name):
    whole, path = (DATA / name).read_bytes(), tmp_path / name
    path.write_bytes(whole)
    watched = watching.Watched(str(path))
    count = len(watched.current().ontology)
    for end in range(0, len(whole), 23):
        path.write_bytes(whole[:end])
        assert len(watched.current().ontology) >= count - whole[:end].endswith(b"\n") * count // 10
    path.unlink()
    assert "no such file" in watched.current().problem


def test_a_file_that_really_shrank_is_believed(hasty, monkeypatch, tmp_path, waters):
    path = tmp_path / "waters.obo"
    path.write_text(waters + TARN)
    watched = watching.Watched(str(path))
    watched.current()
    path.write_text(waters)
    assert len(watched.current().ontology) == 9
    path.write_text(waters.partition("\n[Term]\nid: EX:0000004")[0])
    assert "lost 6 of 9 terms" in watched.current().problem
    monkeypatch.setattr(watching, "DOUBT", 0)
    assert len(watched.current().ontology) == 3 and not watched.current().problem


def test_a_save_in_progress_is_waited_for(monkeypatch, tmp_path, waters):
    path = tmp_path / "waters.obo"
    path.write_text(waters)
    rest = threading.Timer(0.05, path.write_text, [waters + TARN])
    monkeypatch.setattr(time, "sleep", lambda _: rest.join())
    monkeypatch.setattr(watching, "QUIET", 60)
    rest.start()
    assert "EX:0000010" in watching.Watched(str(path)).current().ontology


def test_a_file_that_is_broken_at_the_start_can_be_mended(hasty, tmp_path, waters):
    path = tmp_path / "waters.obo"
    path.write_text("")
    watched = watching.Watched(str(path))
    with pytest.raises(RamaError, match="the file is empty"):
        watched.current()
    path.write_text(waters)
    assert len(watched.current().ontology) == 9
