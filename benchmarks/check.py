"""Print the swap test in docs/check.md: python -m benchmarks.check [--split val] [--cache DIR] [SET ...]

The change is a later release's terms. Each that lies under an existing parent keeps one such parent, and for a third
of them it is swapped for a sibling that is no ancestor of the term.
"""

import argparse
import csv
import os
import random
import tempfile
import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.common import BENCH, print_table
from rama_obo.checker import doubts, rankings
from rama_obo.checker.change import Change, is_live
from rama_obo.checker.models import Models
from rama_obo.ontology import ROOT, Ontology, Term
from rama_obo.readers import load_ontology

SETS = ["envo-releases", "doid-releases", "aro-releases"]
VARIANTS = {"": (True, True), ", labels only": (False, True), ", any term": (True, False)}  # defined, near


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def later_terms(folder, split, defined):
    parents = defaultdict(dict)
    for row in read(folder / f"{split}_gold.tsv"):
        if row["parent_id"] != ROOT:
            parents[row["id"]][row["parent_id"]] = None
    rows = read(folder / f"{split}_terms.tsv")
    return [
        Term(r["id"], r["label"], r["definition"] if defined else "", parents=tuple(parents[r["id"]])) for r in rows
    ]


def swap(base, terms, seed, near):
    """The changed terms, the IDs of those under an existing parent, and the IDs of those whose parent is wrong."""
    chance, truth = random.Random(seed), Ontology([*base.values(), *terms])
    right = {t.id: chance.choice(old) for t in terms if (old := [p for p in t.parents if is_live(base, p)])}
    wrong = {}
    for term_id in chance.sample(list(right), len(right)):
        siblings = (sibling for above in base.parents(right[term_id]) for sibling in base.children(above))
        others = set(siblings) if near else {chance.choice(base.live).id}
        if len(wrong) < len(right) // 3 and (choices := sorted(others - truth.ancestors(term_id))):
            wrong[term_id] = chance.choice(choices)
    stated = right | wrong
    return [t._replace(parents=(stated[t.id],)) if t.id in stated else t for t in terms], set(right), set(wrong)


def flagged_by_each(change, models):
    """The terms that the ranker alone, the verifier alone and both would flag. The last is `check` itself."""
    links = doubts.links_to_judge(change, [])
    ranked = rankings.rank(change, list(dict(links)), models.ranker)
    return [
        {term.id for term, parent in links if doubts.ranker_odds(change, term, parent, ranked[term.id]) < doubts.DOUBT},
        {term.id for (term, _), score in zip(links, models.verify(links), strict=True) if score <= 0},
        {finding.id for finding in doubts.doubtful(change, links, ranked, models)},
    ]


def measure(base, terms, near, models, draws):
    """The cells of a row: how many terms are swapped and not, then the percentage of each that each judge flags."""
    sizes, hits = np.zeros(2), np.zeros((3, 2))
    for seed in range(draws):
        changed, judged, wrong = swap(base, terms, seed, near)
        groups = wrong, judged - wrong
        flagged = flagged_by_each(Change(Ontology([*base.values(), *changed]), base), models)
        sizes += [len(group) for group in groups]
        hits += [[len(ids & group) for group in groups] for ids in flagged]
    return [f"{size:,.0f}" for size in sizes / draws] + [f"{a:.1f} / {b:.1f}" for a, b in 100 * hits / sizes]


def rows(options):
    for name in (f"{name}-val" if options.split == "val" else name for name in options.sets):
        with tempfile.TemporaryDirectory() as empty:
            os.environ["RAMA_OBO_CACHE"] = str(options.cache / name if options.cache else empty)
            base = load_ontology(BENCH / name / "ontology.obo")
            models = Models(base)
            for variant, (defined, near) in VARIANTS.items():
                terms = later_terms(BENCH / name, options.split, defined)
                yield [name + variant, *measure(base, terms, near, models, options.draws)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS, metavar="SET")
    parser.add_argument("--split", choices=["test", "val"], default="test")
    parser.add_argument("--cache", type=Path, help="each set's RAMA_OBO_CACHE is CACHE/SET; by default an empty one")
    parser.add_argument("--draws", type=int, default=3)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    print_table(["Set", "Swapped", "Rest", "Ranker alone", "Verifier alone", "Both"], rows(options))


if __name__ == "__main__":
    main()
