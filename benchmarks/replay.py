"""Are the patched terms those that curators wrote? Replays real steps of ../shared/growth/train through ROBOT.

The terms that a version added are typed into a plain table, with labels for parents and relations, and with no
namespace, language tag or property. The patch goes into the version before by the printed command.

    python -m benchmarks.replay [--differences]
"""

import csv
import gzip
import re
import subprocess
import sys
import tempfile
import warnings
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import rama_obo
from benchmarks.common import BENCH, print_table
from rama_obo.identifiers import iri_to_id
from rama_obo.values.ranking import RankedParent, Ranking
from rama_obo.writers.robot_command import patched_path, robot_command

TRAIN = BENCH.parent / "growth" / "train"
STEPS = ["eco", "fbcv", "ico", "pato", "spd", "vo"]  # the last step of each; none has imports for ROBOT to fetch
# The plain column for each property, by the end of its IRI.
COLUMNS = {
    "label": "label",
    "IAO_0000115": "definition",
    **{f"has{scope}Synonym": f"{scope.lower()} synonym" for scope in ("Exact", "Broad", "Narrow", "Related")},
    "hasDbXref": "xref",
    "comment": "comment",
    "IAO_0000116": "editor note",
    "IAO_0000112": "example",
    **dict.fromkeys(["created_by", "creator", "contributor", "IAO_0000117"], "contributor"),
    **dict.fromkeys(["creation_date", "date", "created"], "date"),
    "IAO_0000233": "tracker item",
}
ONE_VALUE = ("id", "label", "definition", "comment", "editor note", "example", "date", "logical definition")
OPERATORS = {"IntersectionOf": "and", "UnionOf": "or", "SomeValuesFrom": "some", "AllValuesFrom": "only"}
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"[^\s()]*|<[^>]*>|\w+\(|\)|[^\s()]+')


class Replay(NamedTuple):
    added: int
    theirs: dict  # the axioms of each term in the patch
    ours: dict
    new_violations: set  # of `robot report`, that the curators' terms do not have
    coherent: tuple  # for `robot reason`: (ours, theirs)

    def same(self, view=set):
        return sum(view(self.ours[term]) == view(axioms) for term, axioms in self.theirs.items())


class GivenParents:
    """Stands in for the engine, which is not on trial here."""

    rough = False

    def rank(self, terms, **_):
        return [
            Ranking(tuple(RankedParent(p, 1.0) for p in term.parents), (), (), confident_from=0.5) for term in terms
        ]


def replay(name, folder):
    old, new = (unpacked(path, folder) for path in sorted((TRAIN / name).iterdir())[-2:])
    before, after = rama_obo.load_ontology(old), rama_obo.load_ontology(new)
    assert not before.source.imports and not after.source.imports
    added = [term.id for term in after.live if term.id not in before and not after.is_imported(term.id)]
    theirs, their_violations, theirs_cohere = examined(new)
    names = names_in(before, {term_id: after.label(term_id) for term_id in added})
    suggester = rama_obo.Suggester(before)
    suggester.ranker = GivenParents()
    result = suggester.suggest([row(term_id, theirs[term_id], names) for term_id in added], ignore_holds=True)
    result.write_patches(folder)
    subprocess.run(robot_command(result.patch, folder), shell=True, check=True, capture_output=True)
    ours, our_violations, ours_cohere = examined(patched_path(old, folder))
    patched = {addition.id for addition in result.patch.additions}
    violations = {each for each in our_violations - their_violations if before.to_id(each[-1]) in patched}
    return Replay(len(added), {i: theirs[i] for i in patched}, ours, violations, (ours_cohere, theirs_cohere))


def unpacked(path, folder):
    (folder / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
    return folder / path.stem


def examined(path):
    """What ROBOT finds: the axioms of each class as trees, the report's violations, and whether ELK is content."""
    empty, listed, report = (path.with_name(f"{path.name}.{end}") for end in ("empty.ofn", "txt", "tsv"))
    empty.write_text("Ontology()")
    steps = ["merge", "-i", path, "diff", "--right", empty, "-o", listed, "report", "--fail-on", "none", "-o", report]
    coherent = subprocess.run(["robot", *steps, "reason", "--reasoner", "ELK"], capture_output=True).returncode == 0
    axioms = defaultdict(set)
    for line in listed.read_text("utf-8").replace("^^xsd:string", "").split("\n"):
        if line.startswith(("- AnnotationAssertion(", "- SubClassOf(", "- EquivalentClasses(")):
            axiom = tree(iter(TOKEN.findall(line[2:])))[0]
            if isinstance(subject := axiom[-2], str) and axiom[-1] != "owl:Thing":
                axioms[iri_to_id(subject[1:-1])].add(axiom)
    with report.open(encoding="utf-8", newline="") as file:
        return axioms, {tuple(cells[:3]) for cells in csv.reader(file, delimiter="\t")}, coherent


def tree(tokens):
    parts = []
    for token in tokens:
        if token == ")":
            break
        parts.append((token[:-1], *tree(tokens)) if re.fullmatch(r"\w+\(", token) else token)
    return parts


def names_in(ontology, added):
    """A label for each ID, unless another has it too."""
    labels = {term.id: term.label for term in ontology.live} | dict(ontology.relations) | added
    uses = Counter(map(str.casefold, labels.values()))
    return {term_id: label for term_id, label in labels.items() if label and uses[label.casefold()] == 1}


def row(term_id, axioms, names):
    cells = defaultdict(list, id=[term_id])
    for kind, *parts in sorted(axioms, key=repr):
        value = parts[-1]
        if kind == "AnnotationAssertion" and (column := COLUMNS.get(end_of(parts[-3]))):
            cells[column].append(text(value))
            if column == "definition":
                cells["definition source"] += [text(note[-1]) for note in parts[:-3] if is_source(note)]
        elif kind == "EquivalentClasses":
            cells["logical definition"].append(typed(value, names))
        elif kind == "SubClassOf" and isinstance(value, str):
            cells["parent"].append(name_of(value, names))
        elif kind == "SubClassOf" and value[0] == "ObjectSomeValuesFrom" and isinstance(value[2], str):
            cells[name_of(value[1], names)].append(name_of(value[2], names))
        elif kind == "SubClassOf":
            cells["relationship"].append(typed(value, names))
    if not cells.keys() & {"parent", "logical definition"}:
        cells["parent"].append("owl:Thing")
    return {column: values[0] if column in ONE_VALUE else values for column, values in cells.items()}


def typed(expression, names):
    if isinstance(expression, str):
        return f"'{name_of(expression, names)}'"
    kind, *operands = expression
    joint = f" {OPERATORS.get(kind.removeprefix('Object'), kind)} "
    return f"({joint.join(typed(operand, names) for operand in operands)})"


def name_of(iri, names):
    term_id = iri_to_id(iri.strip("<>"))
    return names.get(term_id, term_id)


def text(value):
    bare = value[1:-1] if value[0] == "<" else value[1 : value.rindex('"')]
    return re.sub(r"\\(.)", lambda escape: "\n" if escape[1] == "n" else escape[1], bare)


def end_of(iri):
    return re.split("[/#:]", iri.strip("<>"))[-1]


def is_source(note):
    return end_of(note[-2]) == "hasDbXref"


def sayable(axioms):
    """Without properties that have no plain column, and annotations on axioms other than a definition's sources."""
    kept = set()
    for kind, *parts in axioms:
        if kind != "AnnotationAssertion":
            kept.add((kind, *parts[-2:]))
        elif (end := end_of(parts[-3])) in (*COLUMNS, "hasOBONamespace"):
            kept.add((kind, *(note for note in parts[:-3] if end == "IAO_0000115" and is_source(note)), *parts[-3:]))
    return kept


def differences(done):
    """How often each kind of sayable axiom is missing (-) or extra (+), with an example."""
    found = defaultdict(list)
    for term, axioms in sorted(done.theirs.items()):
        for axiom in sayable(axioms) ^ (ours := sayable(done.ours[term])):
            kind = end_of(axiom[-3]) if axiom[0] == "AnnotationAssertion" else axiom[0]
            found[f"{kind} {'+' if axiom in ours else '-'}"].append(axiom)
    return [f"{kind} {len(axioms)}: {axioms[0]}" for kind, axioms in sorted(found.items())]


def main():
    warnings.simplefilter("ignore", rama_obo.RamaWarning)
    rows = []
    for name in STEPS:
        with tempfile.TemporaryDirectory() as folder:
            done = replay(name, Path(folder))
        pairs = [(sayable(done.ours[term]), sayable(axioms)) for term, axioms in done.theirs.items()]
        share = sum(len(ours & theirs) for ours, theirs in pairs) / sum(len(theirs) for _, theirs in pairs)
        reason = ", ".join("passes" if coherent else "fails" for coherent in done.coherent)
        counts = [done.added, len(done.theirs), done.same(), done.same(sayable)]
        rows.append([name.upper(), *counts, f"{share:.1%}", len(done.new_violations), reason])
        if "--differences" in sys.argv:
            print(name, *differences(done), *sorted(done.new_violations), sep="\n  ")
    header = ["Ontology", "New terms", "Patched", "Identical", "Identical in what columns can say", "Of those axioms"]
    print_table([*header, "New report violations", "Reasoner: ours, theirs"], rows)


if __name__ == "__main__":
    main()
