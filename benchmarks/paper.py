"""The RAMA paper's experiments, for docs/training.md.

    python -m benchmarks.paper table      Unification and Selection on and off, and QEN (its Table 2)
    python -m benchmarks.paper selection  each of the twelve interactions alone, against none (its Figure 5)

Finished runs are kept in --work, and an interrupted one resumes, so the command can be run again until it is through.
"""

import argparse
import json
import statistics
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from benchmarks.common import BENCH, RAMA_OBO, print_table, protocol, run, score
from rama_obo.engine.settings import INTERACTIONS, PRESETS

QEN = {"QEN (no interactions)": ["--interactions", "none"]}
STUDIES = {
    "table": {
        **QEN,
        "RAMA, neither": ["--interactions", "all", "--no-unification"],
        "RAMA, Unification": ["--interactions", "all"],
        "RAMA, Selection": ["--no-unification"],
        "RAMA, both": [],
    },
    "selection": QEN | {name: ["--interactions", name] for name in INTERACTIONS},
}


def trial(name, options, seed, arguments):
    options = [*options, "--encoder", arguments.encoder, "--epochs", str(arguments.epochs), "--seed", str(seed)]
    folder = arguments.work / name / "_".join(options).replace("/", "-").replace("--", "")
    if not (done := folder / "figures.json").exists():
        ontology, cache = BENCH / name / "ontology.obo", arguments.work / name / "cache"
        training = run([*RAMA_OBO, "train", ontology, "-o", folder / "model", "--preset", "paper", *options], cache)
        terms = BENCH / name / f"{arguments.part}_terms.tsv"
        ranking = run(
            [*RAMA_OBO, "suggest", ontology, terms, "--model", folder / "model", "-o", folder, *protocol(name)], cache
        )
        times = {"training": training.seconds, "ranking": ranking.seconds}
        done.write_text(json.dumps(score(name, folder, arguments.part) | times))
    return json.loads(done.read_text())


def mean(trials, key):
    values = [figures[key] for figures in trials]
    return f"{statistics.mean(values):.1f}" + (f" ± {statistics.stdev(values):.1f}" if len(values) > 1 else "")


def accuracy(trials):
    return f"{mean(trials, 'hit1')} / {mean(trials, 'scaled_mrr')}"


def compare_variants(arguments):
    variants = STUDIES[arguments.study]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        started = {
            (title, name, seed): pool.submit(trial, name, variants[title], seed, arguments)
            for seed, name, title in product(range(arguments.seeds), arguments.sets, variants)
        }

    def cell(title, name):
        return accuracy([started[title, name, seed].result() for seed in range(arguments.seeds)])

    rows = [[title, *(cell(title, name) for name in arguments.sets)] for title in variants]
    print_table(["hit1 / scaled_mrr", *arguments.sets], rows)


def time_full_model(arguments):
    """One run at a time, so that the times are its own."""
    trials = {name: [trial(name, [], 0, arguments)] for name in arguments.large}
    rows = [[name, accuracy(own), mean(own, "training"), mean(own, "ranking")] for name, own in trials.items()]
    print_table(["Full model", "hit1 / scaled_mrr", "Training, s", "Ranking every position, s"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--sets", nargs="*", default=["semeval-env", "semeval-sci"], help="for every variant")
    parser.add_argument(
        "--large", nargs="*", default=["semeval-food", "envo", "aro", "doid"], help="for the table's full model, once"
    )
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--epochs", type=int, default=PRESETS["paper"].epochs)
    parser.add_argument("--encoder", default=PRESETS["paper"].encoder)
    parser.add_argument("--part", choices=["test", "val"], default="test")
    parser.add_argument(
        "--jobs", type=int, default=1, help="variants at once; one alone leaves a large GPU mostly idle"
    )
    parser.add_argument("--work", type=Path, default=Path("build/paper"))
    arguments = parser.parse_args()
    arguments.work /= arguments.part
    if arguments.sets:
        compare_variants(arguments)
    if arguments.large and arguments.study == "table":
        time_full_model(arguments)


if __name__ == "__main__":
    main()
