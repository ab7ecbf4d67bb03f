import csv
import re
import subprocess
from pathlib import Path

import pytest

import rama_obo
from rama_obo.values.ranking import Position, RankedChild, RankedParent, Ranking

EXAMPLES = Path(__file__).parents[2] / "examples"
DECLARATION = re.compile(r"Declaration\((AnnotationProperty|Datatype)\(")


class ScriptedRanker:
    """Answers from {label: {parent's label or ID: confidence}}, so that placement is tested on known scores."""

    rough = False

    def __init__(self, ontology, scores, children, meanings=None):
        self.ids = {term.label: term.id for term in ontology.live}
        self.scores = scores
        self.children = children
        self.meanings = meanings or {}
        self.calls = []

    def rank(self, terms, *, independent=False, top=10, positions=0):
        self.calls.append(terms)
        assert len({term.id for term in terms}) == len(terms)
        rows = {term.label: term.id for term in terms}
        return [self._rank(term, rows, top, positions) for term in terms]

    def _rank(self, term, rows, top, positions):
        def find(name):
            return rows.get(name[4:]) if name.startswith("row ") else self.ids.get(name) or rows.get(name, name)

        scores = {find(name): score for name, score in self.scores.get(term.label, {}).items()}
        best = sorted(scores, key=lambda parent: -scores[parent])[:top]
        parents = [RankedParent(parent, scores.get(parent, 0.0)) for parent in dict.fromkeys([*best, *term.parents])]
        children = [
            RankedChild(find(child), best[0], score) for child, score in self.children.get(term.label, {}).items()
        ]
        leaves = [Position(parent.id, "", parent.confidence) for parent in parents[:positions]]
        meant = self.ids.get(self.meanings.get(term.label), "")
        return Ranking(tuple(parents), tuple(children), tuple(leaves), confident_from=0.8, same_meaning=meant)


@pytest.fixture(scope="session")
def kitchen():
    return rama_obo.load_ontology(EXAMPLES / "kitchen.obo")


@pytest.fixture(scope="session")
def ids(kitchen):
    return {term.label: term.id for term in kitchen.values()}


@pytest.fixture(scope="session")
def scripted(kitchen):
    def make(scores=None, children=None, ontology=kitchen, meanings=None):
        suggester = rama_obo.Suggester(ontology)
        suggester.ranker = ScriptedRanker(suggester.ontology, scores or {}, children or {}, meanings)
        return suggester

    return make


@pytest.fixture(scope="session")
def read_sheet():
    def read(path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file, delimiter="\t"))

    return read


@pytest.fixture(scope="session")
def edit(read_sheet):
    """Change cells of the review file's row for a label and a rank."""

    def change(path, term, at=1, **cells):
        rows = read_sheet(path)
        next(row for row in rows if (row["label"], row["rank"]) == (term, str(at))).update(cells)
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter="\t")
            writer.writeheader()
            writer.writerows(rows)

    return change


@pytest.fixture(scope="session")
def run_printed(robot):
    """Run the ROBOT command at the end of what rama-obo printed, in a shell with the plainest of locales."""

    def run(output, cwd=None):
        script = f"export LC_ALL=C ROBOT_JAVA_ARGS=\n{output.partition('To apply it:')[2]}"
        assert "robot template" in script
        done = subprocess.run(["sh", "-c", script], cwd=cwd, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    return run


@pytest.fixture(scope="session")
def diff(robot):
    """The axioms that `robot diff` finds added and removed, less declarations of properties and datatypes."""

    def compare(left, right):
        report = right.with_name(f"{right.name}.diff")
        robot("diff", "--left", left, "--right", right, "--output", report)
        text = report.read_text(encoding="utf-8").replace("http://purl.obolibrary.org/obo/", "")
        lines = [line.replace("^^xsd:string", "") for line in text.split("\n") if not DECLARATION.search(line)]
        return tuple({line[2:] for line in lines if line.startswith(sign)} for sign in ("+ ", "- "))

    return compare
