"""The protocol, against llama.cpp with a small model."""

import shutil
import socket
import subprocess
import time
import urllib.request
from contextlib import suppress

import pytest

from rama_obo import NewTerm, RamaError
from rama_obo.judge.answers import Answer
from rama_obo.judge.endpoint import Endpoint
from rama_obo.judge.questions import Questions
from rama_obo.plumbing import progress
from tests.judge.conftest import NEW, ZOO, ZooRanker

pytestmark = pytest.mark.skipif(not shutil.which("llama-server"), reason="needs llama-server on the PATH")
KEY = "the-right-key"


@pytest.fixture
def llama(server, tmp_path):
    pytest.importorskip("tests.judge.small_model").write_gguf(model := tmp_path / "small.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --api-key {KEY} --ctx-size 4096 --parallel 2 --threads 1".split()
    with subprocess.Popen(["llama-server", "--model", model, *options], stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None and not is_healthy(port):
                time.sleep(0.1)
            server.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
            yield process
        finally:
            process.kill()
            model.unlink()


def is_healthy(port):
    with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
        return True
    return False


def test_a_real_server_checks_the_key_keeps_to_the_schema_and_is_not_asked_twice(llama, server, capsys):
    server.setenv("OPENAI_API_KEY", "a-wrong-key")
    with pytest.raises(RamaError, match="refuses the key"):
        Endpoint("small").greet()

    server.setenv("OPENAI_API_KEY", KEY)
    terms = [NewTerm(*term, id=f"ZOO:new{number}") for number, term in enumerate(NEW[:2])]
    questions = list(map(Questions(ZOO, terms, ZooRanker().rank(terms, top=3)).about, terms))
    with progress.shown():
        answers = Endpoint("small").ask(questions, "Judging")
    assert all(isinstance(answer, Answer) and answer.reason for answer in answers), answers
    said = capsys.readouterr().err
    assert "2 asked" in said and " 0 tokens in" not in said and " 0 out" not in said

    llama.kill()
    assert Endpoint("small").ask(questions, "Judging") == answers
