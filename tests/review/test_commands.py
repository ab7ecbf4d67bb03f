"""The commands and the documented Python, on the real engine and the small example."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import rama_obo
from rama_obo.cli import main

REPOSITORY = Path(__file__).parents[2]
ONTOLOGY, TERMS = (str(REPOSITORY / "examples" / name) for name in ("kitchen.obo", "new_terms.tsv"))


def suggest(*arguments, **options):
    return CliRunner().invoke(main, ["suggest", *map(str, arguments)], catch_exceptions=False, **options)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_example_from_table_to_robot(tmp_path, read_sheet, run_printed):
    done = suggest(ONTOLOGY, TERMS, "-o", tmp_path, "--top", 3, "--positions", 4, "--accept", "all")
    assert done.exit_code == 0
    rows = read_sheet(tmp_path / "suggestions.tsv")
    assert [row["rank"] for row in rows if row["rank"]] == ["1", "2", "3"] * 8
    assert [row["rank"] for row in read_sheet(tmp_path / "positions.tsv")] == ["1", "2", "3", "4"] * 8
    accepted = {row["label"]: row["parent_label"] for row in rows if row["accept"] == "yes"}
    assert {"gorgonzola": "blue cheese", "fusilli": "pasta", "poaching": "cooking method"}.items() <= accepted.items()
    assert "bagel" not in accepted
    assert re.search(r"^gorgonzola +blue cheese +[01]\.\d\d ", done.stdout, re.MULTILINE)
    run_printed(done.stdout)
    after = rama_obo.load_ontology(tmp_path / "patched-kitchen.obo")
    assert {term.label: after.label(term.parents[0]) for term in after.live if "TEMP" in term.id} == accepted


def test_another_process_in_another_locale_gives_the_same_bytes(tmp_path):
    terms = "label\nβ-carotene juice\npasta\nstuffed pasta\n"
    assert suggest(ONTOLOGY, "-", "-o", tmp_path / "one", input=terms).exit_code == 0
    command = [sys.executable, "-m", "rama_obo", "suggest", ONTOLOGY, "-", "-o", tmp_path / "the other"]
    subprocess.run(command, input=terms.encode(), env=os.environ | {"LC_ALL": "C"}, check=True)
    assert contents(tmp_path / "one") == contents(tmp_path / "the other")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.obo", TERMS], "missing.obo"),
        ([ONTOLOGY, "missing.tsv"], "missing.tsv"),
        ([ONTOLOGY, "empty.tsv"], "empty.tsv"),
        ([ONTOLOGY, TERMS, "--id-ranges", "missing.owl", "--id-range", "me"], "missing.owl"),
        ([ONTOLOGY, TERMS, "-o", "empty.tsv/out"], "empty.tsv is a file"),
        ([ONTOLOGY, "rama-obo-out/patch.tsv"], "is an input"),
        ([ONTOLOGY, TERMS, "-o", "edited"], "has been edited"),
    ],
)
def test_bad_input_is_refused_before_the_engine_loads(scripted, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("rama_obo.engine.load_ranker", lambda *_, **__: pytest.fail("the engine was loaded"))
    Path("empty.tsv").touch()
    scripted().suggest(["a"]).write("rama-obo-out")
    shutil.copytree("rama-obo-out", "edited")
    Path("edited/suggestions.tsv").write_text("id\tparent_id\taccept\n")
    before = contents(Path("rama-obo-out"))
    done = suggest(*arguments)
    assert (done.exit_code, len(done.stderr.splitlines())) == (2, 1)
    assert message in done.stderr
    assert contents(Path("rama-obo-out")) == before


def test_the_package_imports_neither_torch_nor_numpy():
    code = "from rama_obo import *; import sys; print(sorted({'torch', 'numpy', 'rama_obo.api'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "['rama_obo.api']\n"


def test_the_example_script(capsys):
    runpy.run_path(str(REPOSITORY / "examples" / "place_terms.py"))
    assert "parsnip: root vegetable" in capsys.readouterr().out


def test_the_python_examples_in_the_docs(tmp_path, monkeypatch):
    shutil.copytree(REPOSITORY / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (REPOSITORY / "docs" / "python.md").read_text("utf-8"), re.DOTALL):
        exec(block, names)
    assert names["best"].parent_label == "blue cheese"
    assert list(names["table"].columns[:4]) == ["id", "label", "rank", "parent_id"]
    assert "gorgonzola" in {term.name for term in names["kitchen"].terms()}
