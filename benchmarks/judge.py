"""How much a judge adds to the ranker, on a seeded sample of each ontology in a folder of growth sets.

    python -m benchmarks.judge live SETS MODEL      ask OPENAI_BASE_URL
    python -m benchmarks.judge offline SETS FOLDER  write the prompts into FOLDER, or score the answers beside them
    python -m benchmarks.judge simulated SETS       try stand-ins, good and bad
    python -m benchmarks.judge sets SETS            make a few small sets from growth/train

Each batch is ranked whole, and only its sample is judged.
"""

import argparse
import csv
import json
import os
import random
import shutil
import sys
import tempfile
import warnings
from collections import Counter, defaultdict
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from unittest import mock

import rama_obo
from benchmarks import judge_stand_ins as stand_ins
from benchmarks.common import GROWTH, print_table
from rama_obo import judge
from rama_obo.judge import trial
from rama_obo.judge.questions import GREETING, INSTRUCTIONS, Questions, lot
from rama_obo.ontology import reachable

SMALL_STEPS = ["eo-2017-08-31", "fbcv-2026-01-13", "nbo-2014-07-04", "obcs-2018-10-01", "pato-2025-05-14"]
SMALL_STEPS += ["so-2025-09-10", "spd-2023-09-04", "symp-2026-07-30"]
HOW_TO_ANSWER = """\
Below are instructions, and then questions. Answer each question by itself, from its text and your own knowledge: open
no other file, and look nothing up. Write the answers into {name}, one JSON object a line, each with the question's
code as "id": {{"id": "0a1b2c3d", "reason": "...", "parent": 3, "confidence": 0.9, "same_as": 0}}"""
COLUMNS = ["Terms", "top1", "Called confident", "Right when confident"]


class GrowthSet:
    def __init__(self, folder, labels_only):
        self.folder, self.name = folder, folder.name.partition("-")[0]
        self.terms = folder / ("test_labels.tsv" if labels_only else "test_terms.tsv")
        self.gold = defaultdict(set)
        for row in _read_table(folder / "test_gold.tsv"):
            self.gold[row["id"]].add(row["parent_id"])
        self.sample = set()

    @cached_property
    def suggester(self):
        """It has a cache of its own, as a model of one version must not serve another, and it ranks nothing twice."""
        cache = Path(os.environ.get("RAMA_OBO_CACHE") or Path(tempfile.gettempdir(), "rama-obo-judge"))
        with mock.patch.dict(os.environ, RAMA_OBO_CACHE=str(cache / self.folder.name)):
            suggester = rama_obo.Suggester(self.folder / "ontology.gz").fit()
        rank, ranked = suggester.ranker.rank, {}

        def rank_once(terms, **options):
            if (key := repr((terms, options))) not in ranked:
                ranked[key] = rank(terms, **options)
            return ranked[key]

        suggester.ranker.rank = rank_once
        return suggester

    def count(self, model=None):
        """The sample's counts, by the rules of growth/score.py."""
        suggester = self.suggester.without_judge()
        if model:
            suggester.judge = _SampleJudge(model, suggester.ontology)
            suggester.judge.sample = self.sample
        counts = Counter(terms=len(self.sample))
        for entry in suggester.suggest(self.terms):
            if entry.id in self.sample and entry.candidates:
                hit, confident = entry.candidates[0].parent_id in self.gold[entry.id], entry.status == "confident"
                counts.update(top1=int(hit), confident=int(confident), direct=int(hit and confident))
        return counts


class _SampleJudge(judge.Judge):
    def review(self, ranker, terms, rankings, wanted, **options):
        return super().review(ranker, terms, rankings, self.sample.intersection(wanted), **options)


def load_sets(options):
    """The sets of each ontology, among which its sample is drawn."""
    by_name = defaultdict(list)
    for folder in sorted(path for path in options.sets.iterdir() if path.is_dir()):
        each = GrowthSet(folder, options.labels_only)
        by_name[each.name].append(each)
    for name, sets in by_name.items():
        scored = [(each, term_id) for each in sets for term_id in sorted(each.gold)]
        for each, term_id in random.Random(f"{options.seed}{name}").sample(scored, min(options.sample, len(scored))):
            each.sample.add(term_id)
    return {name: [each for each in sets if each.sample] for name, sets in by_name.items()}


def count(sets, model=None):
    return sum((each.count(model) for each in sets), Counter())


def figures(counts):
    """top1 is the mean over ontologies, and the `confident` figures pool their terms."""
    total = sum(counts, Counter())
    top1 = sum(each["top1"] / each["terms"] for each in counts) / len(counts)
    direct = total["direct"] / total["confident"] if total["confident"] else None
    shares = (top1, total["confident"] / total["terms"], direct)
    return [total["terms"], *(share if share is None else round(100 * share, 1) for share in shares)]


def compare(alone, judged):
    rows = [[name, *figures([alone[name]]), *figures([judged[name]])[1:]] for name in alone]
    rows.append(["All", *figures(alone.values()), *figures(judged.values())[1:]])
    print_table(["Ontology", *COLUMNS, *(f"{column}, judged" for column in COLUMNS[1:])], rows)


def live(options):
    alone, judged, sets = {}, {}, load_sets(options)
    for name in list(sets):
        own = sets.pop(name)  # one ontology's models in memory at a time
        alone[name], judged[name] = count(own), count(own, options.model)
    compare(alone, judged)


def offline(options):
    alone, judged, sets, waiting = {}, {}, load_sets(options), 0
    options.folder.mkdir(parents=True, exist_ok=True)
    for name in list(sets):
        own, answers = sets.pop(name), options.folder / f"{name}.answers.jsonl"
        known = _read_answers(answers)
        with mock.patch.object(trial, "TO_PASS", 0), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # it passes untried, so that hidden and new terms come in one round
            _, unanswered = _replay(own, known)
        _write_prompts(options.folder / f"{name}.prompts.txt", unanswered, answers.name)
        waiting += len(unanswered)
        if not unanswered:
            alone[name], (judged[name], _) = count(own), _replay(own, known)
    if waiting:
        sys.exit(f"{waiting} questions wait in {options.folder}/*.prompts.txt; have them answered, and run this again")
    compare(alone, judged)


def _replay(sets, known):
    """The counts under the answers that are known, and the questions that have none."""
    unanswered = {}

    def respond(request, _):
        if (text := stand_ins.question_in(request)) == GREETING.text:
            return stand_ins.answer(1)
        if (code := lot(INSTRUCTIONS, text).hex()[:8]) not in known:
            unanswered[code] = text
        return known.get(code, "")

    return _count_served(sets, respond), unanswered


def _count_served(sets, respond):
    for each in sets:
        each.suggester  # noqa: B018 - its model is cached for good, and the answers are not
    with (
        tempfile.TemporaryDirectory() as cache,
        mock.patch.dict(os.environ, RAMA_OBO_CACHE=cache),
        stand_ins.serving(respond),
    ):
        return count(sets, "stand-in")


def _read_answers(path):
    lines = path.read_text(encoding="utf-8-sig").splitlines() if path.exists() else []
    return {str(json.loads(line)["id"]): line for line in lines if line.strip()}


def _write_prompts(path, questions, answers_name):
    """In the order of their codes, which mixes hidden terms with new ones."""
    path.unlink(missing_ok=True)
    if questions:
        parts = [HOW_TO_ANSWER.format(name=answers_name), INSTRUCTIONS]
        parts += [f"=== {code}\n{text}" for code, text in sorted(questions.items())]
        path.write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def simulated(options):
    warnings.simplefilter("ignore")
    counts, worst = defaultdict(list), defaultdict(lambda: 100.0)
    for sets in load_sets(options).values():
        counts["No judge"].append(alone := count(sets))
        for model in stand_ins.MODELS:
            for draw in range(options.draws):
                counts[model].append(judged := sum((_simulate(each, model, draw) for each in sets), Counter()))
                worst[model] = min(worst[model], round(100 * (judged["top1"] - alone["top1"]) / alone["terms"], 1))
    rows = [[model, *figures(each)[1:], worst.get(model)] for model, each in counts.items()]
    print_table(["Judge", *COLUMNS[1:], "Worst change of top1"], rows)


def _simulate(growth_set, model, draw):
    ontology, about, replies = growth_set.suggester.ontology, Questions.about, {GREETING.text: stand_ins.answer(1)}

    def overhear(questions, term):
        question, parents = about(questions, term), ontology.parents(term.id) or growth_set.gold.get(term.id, ())
        replies[question.text] = stand_ins.simulate(model, question, parents, term.id in ontology, draw)
        return question

    with mock.patch.object(Questions, "about", overhear):
        return _count_served([growth_set], lambda request, _: replies[stand_ins.question_in(request)])


def make_sets(options):
    versions = [row for row in _read_table(GROWTH / "manifest.tsv") if row["use"] == "train"]
    for old, new in pairwise(versions):
        if (name := f"{new['name']}-{new['date']}") in SMALL_STEPS:
            _make_set(options.sets / name, GROWTH / old["file"], GROWTH / new["file"], new["id_prefix"])


def _make_set(folder, old_file, new_file, prefix):
    """New terms get shuffled IDs. For a parent in neither the old file nor the batch, its own parents stand in."""
    old, new = map(rama_obo.load_ontology, (old_file, new_file))
    added = [term for term in new.live if term.id not in old and term.label and term.id.startswith(f"{prefix}:")]
    added.sort(key=lambda term: lot(term.id))
    ids = {term.id: f"{prefix}:{9_910_000 + number}" for number, term in enumerate(added)}

    def is_known(term_id):
        return term_id in ids or old.can_be_parent(term_id)

    def parents(term):
        above = reachable(term.parents, lambda each: () if is_known(each) else new.parents(each))
        return sorted(filter(is_known, above.union(term.parents)))

    tables = {
        "terms": [("id", "label", "definition"), *((ids[t.id], t.label, t.definition) for t in added)],
        "labels": [("id", "label"), *((ids[t.id], t.label) for t in added)],
        "gold": [("id", "parent_id"), *((ids[t.id], ids.get(p, p)) for t in added for p in parents(t))],
    }
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(old_file, folder / "ontology.gz")
    for name, rows in tables.items():
        with (folder / f"test_{name}.tsv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="\t").writerows(rows)


def _read_table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def main(arguments=None):
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("sets", type=Path)
    shared.add_argument("--sample", type=int, default=25, help="terms of each ontology")
    shared.add_argument("--seed", type=int, default=0)
    shared.add_argument("--labels-only", action="store_true")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands, runs = parser.add_subparsers(required=True), {}
    for name, run in {"live": live, "offline": offline, "simulated": simulated, "sets": make_sets}.items():
        runs[name] = commands.add_parser(name, parents=[shared])
        runs[name].set_defaults(run=run)
    runs["live"].add_argument("model")
    runs["offline"].add_argument("folder", type=Path)
    runs["simulated"].add_argument("--draws", type=int, default=3, help="of each stand-in's luck")
    options = parser.parse_args(arguments)
    options.run(options)


if __name__ == "__main__":
    main()
