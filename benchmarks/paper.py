"""The RAMA paper's experiments, for docs/training.md.

    python -m benchmarks.paper table      Unification and Selection on and off, and QEN (its Table 2)
    python -m benchmarks.paper selection  each of the twelve interactions alone, against none (its Figure 5)

Finished runs are kept in --work, and an interrupted one resumes, so the command can be run again until it is through.
"""

import argparse
import json
import statistics
from pathlib import Path

from benchmarks.common import BENCH, RAMA_OBO, print_table, protocol, run, score
from rama_obo.engine.settings import INTERACTIONS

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
        suggest = ["suggest", ontology, BENCH / name / "test_terms.tsv", "--model", folder / "model", "-o", folder]
        run([*RAMA_OBO, *suggest, *protocol(name)], cache)
        done.write_text(json.dumps(score(name, folder) | {"seconds": training.seconds}))
    return json.loads(done.read_text())


def summary(trials):
    def mean(key):
        values = [figures[key] for figures in trials]
        return f"{statistics.mean(values):.1f}" + (f" ± {statistics.stdev(values):.1f}" if len(values) > 1 else "")

    return f"{mean('hit1')} / {mean('scaled_mrr')} ({statistics.mean(t['seconds'] for t in trials):.0f} s)"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--sets", nargs="+", default=["semeval-env", "semeval-sci"], help="for every variant")
    parser.add_argument("--large", nargs="*", default=["semeval-food", "envo"], help="for the table's full model, once")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--epochs", type=int, default=100)
    parser.add_argument("--encoder", default="distilbert/distilbert-base-uncased")
    parser.add_argument("--work", type=Path, default=Path("build/paper"))
    arguments = parser.parse_args()
    large = arguments.large if arguments.study == "table" else []
    rows = []
    for title, options in STUDIES[arguments.study].items():
        cells = [
            summary([trial(name, options, seed, arguments) for seed in range(arguments.seeds)])
            for name in arguments.sets
        ]
        rows.append([title, *cells, *(None if options else summary([trial(name, [], 0, arguments)]) for name in large)])
    print_table(["hit1 / scaled_mrr (training time)", *arguments.sets, *large], rows)


if __name__ == "__main__":
    main()
