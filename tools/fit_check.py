"""Print the threshold and the weights of rama_obo/checker/doubts.py, fitted to the swap test on validation releases.

    python -m tools.fit_check

They flag the most swaps, on average over the test's rows, while flagging `FALSE_ALARMS` of the other edges.
"""

import os
import tempfile
import warnings
from itertools import product
from unittest import mock

import numpy as np

from benchmarks.check import SETS, VARIANTS, later_terms, swap
from benchmarks.common import BENCH
from rama_obo import Ontology, load_ontology
from rama_obo.checker import doubts, rankings
from rama_obo.checker.change import Change
from rama_obo.checker.models import Models

FALSE_ALARMS = 0.03
MOST_TERMS = 1000  # of a release
WEIGHTS = (0, 1, 2, 3, 4, 6, 8, 12)


def edges(base, terms, near, models):
    """[edges, 4]: the log odds, the siblings' confidence, the verifier's score, and whether it is a swap."""
    changed, judged, wrong = swap(base, terms, 0, near)
    change = Change(Ontology([*base.values(), *changed]), base)
    links = [link for link in doubts.links_to_judge(change, []) if link[0].id in judged]
    ranked = rankings.rank(change, list(dict(links)), models.ranker)

    def odds(sibling_weight):
        with mock.patch.object(doubts, "SIBLING_WEIGHT", sibling_weight):
            return np.array([doubts.ranker_odds(change, *link, ranked[link[0].id]) for link in links])

    return np.stack([odds(0), odds(1) - odds(0), models.verify(links), [term.id in wrong for term, _ in links]], 1)


def tables():
    for folder in (BENCH / f"{name}-val" for name in SETS):
        base = load_ontology(folder / "ontology.obo")
        models = Models(base)
        for defined, near in VARIANTS.values():
            yield edges(base, later_terms(folder, "val", defined)[:MOST_TERMS], near, models)


def best(rows):
    """The share of swaps that are flagged, the threshold, and the two weights."""
    table = np.concatenate(rows)
    is_swap, shares = table[:, 3] > 0, np.concatenate([np.full(len(row), 1 / len(row)) for row in rows])
    for weights in product(WEIGHTS, repeat=2):
        scores = table[:, :3] @ (1, *weights)
        doubt = np.quantile(scores[~is_swap], FALSE_ALARMS, weights=shares[~is_swap], method="inverted_cdf")
        yield np.average(scores[is_swap] < doubt, weights=shares[is_swap]), doubt, *weights


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as os.environ["RAMA_OBO_CACHE"]:
        found = max(best(list(tables())))
    print("{:.1%} of swaps, with DOUBT = {:.1f}, SIBLING_WEIGHT = {}, VERIFIER_WEIGHT = {}".format(*found))
