"""The package as users get it: installed outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rama_obo import Ontology, Result

REPOSITORY = Path(__file__).parents[1]
EXAMPLE = [REPOSITORY / "examples" / name for name in ("kitchen.obo", "new_terms.tsv")]


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_the_main_job(source, tmp_path):
    checkout, site = tmp_path / "checkout", tmp_path / "site"
    shutil.copytree(REPOSITORY / "rama_obo", checkout / "rama_obo", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(REPOSITORY / name, checkout)
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, checkout, check=True)
        (requirement,) = tmp_path.glob("*.whl")
    else:
        for step in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=t@example.org", "commit", "-m", "."],
        ):
            run("git", *step, cwd=checkout, check=True)
        requirement = f"git+{checkout.as_uri()}"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, requirement, check=True)

    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    assert run(sys.executable, "-c", "import rama_obo; print(rama_obo.__file__)", **outside).stdout.startswith(
        str(site)
    )
    done = run(site / "bin" / "rama-obo", "suggest", *EXAMPLE, **outside)
    assert done.returncode == 0, done.stderr
    assert "gorgonzola" in (tmp_path / "rama-obo-out" / "patch.tsv").read_text(encoding="utf-8")


def test_help_and_the_import_need_no_torch():
    blocked = "import sys; sys.modules['torch'] = sys.modules['numpy'] = None; from rama_obo.cli import main; main()"
    done = run(sys.executable, "-c", blocked, "--help")
    assert done.returncode == 0 and "evaluate" in done.stdout


@pytest.mark.parametrize("encoder", ["some-owner/some-model", "no such/folder/"])
def test_an_encoder_that_cannot_be_had_gives_one_line_and_leaves_earlier_output(encoder, tmp_path):
    Result(Ontology([]), ()).write(tmp_path)
    earlier = {path: path.read_bytes() for path in tmp_path.iterdir()}
    command = [sys.executable, "-m", "rama_obo", "suggest", *EXAMPLE, "-o", tmp_path, "--encoder", encoder]
    done = run(*command, env=os.environ | {"HF_HUB_OFFLINE": "1"})
    assert done.returncode == 2 and done.stderr.startswith(f"Error: cannot load the encoder '{encoder}'")
    assert len(done.stderr.splitlines()) == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == earlier
