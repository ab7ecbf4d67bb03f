"""A run that is killed or runs out of disk leaves whole files, and the next run is right."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from rama_obo.plumbing.atomic import write_files

EXAMPLES = Path(__file__).parents[1] / "examples"
KILL_AT_A_MOVE = """
import os, sys
moves = []
def hook(event, arguments):
    if event == "os.rename" and "rama-obo-out" in str(arguments[1]):
        moves.append(None)
        if len(moves) == {count}:
            os.kill(os.getpid(), 9)
sys.addaudithook(hook)
"""
SMALL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))"


def suggest(folder, *options, fault="", **environment):
    program = f"{fault}\nfrom rama_obo.cli import run; run()"
    arguments = ["suggest", EXAMPLES / "kitchen.obo", EXAMPLES / "new_terms.tsv", *options]
    command = [sys.executable, "-B", "-c", program, *arguments]
    return subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, encoding="utf-8")


def outputs(folder):
    return {path.name: path.read_bytes() for path in folder.glob("rama-obo-out/[!.]*")}


@pytest.fixture
def earlier(tmp_path):
    assert suggest(tmp_path).returncode == 0
    return outputs(tmp_path)


def test_a_kill_between_the_results_and_the_review_file(tmp_path, earlier):
    assert suggest(tmp_path, "--top", "2", fault=KILL_AT_A_MOVE.format(count=len(earlier))).returncode == -9
    left = outputs(tmp_path)
    assert suggest(tmp_path, "--top", "2").returncode == 0
    assert left == {name: content for name, content in outputs(tmp_path).items() if name != "suggestions.tsv"}


def test_a_full_disk_is_named_and_changes_nothing(tmp_path, earlier):
    done = suggest(tmp_path, "--top", "2", fault=SMALL_DISK)
    assert done.returncode == 2 and done.stderr.splitlines()[-1] == "Error: rama-obo-out/report.html: File too large"
    assert outputs(tmp_path) == earlier and not list(tmp_path.glob("*/.*"))


def test_a_home_that_cannot_be_written_gives_the_same_result(tmp_path, earlier):
    from huggingface_hub.constants import HF_HUB_CACHE

    unwritable = {"HOME": os.devnull, "XDG_CACHE_HOME": "", "RAMA_OBO_CACHE": "", "HF_HUB_CACHE": HF_HUB_CACHE}
    done = suggest(tmp_path, **unwritable)
    assert done.returncode == 0 and done.stderr.count("cannot write to the cache") == 1
    assert outputs(tmp_path) == earlier


def test_old_drafts_are_swept_and_young_ones_left(tmp_path):
    old, young = (tmp_path / f".a.{digit * 32}.part" for digit in "01")
    for draft in (old, young):
        draft.touch()
    os.utime(old, (0, 0))
    write_files({tmp_path / "b": b""})
    assert set(tmp_path.iterdir()) == {young, tmp_path / "b"}
