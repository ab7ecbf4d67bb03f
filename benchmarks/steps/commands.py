"""`verify` and `evaluate` as whole processes, each from an empty cache with the encoder downloaded."""

import csv
from itertools import pairwise

from benchmarks.common import BENCH, RAMA_OBO, run
from rama_obo import load_ontology
from rama_obo.verifier.pairs import load_pairs

SMALL, LARGE = "semeval-sci", "envo"
FIGURES = ["Seconds", "Peak memory, GB"]


def verify_table(scratch):
    rows = [verify_by_ontology(SMALL, 50, scratch), verify_by_ontology(LARGE, 3_000, scratch), verify_by_pairs(scratch)]
    return ["`verify` learns from", "Pairs asked", *FIGURES], rows


def evaluate_table(scratch):
    return ["`evaluate`", "Terms", *FIGURES], [evaluate(SMALL, scratch), evaluate(LARGE, scratch)]


def verify_by_ontology(name, count, scratch):
    """Each term is asked about beside the next term's parent, so that the ontology seldom holds the answer."""
    path, asked = BENCH / name / "ontology.obo", scratch / "pairs.csv"
    ontology = load_ontology(path)
    terms = [term for term in ontology.live if term.parents]
    pairs = [(term.id, other.parents[0]) for term, other in pairwise(terms[: count + 1])]
    with asked.open("w", newline="") as file:
        csv.writer(file).writerows([("child", "parent"), *pairs])
    figures = cold(["verify", asked, "--ontology", path], scratch / name)
    return [f"{name}, {len(ontology.live):,} terms", f"{len(pairs):,}", *figures]


def verify_by_pairs(scratch):
    train, asked = (BENCH.parent / "pairs" / "shwartz" / name for name in ("train.tsv", "val.tsv"))
    figures = cold(["verify", asked, "--train", train], scratch / "shwartz")
    return [f"Shwartz, {len(load_pairs(train)):,} pairs", f"{len(load_pairs(asked)):,}", *figures]


def evaluate(name, scratch):
    path = BENCH / name / "ontology.obo"
    return [
        name,
        f"{len(load_ontology(path).live):,}",
        *cold(["evaluate", path, "-o", scratch / "out"], scratch / name),
    ]


def cold(arguments, cache):
    done = run([*RAMA_OBO, *arguments], cache)
    return f"{done.seconds:.1f}", f"{done.gigabytes:.1f}"
