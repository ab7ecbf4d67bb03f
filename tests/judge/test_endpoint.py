"""What is sent and kept, and what happens when the server fails."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.judge_stand_ins import answer, completion
from rama_obo import RamaError, RamaWarning
from rama_obo.judge import endpoint
from rama_obo.judge.answers import Answer, read_answer
from rama_obo.judge.endpoint import Endpoint
from rama_obo.judge.questions import GREETING, Question
from rama_obo.plumbing import cache, progress
from tests.judge.conftest import NEW, zoo_suggester

KEY = "sk-secret-0123456789"
UNSURE = {"species 1000": {5: 0.5, 0: 0.4}, "species 1001": {5: 0.5, 1: 0.4}}


def questions(count):
    return [Question(f"Term: species {n}\n\n1. genus {n % 20}", GREETING.candidates[:1]) for n in range(count)]


def test_a_rerun_is_free_and_gives_the_same_bytes(server, tmp_path, capsys):
    def run(folder):
        with progress.shown():
            paths = zoo_suggester(chances=UNSURE).suggest(NEW[:2]).write(tmp_path / folder)
        return {path.name: path.read_bytes() for path in paths}, capsys.readouterr().err

    first, said = run("first")
    assert os.environ["OPENAI_BASE_URL"] in said and "2 asked and 0 from the cache; 200 tokens in, 20 out" in said
    server.requests.clear()
    again, said = run("again")
    assert again == first and not server.requests and "0 asked and 2 from the cache; 0 tokens" in said
    zoo_suggester(chances=UNSURE).suggest([("species 1000", "Reworded.")])
    assert list(server.questions()) == ["species 1000"]
    assert cache.usage("answers")
    cache.clear()
    assert not cache.usage("answers")


def test_another_model_does_not_get_the_answers_of_the_first(server):
    for model in ("one", "two"):
        Endpoint(model).ask(questions(1), "")
    assert [request["model"] for request in server.requests] == ["one", "two"]


def test_requests_go_several_at_a_time(server):
    together = threading.Barrier(4, timeout=10)
    server.otherwise = lambda *_: answer(1) if together.wait() >= 0 else ""
    assert all(isinstance(reply, Answer) for reply in Endpoint("sage").ask(questions(4), ""))


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_ends_a_run_at_once_and_loses_no_answer(server):
    server.setenv("RAMA_OBO_JUDGE_REQUESTS", "1")
    server.replies["species 3"] = server.hanging
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from tests.judge.test_endpoint import *; Endpoint('sage').ask(questions(6), '')"
    )
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as process:
        while len(server.requests) < 4 and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == -signal.SIGINT
    (log,) = cache.usage("answers")
    log.write_bytes(log.read_bytes() + b'\n1234 ["cut sh\xc3')
    server.replies, server.requests = {}, []
    for _ in range(2):
        Endpoint("sage").ask(questions(6), "")
    assert list(server.questions()) == ["species 3", "species 4", "species 5"] and len(server.requests) == 3


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, completion(None, refusal="I cannot help.")), "a refusal"),
        ((400, {"error": {"message": "filtered"}}), "a refusal with status 400"),
        ((429, {}), "a rate limit"),
        ((503, b"<html>"), "an error with status 503"),
        ("hanging", "a time-out"),
        ("It is genus 0.", "a malformed answer"),
        (answer(3), "a malformed answer"),
        (answer("ZOO:0000099"), "a malformed answer"),
        ((200, {"choices": []}), "a malformed answer"),
        ((200, b"\xff<html>"), "a malformed answer"),
    ],
)
def test_a_term_with_no_answer_keeps_the_rankers_result_and_is_asked_again(server, reply, cause):
    suggester = zoo_suggester(chances=UNSURE)
    if reply == "hanging":
        reply, client = server.hanging, suggester.judge.endpoint._client
        suggester.suggest(NEW[1:2])
        client.timeout, client.max_retries = 0.2, 0
    server.replies["species 1000"] = reply
    with pytest.warns(RamaWarning, match=f'no answer \\({cause}\\), so the ranker\'s result stands for "species 1000"'):
        failed, judged = suggester.suggest(NEW[:2])
    assert failed == suggester.without_judge().suggest(NEW[:2])[0]
    assert judged.candidates[0].parent_label == "genus 1"
    server.replies.clear()
    assert zoo_suggester(chances=UNSURE).suggest(NEW[:2])[0].candidates[0].parent_label == "genus 0"


def test_a_server_that_keeps_failing_is_left_alone(server):
    server.otherwise = (429, {})
    replies = Endpoint("sage").ask(questions(100), "")
    assert set(replies) == {"a rate limit", "not asked, as the server kept failing"}
    assert len(server.questions()) < endpoint.GIVE_UP_AFTER + endpoint.DEFAULT_REQUESTS


def test_a_server_that_takes_no_schema_gets_the_messages_alone(server):
    server.setenv("RAMA_OBO_JUDGE_REQUESTS", "1")
    server.otherwise = lambda *_: (400, {}) if "temperature" in server.requests[-1] else f"```json\n{answer(1)}\n```"
    assert [reply.parent for reply in Endpoint("sage").ask(questions(2), "")] == [1, 1]
    assert ["response_format" in request for request in server.requests] == [True, False, False]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((401, {"error": {"message": f"Incorrect API key provided: {KEY}"}}), "refuses the key"),
        ((403, {}), "refuses the key"),
        ((404, {"error": {"message": "no such model"}}), "check the model's name.*no such model"),
        ((400, {"error": {"message": "invalid model ID"}}), "check the model's name.*invalid model ID"),
        ((200, b"<html>Welcome</html>"), "does not speak the OpenAI chat protocol"),
    ],
)
def test_a_wrong_key_model_or_path_fails_before_any_term_is_sent(server, reply, message):
    server.setenv("OPENAI_API_KEY", KEY)
    server.otherwise = reply
    with pytest.raises(RamaError, match=message) as raised:
        zoo_suggester()
    assert KEY not in str(raised.value) and list(server.questions()) == ["oak"]


def test_a_key_that_has_lapsed_fails_the_first_new_question(server):
    zoo_suggester()
    server.otherwise = (401, {})
    with pytest.raises(RamaError, match="refuses the key"):
        zoo_suggester(chances=UNSURE).suggest(NEW[:1])


def test_an_address_where_nothing_listens_fails_without_showing_its_password(server):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{unheard.getsockname()[1]}"
        server.setenv("OPENAI_BASE_URL", f"http://me:hush@{host}/v1")
        with pytest.raises(RamaError, match=f"^the judge sage at http://{host}/v1 cannot be reached"):
            zoo_suggester()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OPENAI_BASE_URL", "no address"),
        ("OPENAI_API_KEY", "“pasted”"),
        ("RAMA_OBO_JUDGE_REQUESTS", "0"),
        ("RAMA_OBO_JUDGE_SECONDS", "soon"),
    ],
)
def test_a_bad_setting_is_named(server, name, value):
    server.setenv(name, value)
    with pytest.raises(RamaError, match=name):
        Endpoint("sage")


def test_the_missing_extra_is_named_and_not_needed_without_a_judge(server, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    assert zoo_suggester(judge=None).suggest(NEW) and not server.requests
    with pytest.raises(RamaError, match="extra `judge`"):
        zoo_suggester()


def test_the_key_reaches_no_file_or_message_though_the_server_repeats_it(server, tmp_path, capsys):
    server.setenv("OPENAI_API_KEY", f"{KEY}\n")
    server.otherwise = lambda *question: server.rightly(*question, reason=f"Thanks for {KEY}.")
    with progress.shown():
        zoo_suggester().suggest(NEW).write(tmp_path / "out")
    kept = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert server.keys == {f"Bearer {KEY}"} and sum(b"Thanks for ***" in content for content in kept) == 4
    assert not any(KEY.encode() in content for content in kept) and KEY not in str(capsys.readouterr())


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ('<think>{"parent": 2}</think> Here: {"parent": "1", "confidence": 90} Done.', Answer("", 1, 0.9)),
        ('{"reason": "a\nb\\u001b\\ud800", "parent": 0, "confidence": 1, "same_as": null}', Answer("a b", 0, 1.0)),
        ('{"parent": -1, "confidence": 0.9}', None),
        ('{"parent": true, "confidence": 0.9}', None),
        ('{"parent": 1, "confidence": NaN}', None),
        ('{"parent": 1, "confidence": 0.9, "same_as": 3}', None),
    ],
)
def test_answers_as_models_write_them(text, read):
    assert read_answer(text, GREETING) == read


VALUES = st.recursive(st.none() | st.booleans() | st.integers(-1, 3) | st.floats() | st.text(), st.lists, max_leaves=2)


@given(st.text() | st.fixed_dictionaries(dict.fromkeys(Answer._fields, st.just(1) | VALUES)).map(json.dumps))
def test_no_reply_names_anything_but_a_candidate(text):
    if read := read_answer(text, GREETING):
        assert {read.parent, read.same_as} <= {0, 1, 2} and 0 <= read.confidence <= 1 and read.reason.isprintable()
