"""The server as a process, and once with the real model."""

import json
import re
import shutil
import subprocess
import sys
import time

import pytest

from tests.mcp.client import REPOSITORY, connected, environment

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


def test_all_but_placing_is_answered_while_the_model_loads_and_a_call_given_up_is_dropped(start, tmp_path):
    agent = start(mode="legacy", GATE=tmp_path / "gate")
    terms = {"terms": [{"label": "tarn", "parent": "lake"}]}
    waiting = agent.portal.start_task_soon(agent.client.call_tool, "suggest_parents", terms)
    given_up = agent.portal.start_task_soon(agent.client.call_tool, "write_patch", terms)
    assert agent("show_term", term="lake")["id"] == "EX:0000003" and len(agent.tools()) == 5
    given_up.cancel()
    time.sleep(0.3)
    assert agent("find_terms", query="lake")["terms"] and not waiting.done()
    (tmp_path / "gate").touch()
    assert waiting.result(60).structured_content["terms"][0]["status"] == "confident"
    assert agent("write_patch", **terms)["folder"].endswith("001-tarn")


def test_the_model_loads_unasked_only_the_protocol_is_printed_and_leaving_ends_it(home, tmp_path):
    command = [sys.executable, "-m", "tests.mcp.stand_in", "mcp", home / "waters.obo"]
    variables = environment(GATE=tmp_path / "never", LOADING=tmp_path / "loading")
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, env=variables, text=True, **pipes) as server:
        try:
            print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": HELLO}), file=server.stdin)
            server.stdin.flush()
            deadline = time.monotonic() + 60
            while not (tmp_path / "loading").exists() and time.monotonic() < deadline:
                time.sleep(0.02)
            output, errors = server.communicate(timeout=60)
        finally:
            server.kill()
    assert json.loads(output)["result"]["serverInfo"]["name"] == "rama-obo"
    assert errors.count("noise") == 3 and server.returncode == 0


@pytest.mark.parametrize(
    ("prelude", "says"), [("", "absent.obo: no such file"), ("sys.modules['mcp'] = None", "'rama-obo[mcp]'")]
)
def test_a_wrong_set_up_fails_at_once_in_one_line(prelude, says):
    program = f"import sys\n{prelude}\nfrom rama_obo.cli import run\nrun()"
    command = [sys.executable, "-c", program, "mcp", "absent.obo"]
    done = subprocess.run(command, env=environment(), input="", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "") and says in done.stderr and done.stderr.count("\n") == 1


def test_a_request_from_placing_through_robot_to_the_check(robot, tmp_path):
    shutil.copy(REPOSITORY / "examples" / "kitchen.obo", tmp_path)
    for step in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=t@example.org", "commit", "-m."]):
        subprocess.run(["git", *step], cwd=tmp_path, check=True, capture_output=True)
    lime = {"label": "lime", "definition": "A citrus fruit that is small, green and sour."}
    with connected("kitchen.obo", cwd=tmp_path) as agent:
        (placed,) = agent("suggest_parents", terms=[lime])["terms"]
        (parent,) = (each["parent_id"] for each in placed["candidates"] if each["parent_label"] == "citrus fruit")
        summary = agent("write_patch", terms=[lime | {"parent": parent}])["summary"]
        subprocess.run(summary.partition("To apply it:")[2], shell=True, check=True, cwd="/")
        patched = re.search(r"--output (\S+)", summary)[1]
        assert [each["kind"] for each in agent("check_change", file=patched)["findings"]] == ["temporary-id"]
        shutil.copy(patched, tmp_path / "kitchen.obo")
        assert agent("show_term", term="lime")["parents"] == [f"{parent} (citrus fruit)"]
        assert agent("check_change", base="HEAD")["errors"] == 1
