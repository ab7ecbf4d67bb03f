"""The command as a process: its streams, and the statuses that must not be taken for a finding."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from rama_obo.cli import main

KITCHEN = Path(__file__).parents[2] / "examples/kitchen.obo"
COMMAND = [sys.executable, "-m", "rama_obo"]
WINDOWS_PIPE = {"PYTHONIOENCODING": "cp1252"}


def run(*arguments, command=COMMAND, env=WINDOWS_PIPE, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run([*command, *arguments], env=os.environ | env, encoding="utf-8", **streams)


@pytest.fixture
def unread():
    """A pipe whose reader has gone, as after `| true`."""
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def test_suggest_writes_its_files_for_no_reader_and_patch_prints_greek(tmp_path, unread):
    terms, folder = tmp_path / "terms.tsv", tmp_path / "β"
    terms.write_text("label\tparent\nβ bread\tbread\n", encoding="utf-8")
    cold = {"RAMA_OBO_CACHE": os.devnull}  # so that there is progress to show, and a warning
    done = run("suggest", KITCHEN, terms, "-o", folder, env=cold, stdout=unread, stderr=unread)
    assert done.returncode == 141 and "β bread" in (folder / "patch.tsv").read_text("utf-8")
    done = run("patch", KITCHEN, folder / "suggestions.tsv")
    assert done.returncode == 0 and str(folder / "patch.tsv") in done.stdout


def test_greek_in_findings_errors_and_paths(tmp_path):
    (ontology := tmp_path / "x.obo").write_text("[Term]\nid: X:1\nname: β cell\n", encoding="utf-8")
    assert "X:1 (β cell) has no parent" in run("check", "--no-model", ontology).stdout
    assert run("check", "β.obo").stderr.startswith("Error: β.obo")
    assert run("cache", "show", env=WINDOWS_PIPE | {"RAMA_OBO_CACHE": "β"}).stdout.startswith("β ")


@pytest.mark.parametrize("arguments", [["--help"], ["check", "--help"], ["check", "--no-model", KITCHEN]])
def test_a_broken_pipe_is_quiet(arguments, unread):
    done = run(*arguments, stdout=unread)
    assert (done.returncode, done.stderr) == (141, "")


def test_an_error_that_nobody_reads_keeps_its_status(unread):
    assert run("check", "nowhere.obo", stderr=unread).returncode == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk():
    with Path("/dev/full").open("w") as full:
        done = run("check", "--no-model", KITCHEN, stdout=full)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_ctrl_c(tmp_path):
    os.mkfifo(slow := tmp_path / "slow.obo")
    interruptible = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}  # a background job is not
    with subprocess.Popen([*COMMAND, "check", slow], stderr=subprocess.PIPE, **interruptible) as check, slow.open("w"):
        check.send_signal(signal.SIGINT)
        assert (check.wait(), check.stderr.read().strip()) == (130, b"Interrupted.")


@pytest.mark.parametrize("allocate", [bytearray, lambda size: pytest.importorskip("torch").empty(size // 4)])
def test_lack_of_memory(allocate, monkeypatch):
    monkeypatch.setattr("rama_obo.checker.check", lambda *_, **__: allocate(2**60))
    done = CliRunner().invoke(main, ["check", "x.obo"])
    assert done.exit_code == 2 and done.stderr.startswith("Error: out of memory") and done.stderr.count("\n") == 1


def test_a_crash_keeps_its_traceback():
    broken = "import rama_obo.checker; rama_obo.checker.check = None; import rama_obo.__main__"
    done = run("check", "x.obo", command=[sys.executable, "-c", broken])
    assert done.returncode == 3 and "TypeError" in done.stderr
