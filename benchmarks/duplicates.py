"""How many renamed terms are found under their old labels, and how many new terms are taken for old ones.

    python -m benchmarks.duplicates FOLDER

Each ontology of ../shared/growth/train is judged by weights and thresholds that were fitted without it. FOLDER is
that of `python -m tools.pretrain`.
"""

from collections import defaultdict
from statistics import mean

import torch

from benchmarks.common import print_table
from tools.pretrain.duplicates import FOLDS, fit_weights, gather, start

FEWEST = 10  # cases, for an ontology to count in the mean
GROUPS = {
    "Renamed, label alone": lambda case: case.kind == "renamed" and not case.defined,
    "Renamed, with its old definition": lambda case: case.kind == "renamed" and case.defined,
    "The same, where the definition changed too": lambda case: (
        case.kind == "renamed" and case.defined and not case.copied
    ),
    "New, label alone": lambda case: case.kind == "new" and not case.defined,
    "New, with its definition": lambda case: case.kind == "new" and case.defined,
}


def matched(data):
    """Whether each case is matched: with its term, or if it is new, with any."""
    folds, defined, margins = data.folds(), data.where(lambda case: case.defined), torch.zeros(data.right.shape)
    for fold in range(FOLDS):
        margins[folds == fold] = fit_weights(data, folds != fold, "").margins(data.pairs, defined)[folds == fold]
    margin, best = margins.max(1, keepdim=True)
    return (margin[:, 0] >= 0) & (data.right.gather(1, best)[:, 0] | data.where(lambda case: case.kind == "new"))


def rows(data):
    by_meaning = matched(data).tolist()
    for name, belongs in GROUPS.items():
        cases = [(case, found) for case, found in zip(data.cases, by_meaning, strict=True) if belongs(case)]
        by_ontology = defaultdict(list)
        for case, found in cases:
            by_ontology[case.ontology_name].append(found or case.found_by_name)
        shares = [
            mean(case.found_by_name for case, _ in cases),
            mean(found for own in by_ontology.values() for found in own),
            mean(mean(own) for own in by_ontology.values() if len(own) >= FEWEST),
        ]
        yield name, f"{len(cases):,}", *(f"{100 * share:.1f}" for share in shares)


if __name__ == "__main__":
    print_table(
        ["Asked for", "Terms", "By name", "By name or meaning", "Mean of ontologies"], rows(gather(*start(__doc__)))
    )
