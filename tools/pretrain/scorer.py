"""The evidence scorer that training on an ontology starts from."""

from dataclasses import replace

import torch

from rama_obo.engine.evidence.features import Evidence
from rama_obo.engine.networks.calibration import kind_of
from rama_obo.engine.networks.scorer import EvidenceScorer
from rama_obo.engine.ragged import Ragged
from rama_obo.engine.settings import Settings
from rama_obo.engine.training.examples import CANDIDATES, Examples, joined, prepare
from rama_obo.engine.training.losses import scorer_loss
from tools.pretrain.fitting import family_weights, fit
from tools.pretrain.questions import family_sizes

HIDDEN = 1500  # examples from the first version of each ontology
REAL_WEIGHT = 2  # of a real term, beside a hidden one
STEPS, LEARNING_RATE = 7000, 4e-3


def examples_of(desk, step, asked, retrieval):
    """Examples and their weights: the step's terms, and for an ontology's first step, hidden terms too."""
    parts, weights = [], []
    for question in asked:
        batch, parents, children = desk.batch(question)
        parents, children = Ragged.of(parents), Ragged.of(children)
        kinds, chunks = kind_of(batch.queries.texts.defined, False), []
        for rows, found in Evidence(batch, retrieval, CANDIDATES, Settings.reach).candidates():
            right = found.among(parents.take(rows)), found.among(children.take(rows))
            chunks.append(Examples(found, *right, children.lengths[rows] == 0, kinds[rows], rows, rows < 0))
        kept = _some(parents.lengths > 0, question.most)
        parts.append(joined(chunks, len(parents)).take(kept))
        weights.append(REAL_WEIGHT * family_weights(torch.tensor(family_sizes(question))[kept]))
    if not step.dated:
        settings = replace(Settings(), queries=min(HIDDEN, 2 * len(desk.catalog.own)))
        hidden = prepare(desk.catalog, desk.texts, settings, retrieval)
        parts.append(hidden.take(_some(desk.may_be_asked[hidden.term], HIDDEN)))
        weights.append(torch.ones(len(parts[-1].term)))
    return joined(parts, sum(map(len, weights))), torch.cat(weights)


def fit_scorer(examples, weights):
    torch.manual_seed(0)
    scorer = EvidenceScorer(Settings.evidence_width)
    sample = examples.candidates.take(torch.multinomial(weights, 3000))
    scorer.features.standardize(sample.evidence()[sample.real])
    fit(scorer, lambda rows: scorer_loss(scorer, examples.take(rows)), weights, STEPS, 64, LEARNING_RATE, 0.05)
    return scorer


def _some(wanted, most):
    rows = wanted.nonzero()[:, 0]
    return rows[torch.randperm(len(rows), generator=torch.Generator().manual_seed(0))[:most]]
