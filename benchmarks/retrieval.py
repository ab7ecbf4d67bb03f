"""What retrieval saves and loses, against ranking every position with the same network.

python -m benchmarks.retrieval [SET]
"""

import csv
import sys
import time
from collections import defaultdict

import rama_obo
from benchmarks.common import BENCH, print_table


def main(name="envo"):
    ranker = rama_obo.Suggester(BENCH / name / "ontology.obo").fit().ranker
    terms, right = rama_obo.load_terms(BENCH / name / "test_terms.tsv"), defaultdict(set)
    with (BENCH / name / "test_gold.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            right[row["id"]].add((row["parent_id"], row["child_id"]))
    rows = []
    for title, everything in (("Retrieved positions", False), ("Every position", True)):
        start = time.process_time()
        rankings = ranker.rank(terms, independent=True, positions=1, everything=everything)
        seconds = time.process_time() - start
        hits = sum(ranking.positions[0][:2] in right[term.id] for term, ranking in zip(terms, rankings, strict=True))
        rows.append([title, f"{seconds:.1f}", f"{100 * hits / len(terms):.1f}"])
    print_table([f"{name}, {len(terms)} terms", "processor seconds", "hit1"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
