"""The tables of docs/accuracy.md for ontologies that the shipped weights never saw.

    python -m benchmarks.growth [--reference chebi.obo] [--cache DIR] [--preset best]

Each set of ../shared/growth/test has a cache of its own, and is scored by the benchmark's scorer.
"""

import argparse
import copy
import os
import random
import runpy
import tempfile
import warnings
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import torch

import rama_obo
from benchmarks.common import GROWTH, print_table
from rama_obo.placement.plausibility import PLAUSIBLE, as_ranked, is_far

SCORER = runpy.run_path(str(GROWTH / "score.py"))
FIGURES = ["top1", "top5", "top15", "confident_share", "confident_direct", "confident_true", "worst_direct"]
WITH_REFERENCE = "With the reference"


def without_rama(suggester):
    """The same networks, with what RAMA adds to them set to zero."""
    silent = copy.copy(suggester)
    silent.ranker = ranker = copy.copy(suggester.ranker)
    ranker.shipped = ranker.shipped._replace(reranker=copy.deepcopy(ranker.shipped.reranker))
    for member in ranker.shipped.reranker.members:
        torch.nn.init.zeros_(member.rama.join.weight)
    return silent


def taught(ranker, terms, gold, chance):
    """With a third of the rows given their parents: how many of the others are right, before and after."""
    given = {term.id for term in chance.sample(terms, len(terms) // 3)}
    told = [replace(term, parents=tuple(gold.get(term.id, ()))) if term.id in given else term for term in terms]
    counts = Counter(others=len(gold.keys() - given))
    for name, rows in (("before", terms), ("after", told)):
        for term, ranking in zip(rows, ranker.rank(rows, top=1), strict=True):
            counts[name] += term.id not in given and ranking.parents[0].id in gold.get(term.id, ())
    return counts


def held(suggester, terms, gold, chance):
    """How many real parents, and random ones, are too far from the plausible ones to be patched unasked."""
    rankings = dict(zip((term.id for term in terms), suggester.ranker.rank(terms, top=PLAUSIBLE), strict=True))
    graph, live, counts = as_ranked(suggester.ontology, rankings), suggester.ontology.live, Counter()
    for term_id, parents in gold.items():
        counts["real"] += is_far(chance.choice(parents), rankings[term_id], graph)
        counts["random"] += is_far(chance.choice(live).id, rankings[term_id], graph)
    return counts + Counter(terms=len(gold))


def measure(folder, arguments, outputs):
    suggester = rama_obo.Suggester(folder / "ontology.gz", preset=arguments.preset)
    terms, labels = (rama_obo.load_terms(folder / f"test_{kind}.tsv") for kind in ("terms", "labels"))
    runs = {"With definitions": (suggester, terms), "Labels only": (suggester, labels)}
    runs |= {f"{name}, RAMA silenced": (without_rama(suggester), rows) for name, (_, rows) in runs.items()}
    if arguments.reference:
        informed = rama_obo.Suggester(suggester.ontology, preset=arguments.preset, reference=arguments.reference)
        runs[WITH_REFERENCE] = informed, terms
    for name, (own, rows) in runs.items():
        own.suggest(rows, top=15).write(outputs / name / folder.name)
    gold, chance = dict(SCORER["column"](folder / "test_gold.tsv", "parent_id")), random.Random(folder.name)
    return taught(suggester.ranker, list(terms), gold, chance) + held(suggester, terms, gold, chance)


def report(outputs, counts):
    runs, each = {}, defaultdict(list)
    for path in sorted(outputs.iterdir()):
        runs[path.name] = SCORER["score"](GROWTH / "test", path, show=each[path.name].append)
    print_table(["", *FIGURES], [[name, *map(figures.get, FIGURES)] for name, figures in runs.items()])
    header, *rows = (line.split("\t") for line in each.pop("With definitions"))
    for name in filter(each.__contains__, ("Labels only", WITH_REFERENCE)):
        for row, line in zip([header, *rows], each[name], strict=True):
            row.append(name if row is header else line.split("\t")[2])
    print_table(header, rows)
    before, after = (sum(own[key] / own["others"] for own in counts) / len(counts) for key in ("before", "after"))
    print(f"With a third of the parents given, top1 of the other rows goes from {before:.1%} to {after:.1%}.")
    total = sum(counts, Counter())
    print(
        f"Held: {total['real'] / total['terms']:.1%} of real parents, {total['random'] / total['terms']:.1%} of random."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--reference", type=rama_obo.load_ontology, help="also run every set with this one")
    parser.add_argument("--cache", type=Path, help="keep each set's model in DIR/SET")
    parser.add_argument("--preset", default="default")
    warnings.simplefilter("ignore", rama_obo.RamaWarning)
    arguments, counts = parser.parse_args(), defaultdict(Counter)
    with tempfile.TemporaryDirectory() as scratch:
        for folder in sorted((GROWTH / "test").iterdir()):
            os.environ["RAMA_OBO_CACHE"] = str((arguments.cache or Path(scratch)) / folder.name)
            counts[folder.name.partition("-")[0]] += measure(folder, arguments, Path(scratch, "out"))
        report(Path(scratch, "out"), list(counts.values()))


if __name__ == "__main__":
    main()
