"""The GitHub Action, the pre-commit hook and the ODK rules, each installing rama-obo from a copy of this checkout.

The installs are real but offline: they find torch and the other dependencies in the environment of the tests.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

from benchmarks import judge_stand_ins

CHECKOUT = Path(__file__).parents[2]
EDIT_FILE = "src/ontology/kitchen-edit.obo"
KITCHEN = (CHECKOUT / "examples/kitchen.obo").read_text("utf-8")
ORPHAN = "\n[Term]\nid: KITCHEN:0009001\nname: rye flatbread\n"
TWIN = "\n[Term]\nid: KITCHEN:0009002\nname: naan\nis_a: KITCHEN:0000005\n"


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name} on the PATH")


def run(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", **options)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    from huggingface_hub.constants import HF_HUB_CACHE

    monkeypatch.setenv("HF_HUB_CACHE", HF_HUB_CACHE)  # spares a second download of the encoder
    copy, libraries = tmp_path / "rama-obo", tmp_path / "libraries"
    for name in ("rama_obo", "plugins"):
        shutil.copytree(CHECKOUT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(CHECKOUT / name, copy)
    libraries.mkdir()
    for library in Path(sysconfig.get_path("purelib")).iterdir():
        if not re.match(r"pip\b|.*rama_obo", library.name):
            (libraries / library.name).symlink_to(library)
    monkeypatch.setenv("PYTHONPATH", str(libraries))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("RAMA_OBO_TORCH_INDEX", "")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_NO_BUILD_ISOLATION", "false")  # pip reads it the other way round
    return copy


class Runner:
    """Runs a composite action's `run` steps as GitHub does. Its `uses` steps are GitHub's own, and only noted."""

    def __init__(self, action, temp, event_name, context):
        self.action, self.temp, self.event_name = action, temp, event_name
        self.manifest = yaml.safe_load((action / "action.yml").read_text())
        self.context = {"inputs.ontology": EDIT_FILE} | context
        for name, spec in self.manifest["inputs"].items():
            self.context.setdefault(f"inputs.{name}", self.evaluate(spec.get("default", "")))
        self.context["steps.python.outputs.python-path"] = sys.executable
        temp.mkdir()

    def step(self, step, workspace, sha):
        environment = {name: self.evaluate(value) for name, value in step["env"].items()} | {
            "GITHUB_ACTION_PATH": self.action,
            "GITHUB_EVENT_NAME": self.event_name,
            "GITHUB_OUTPUT": self.temp / "output",
            "GITHUB_SHA": sha,
            "GITHUB_STEP_SUMMARY": self.temp / "summary",
            "GITHUB_WORKSPACE": workspace,
            "RUNNER_TEMP": self.temp,
        }
        (self.temp / "output").write_text("")
        command = [program(step["shell"]), "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = run(*command, cwd=workspace, env=os.environ | environment)
        for name, value in (line.split("=", 1) for line in (self.temp / "output").read_text().splitlines()):
            self.context[f"steps.{step['id']}.outputs.{name}"] = value
        return done

    def evaluate(self, text):
        def first_set(match):
            return next(filter(None, map(self.context.get, match[1].split(" || "))), "")

        return re.sub(r"\$\{\{ (.*?) \}\}", first_set, text)

    @property
    def steps(self):
        return [step for step in self.manifest["runs"]["steps"] if "run" in step and self.is_due(step)]

    def is_due(self, step):
        condition = re.fullmatch(r"\$\{\{ github.event_name (..) '(\w+)' \}\}", step["if"]) if "if" in step else None
        return "if" not in step or (self.event_name == condition[2]) == (condition[1] == "==")


@pytest.fixture
def pull_request(repository, tmp_path):
    """A shallow checkout of a trial merge, whose base has gained a fault of its own since the event named it."""
    repository.write(EDIT_FILE, KITCHEN)
    first = repository.commit()
    repository.git("switch", "--create", "topic")
    repository.write(EDIT_FILE, KITCHEN + ORPHAN)
    repository.commit()
    repository.git("switch", "main")
    repository.write(EDIT_FILE, KITCHEN.replace("\n[Term]", TWIN + "\n[Term]", 1))
    tip = repository.commit()
    repository.git("switch", "--create", "merge")
    repository.git("merge", "--no-edit", "topic")
    repository.git("clone", "--depth=1", repository.root.as_uri(), str(tmp_path / "workspace"))
    return {"first": first, "tip": tip, "merge": repository.git("rev-parse", "HEAD")}


def test_the_action_on_a_pull_request(checkout, pull_request, tmp_path, monkeypatch):
    event = {"github.event.pull_request.base.sha": pull_request["first"]}
    runner = Runner(checkout / "plugins/github-action", tmp_path / "runner temp", "pull_request", event)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")  # as in a container
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    run("git", "config", "--global", "safe.directory", Path(".git").resolve(), check=True)  # GitHub's end of the fetch
    *before, last = (runner.step(step, tmp_path / "workspace", pull_request["merge"]) for step in runner.steps)
    assert [done.returncode for done in [*before, last]] == [0, 0, 1], [done.stdout for done in [*before, last]]
    (annotation,) = re.findall("^::.*", last.stdout, re.MULTILINE)
    line = int(re.match(f"::error file={EDIT_FILE},line=([0-9]+),title=no-parent::.*Suggested", annotation)[1])
    assert "KITCHEN:0009001" in (tmp_path / "workspace" / EDIT_FILE).read_text().split("\n", line - 1)[-1][:30]
    assert "rye flatbread" in (runner.temp / "summary").read_text()
    assert runner.context["steps.check.outputs.learned"] == "true"

    runner.context |= {"inputs.judge": "sage", "inputs.model": "false"}
    done = runner.step(runner.steps[-1], tmp_path / "workspace", pull_request["merge"])
    assert done.returncode == 2 and "a judge chooses among the model's candidates" in done.stdout


def test_the_action_on_a_strangers_issue(checkout, repository, github, tmp_path, monkeypatch):
    repository.write(EDIT_FILE, KITCHEN)
    repository.write("other foods.obo", "[Term]\nid: FOOD:1\nname: β rye flatbread\n")
    sha, event = repository.commit(), tmp_path / "event.json"
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(event))
    context = {"github.token": "secret", "inputs.reference": "other foods.obo\n", "inputs.judge": "sage"}
    runner = Runner(checkout / "plugins/github-action", tmp_path / "temp", "issues", context)
    tricks = "$(touch made) `touch made` @someone #12 ##[error]forged <img src=x> www.example.org"
    body = f"**Label:** β rye flatbread\n**Definition:** A flatbread of rye.\n**Parent:** {tricks}\n\n::error::forged"
    event.write_text(json.dumps({"issue": {"number": 7, "title": f"NTR: {tricks}", "body": body}}))
    asked = []
    with judge_stand_ins.serving(lambda request, _: asked.append(request["model"]) or judge_stand_ins.answer(0)):
        steps = [runner.step(step, repository.root, sha) for step in runner.steps]
    log = "".join(done.stdout for done in steps)
    assert [done.returncode for done in steps] == [0, 0, 0] and "forged" not in log, log
    assert re.fullmatch(r"::stop-commands::([0-9a-f]{32})\n.*\n::\1::\n", steps[-1].stdout, re.DOTALL)
    assert not repository.git("status", "--porcelain") and runner.context["steps.answer.outputs.learned"] == "true"
    (comment,) = github.comments
    assert "### β rye flatbread" in comment["body"] and "**flatbread** `KITCHEN:0000005`" in comment["body"]
    assert "`FOOD:1` from other foods" in comment["body"] and set(asked) == {"sage"}
    assert not re.search("@someone|#12|<img|www[.]", comment["body"])

    github.read_only = True
    event.write_text(json.dumps({"issue": {"number": 7, "title": "Withdrawn", "body": None}}))
    done = runner.step(runner.steps[-1], repository.root, sha)
    assert done.returncode == 2 and re.search(r"`issues: write`\.\s+::\w+::\n$", done.stdout)


@pytest.mark.parametrize(
    ("event_name", "context", "expected"),
    [
        ("push", {"github.event.before": "first"}, "first"),
        ("push", {"github.event.before": "0" * 40, "github.event.repository.default_branch": "main"}, "tip"),
        ("merge_group", {"github.event.merge_group.base_sha": "tip"}, "tip"),
        ("pull_request", {"inputs.base": "origin/main"}, "tip"),
        ("schedule", {}, ""),
        ("push", {"inputs.base": "no such; branch"}, None),
        ("push", {"inputs.ontology": ""}, None),
    ],
)
def test_the_action_finds_its_base(pull_request, tmp_path, event_name, context, expected):
    context = {name: pull_request.get(value, value) for name, value in context.items()}
    runner = Runner(CHECKOUT / "plugins/github-action", tmp_path / "temp", event_name, context)
    done = runner.step(runner.steps[0], tmp_path / "workspace", pull_request["merge"])
    assert runner.context.get("steps.base.outputs.base") == pull_request.get(expected, expected), done.stdout
    assert (done.returncode, "::error::" in done.stdout) == ((2, True) if expected is None else (0, False))


def test_the_action_and_the_documented_workflows_pass_actionlint(repository):
    """actionlint reads only workflows, so the action's steps are also given to it as one."""
    shutil.copytree(CHECKOUT / "plugins", "rama-obo/plugins")
    action = yaml.safe_load(Path("rama-obo/plugins/github-action/action.yml").read_text())
    assert not any("${{" in step.get("run", "") for step in action["runs"]["steps"])
    inputs = {name: spec | {"type": "string"} for name, spec in action["inputs"].items()}
    job = {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]}
    steps = yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}})
    repository.write(".github/workflows/steps.yml", steps)
    checking, answering = re.findall(
        "```yaml\n(name: .*?)```", (CHECKOUT / "docs/check.md").read_text("utf-8"), re.DOTALL
    )
    for name, workflow in {"checking": checking, "answering": answering}.items():
        repository.write(f".github/workflows/{name}.yml", re.sub(r"OWNER/(\S+)@\S+", r"./\1", workflow))
    done = run(program("actionlint"))
    assert (done.returncode, done.stdout) == (0, "")


def test_the_shell_scripts_pass_shellcheck():
    done = run(program("shellcheck"), *CHECKOUT.glob("plugins/*/*.sh"))
    assert (done.returncode, done.stdout) == (0, "")


def test_the_pre_commit_hook(repository, checkout, tmp_path, monkeypatch):
    pre_commit, hooks = program("pre-commit"), type(repository)(checkout)
    hooks.git("init")
    config = {"repo": str(checkout), "rev": hooks.commit(), "hooks": [{"id": "rama-obo-check", "args": ["--no-model"]}]}
    repository.write(".pre-commit-config.yaml", yaml.safe_dump({"repos": [config]}))
    repository.write(EDIT_FILE, KITCHEN + TWIN)
    before = repository.commit()
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    assert run(pre_commit, "install").returncode == 0
    repository.write(EDIT_FILE, KITCHEN + TWIN + ORPHAN)
    with pytest.raises(AssertionError, match=r"has no parent \[no-parent\]\s+1 error"):
        repository.commit()
    repository.write(EDIT_FILE, KITCHEN + TWIN + ORPHAN + "is_a: KITCHEN:0000005\n")
    assert repository.commit() != before

    repository.write(EDIT_FILE, KITCHEN + TWIN + ORPHAN)
    repository.git("commit", "--all", "--no-verify", "--message", "Unchecked")
    done = run(pre_commit, "run", "--from-ref", before, "--to-ref", "HEAD")
    assert done.returncode == 1 and "[no-parent]\n1 error" in done.stdout


def test_the_default_base_of_the_odk_rules(repository, pull_request, tmp_path):
    def base(folder, **environment):
        return run("bash", CHECKOUT / "plugins/odk/default-base.sh", cwd=folder, env=os.environ | environment).stdout

    job = {"GITHUB_BASE_REF": "main", "GITHUB_EVENT_NAME": "pull_request", "GITHUB_SHA": pull_request["merge"]}
    assert base(tmp_path / "workspace", **job) == pull_request["tip"] + "\n"
    assert base(tmp_path / "workspace") == "origin/HEAD\n"
    repository.git("update-ref", "refs/remotes/origin/master", "main")
    assert base(repository.root) == "origin/master\n"
    repository.git("update-ref", "-d", "refs/remotes/origin/master")
    repository.git("branch", "--move", "main", "trunk")
    assert base(repository.root).endswith("Set RAMA_OBO_BASE to check more.\nHEAD\n")


def test_the_odk_rules(repository, checkout):
    variables = "ONT = kitchen\nSRC = $(ONT)-edit.obo\nTMPDIR = tmp\nREPORTDIR = reports\n"
    rules = f"include {checkout}/plugins/odk/rama-obo.Makefile\nall:\n\t@echo the usual goal\n"
    repository.write("src/ontology/Makefile", variables + rules)
    repository.write(EDIT_FILE, KITCHEN + TWIN)
    repository.commit()
    repository.write(EDIT_FILE, KITCHEN + TWIN + ORPHAN)
    folder = Path("src/ontology")

    def make(*arguments):
        return run(program("make"), "--no-print-directory", *arguments, cwd=folder)

    assert make().stdout == "the usual goal\n"
    done = make("rama-obo-check", "RAMA_OBO_OPTIONS=--no-model")
    assert done.returncode == 2 and "tmp/rama-obo-venv/bin/rama-obo check" in done.stdout, done.stdout
    assert (folder / "reports/rama-obo-check.txt").read_text().endswith("[no-parent]\n1 error.\n")
    done = make("rama-obo-audit", "RAMA_OBO_OPTIONS=--no-model")
    assert done.returncode == 0 and "2 errors" in done.stdout and "install.py" not in done.stdout

    repository.write(EDIT_FILE, KITCHEN)
    repository.write("src/ontology/new terms.tsv", "label\tparent\nrye flatbread\tflatbread\n")
    assert "TERMS=" in make("rama-obo-suggest").stdout
    assert make("rama-obo-suggest", "TERMS=new terms.tsv", "RAMA_OBO=rama-obo").returncode == 0
    (folder / "rama-obo-out/patch.tsv").unlink()
    assert "robot template" in make("rama-obo-patch").stdout
    assert "KITCHEN_0000005" in (folder / "rama-obo-out/patch.tsv").read_text()
