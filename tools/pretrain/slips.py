"""The curve that tells definitions which have slipped by a row."""

import random

import torch
from torch.nn import functional

from rama_obo.engine.reranking import slips
from tools.pretrain.fitting import minimize

TABLES, SIZES = 60, (3, 5, 10, 10, 20, 40)  # from each ontology
SLIPPED = 0.02  # the share of people's rows that is assumed to have slipped


def tables_of(desk):
    """The signs of rows, and whether each has slipped. A table is scattered terms, or a run of IDs, as batches are."""
    chance = random.Random(desk.step.name)
    terms = (desk.may_be_asked & desk.texts.defined).nonzero()[:, 0].tolist()
    signs, slipped = [torch.empty(0, 2, len(slips.SIGNS))], [torch.empty(0, dtype=torch.bool)]
    for number in range(TABLES * (len(terms) >= min(SIZES))):
        size = min(chance.choice(SIZES), len(terms))
        start = chance.randrange(len(terms) - size + 1)
        labels = torch.tensor(chance.sample(terms, size) if number % 2 else terms[start : start + size])
        start = chance.choice([0, chance.randrange(size - 2)])
        for moved in (labels[start:], labels[start:].roll(chance.choice([1, -1]))):
            definitions = torch.cat([labels[:start], moved])
            signs.append(slips.signs(desk.texts, labels, definitions))
            slipped.append(definitions != labels)
    return {"signs": torch.cat(signs), "slipped": torch.cat(slipped)}


def fit_slips(signs, slipped):
    weights = torch.where(slipped, SLIPPED / slipped.sum(), (1 - SLIPPED) / (~slipped).sum())

    def loss(curve):
        each = functional.binary_cross_entropy_with_logits(slips.odds(signs, curve), slipped.float(), reduction="none")
        return each @ weights / SLIPPED

    return minimize(loss, len(slips.SIGNS))
