"""How many of the existing terms that curators moved under a new one are offered as its children (docs/accuracy.md).

    python -m benchmarks.children [--smallest N] [--cache DIR]

It takes the last step of each ontology in ../shared/growth/train, which the shipped weights have learned from.
"""

import argparse
import csv
import os
import sys
import tempfile
import warnings
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import rama_obo
from benchmarks.common import GROWTH
from rama_obo.evaluation.splits import added_later


def last_steps():
    with (GROWTH / "manifest.tsv").open(encoding="utf-8", newline="") as file:
        versions = [row for row in csv.DictReader(file, delimiter="\t") if row["use"] == "train"]
    return {new["name"]: (old["file"], new["file"]) for old, new in pairwise(versions) if old["name"] == new["name"]}


def count(old, new):
    """Each new term has its right parents, as once the curator has chosen them. The children under those count."""
    cases = [case for case in added_later(old, new).cases if old.is_own(case.term.id)]
    terms = [replace(case.term, parents=tuple(case.parents)) for case in cases]
    moves = [{child for child in case.children if child and not old.is_imported(child)} for case in cases]
    counts = Counter()
    if not any(moves):
        return counts
    for case, moved, ranking in zip(cases, moves, rama_obo.Suggester(old).ranker.rank(terms), strict=True):
        offered = list(dict.fromkeys(child.id for child in ranking.children if child.parent_id in case.parents))[:10]
        counts.update(moves=len(moved), room=min(10, len(moved)), offered=len(moved.intersection(offered)))
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--smallest", type=int, help="only so many ontologies, as each is trained on")
    parser.add_argument("--cache", type=Path, help="keep each ontology's model in DIR/NAME")
    warnings.simplefilter("ignore", rama_obo.RamaWarning)
    arguments, counts = parser.parse_args(), []
    steps = sorted(last_steps().items(), key=lambda step: (GROWTH / step[1][0]).stat().st_size)
    with tempfile.TemporaryDirectory() as scratch:
        for name, files in steps[: arguments.smallest]:
            os.environ["RAMA_OBO_CACHE"] = str(Path(arguments.cache or scratch, name))
            counts.append(count(*(rama_obo.load_ontology(GROWTH / file) for file in files)))
            print(name, dict(counts[-1]), file=sys.stderr)
    total, shares = sum(counts, Counter()), [own["offered"] / own["moves"] for own in counts if own["moves"]]
    print(
        f"Of {total['moves']:,} moves, {total['offered']:,} are among the first ten; {total['room']:,} would fit there."
    )
    print(f"The mean share over {len(shares)} ontologies is {sum(shares) / len(shares):.1%}.")


if __name__ == "__main__":
    main()
