"""Bases, formats and exit statuses, on real files and a real git."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from rama_obo.checker import Finding, reports
from rama_obo.cli import main

BASE = """format-version: 1.2
ontology: x

[Term]
id: X:1
name: water body

[Term]
id: X:2
name: lake
is_a: X:1

[Term]
id: X:3
name: obsolete mere
is_obsolete: true
replaced_by: X:2
"""
STALE = "\n[Term]\nid: X:4\nname: 100% β tarn | <b>\nis_a: X:3\n"  # its is_a is on line 22
REDUNDANT = "\n[Term]\nid: X:5\nname: loch\nis_a: X:2\nis_a: X:1\n"


def run(*arguments):
    return CliRunner().invoke(main, ["check", "--no-model", *arguments])


def kinds(*arguments):
    done = run(*arguments, "--format", "json")
    assert done.exit_code < 2, done.output
    return [finding["kind"] for finding in json.loads(done.stdout)]


@pytest.fixture
def changed(repository):
    repository.write("src/x,1.obo", BASE)
    repository.commit()
    repository.write("src/x,1.obo", BASE + STALE)
    return "src/x,1.obo"


def test_json_is_written_though_the_check_fails(changed):
    done = run(changed, "--base", "main", "--format", "json", "-o", "out/report.json")
    assert done.exit_code == 1 and Path("out/report.json").read_text("utf-8") == done.stdout
    (finding,) = json.loads(done.stdout)
    assert "which X:2 (lake) replaces" in finding.pop("message")
    assert finding == {
        "kind": "obsolete-parent",
        "severity": "error",
        "id": "X:4",
        "label": "100% β tarn | <b>",
        "file": changed,
        "line": 22,
        "parent_id": "X:3",
        "other_id": "X:2",
    }


def test_github_annotations_and_summary(changed, repository, monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(repository.root))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    (tmp_path / "summary").write_text("Earlier\n")
    monkeypatch.chdir("src")
    done = run("x,1.obo", "--base", "HEAD", "--format", "github")
    assert done.stdout.startswith("::error file=src/x%2C1.obo,line=22,title=obsolete-parent::X:4 (100%25 β tarn | <b>)")
    summary = (tmp_path / "summary").read_text("utf-8")
    assert summary.startswith("Earlier\n") and r"(100% β tarn \| &lt;b&gt;)" in summary
    assert run("x,1.obo", "--base", "nowhere", "--format", "github").exit_code == 2
    assert "could not finish: nowhere" in (tmp_path / "summary").read_text("utf-8")


def test_a_label_cannot_start_a_line_and_a_summary_fits():
    findings = [Finding("cycle", "error", "X:1", "", "a\n::stop-commands::b\r" + "é" * 500, "x.obo")] * 2000
    assert len(reports.as_text(findings).splitlines()) == len(reports.as_annotations(findings).splitlines()) == 2001
    summary = reports.as_summary(findings)
    assert len(summary.encode()) < 2**20 and "more are in the log" in summary


@pytest.mark.parametrize(
    ("added", "statuses"), [("", [0, 0, 0]), (REDUNDANT, [0, 1, 0]), (STALE, [1, 1, 0]), (STALE + REDUNDANT, [1, 1, 0])]
)
def test_exit_status(repository, added, statuses):
    repository.write("old.obo", BASE)
    repository.write("x.obo", BASE + added)
    options = [[], ["--fail-on", "warning"], ["--fail-on", "none"]]
    assert [run("x.obo", "--base", "old.obo", *option).exit_code for option in options] == statuses


def test_a_change_that_gives_the_models_nothing_to_judge_never_imports_torch(changed, repository):
    repository.write(changed, BASE.replace("name: lake", 'name: lake\ndef: "Still water." []') + STALE)
    script = "import atexit, sys; atexit.register(lambda: print('torch' in sys.modules)); import rama_obo.__main__"
    done = subprocess.run([sys.executable, "-c", script, "check", changed, "--base", "HEAD"], capture_output=True)
    assert (done.returncode, done.stdout.splitlines()[-2:]) == (1, [b"1 error.", b"False"])


def test_certain_faults_are_reported_when_no_model_can_be_had(changed, repository):
    repository.write(changed, BASE + STALE + "\n[Term]\nid: X:6\nname: pond\n")
    done = CliRunner().invoke(main, ["check", changed, "--base", "HEAD", "--encoder", "src", "-o", "report.txt"])
    assert done.exit_code == 2 and "cannot load the encoder" in done.stderr
    assert Path("report.txt").read_text("utf-8").endswith("2 errors.\n")


def test_what_the_base_branch_did_after_the_fork_is_not_the_changes(changed, repository):
    repository.commit()
    repository.git("branch", "topic")
    repository.write(changed, BASE)
    repository.commit()
    repository.git("switch", "topic")
    assert kinds(changed, "--base", "main") == []
    assert kinds(changed, "--base", f"main:{changed}") == ["obsolete-parent"]


HOLLOW = "[Term]\nid: Y:1\nname: hollow\n"


def commit_with_an_import(repository, in_lfs=""):
    if in_lfs:
        if not shutil.which("git-lfs"):
            pytest.skip("needs git-lfs on the PATH")
        repository.git("lfs", "install", "--local")
        repository.git("lfs", "track", in_lfs)
    catalog = '<catalog><uri name="http://example.org/y.obo" uri="imports/y.obo"/></catalog>'
    repository.write("src/catalog-v001.xml", catalog)
    importing = BASE.replace("ontology: x", "ontology: x\nimport: http://example.org/y.obo")
    repository.write("src/x.obo", importing.replace("is_a: X:1", "is_a: Y:1"))
    repository.write("src/imports/y.obo", HOLLOW)
    repository.commit()


@pytest.mark.parametrize("in_lfs", ["", "*.obo"])
def test_imports_of_the_base_come_from_its_ref(repository, in_lfs):
    commit_with_an_import(repository, in_lfs)
    repository.write("src/imports/y.obo", HOLLOW + "is_obsolete: true\n")
    assert kinds("src/x.obo", "--base", "HEAD") == ["obsolete-parent"]
    repository.commit()
    assert kinds("src/x.obo", "--base", "HEAD") == []


def test_an_import_that_lfs_has_not_fetched_is_taken_as_it_is_now(repository):
    commit_with_an_import(repository, "y.obo")
    shutil.rmtree(".git/lfs/objects")
    repository.write("src/x.obo", Path("src/x.obo").read_text() + STALE)
    assert kinds("src/x.obo", "--base", "HEAD") == ["obsolete-parent"]


def test_a_base_that_lfs_has_not_fetched(repository):
    commit_with_an_import(repository, "x.obo")
    shutil.rmtree(".git/lfs/objects")
    done = run("src/x.obo", "--base", "HEAD")
    assert done.exit_code == 2 and f"git lfs fetch origin {repository.git('rev-parse', 'HEAD')}" in done.stderr


def test_renamed_linked_and_new_files(changed, repository):
    Path("link.obo").symlink_to(changed)
    repository.commit()
    assert kinds("link.obo", "--base", "HEAD") == []
    repository.git("mv", changed, "moved.obo")
    repository.write("moved.obo", BASE + STALE + REDUNDANT)
    assert kinds("moved.obo", "--base", "HEAD") == ["redundant-parent"]
    repository.write("new.obo", BASE + STALE)
    done = CliRunner().invoke(main, ["check", "new.obo", "--base", "HEAD"])
    assert done.exit_code == 1 and "all of it counts as new" in done.stderr


def test_before_the_first_commit(repository):
    repository.write("x.obo", BASE)
    assert run("x.obo", "--base", "HEAD").exit_code == 0


def test_from_a_hook_in_a_linked_worktree(changed, repository, monkeypatch, tmp_path):
    repository.commit()
    repository.git("worktree", "add", str(tmp_path / "second"))
    monkeypatch.chdir(tmp_path / "second")
    monkeypatch.setenv("GIT_DIR", str(repository.root / ".git/worktrees/second"))
    assert kinds(changed, "--base", "HEAD") == []


@pytest.mark.parametrize("base", ["nowhere", "--output=made", "main:none.obo", "x" * 5000, ""])
def test_a_bad_base_gets_one_line(changed, base):
    done = run(changed, f"--base={base}", "-o", "report.txt")
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert not Path("made").exists() and not Path("report.txt").exists()


def test_a_ref_outside_a_repository(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    (tmp_path / "x.obo").write_text(BASE)
    assert "main: no such file, and git cannot" in run(str(tmp_path / "x.obo"), "--base", "main").stderr


def test_lines_in_functional_syntax(repository):
    lines = [
        "Prefix(obo:=<http://purl.obolibrary.org/obo/>)",
        "Ontology(<http://purl.obolibrary.org/obo/x.owl>",
        "Declaration(Class(obo:X_1))",
        "Declaration(Class(obo:X_2))",
        "SubClassOf(obo:X_2 obo:X_1)",
    ]
    repository.write("x-edit.owl", "\n".join([*lines, ")"]))
    repository.commit()
    repository.write("x-edit.owl", "\n".join([*lines, "SubClassOf(obo:X_1 obo:X_2)", ")"]))
    assert run("x-edit.owl", "--base", "HEAD").stdout.startswith("x-edit.owl:6: error: X:1 is its own ancestor")
