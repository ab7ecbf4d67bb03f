"""How many of the existing terms that curators moved under a new one are offered as its children (docs/accuracy.md).

    python -m benchmarks.children

It takes the last step of each ontology in ../shared/growth/train, which the shipped weights have learned from.
"""

import csv
import os
import tempfile
import warnings
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import rama_obo
from benchmarks.common import GROWTH
from rama_obo.evaluation.splits import added_later


def last_steps():
    with (GROWTH / "manifest.tsv").open(encoding="utf-8", newline="") as file:
        versions = [row for row in csv.DictReader(file, delimiter="\t") if row["use"] == "train"]
    return {new["name"]: (old["file"], new["file"]) for old, new in pairwise(versions) if old["name"] == new["name"]}


def count(old, new):
    """Each new term comes with its right parents, as it would once the curator has chosen them."""
    cases = [case for case in added_later(old, new).cases if old.is_own(case.term.id)]
    terms = [replace(case.term, parents=tuple(case.parents)) for case in cases]
    counts = Counter()
    for case, ranking in zip(cases, rama_obo.Suggester(old).ranker.rank(terms), strict=True):
        moved = {child for child in case.children if child and not old.is_imported(child)}
        offered = list(dict.fromkeys(child.id for child in ranking.children))[:10]
        counts.update(moves=len(moved), room=min(10, len(moved)), offered=len(moved.intersection(offered)))
    return counts


def main():
    warnings.simplefilter("ignore", rama_obo.RamaWarning)
    counts = []
    for files in last_steps().values():
        with tempfile.TemporaryDirectory() as os.environ["RAMA_OBO_CACHE"]:
            counts.append(count(*(rama_obo.load_ontology(GROWTH / file) for file in files)))
    total, shares = sum(counts, Counter()), [own["offered"] / own["moves"] for own in counts if own["moves"]]
    print(
        f"Of {total['moves']:,} moves, {total['offered']:,} are among the first ten; {total['room']:,} would fit there."
    )
    print(f"The mean share over {len(shares)} ontologies is {sum(shares) / len(shares):.1%}.")


if __name__ == "__main__":
    main()
