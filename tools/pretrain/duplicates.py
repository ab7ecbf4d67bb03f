"""Make rama_obo/engine/duplicates/weights.json, which finds the term that a new one means.

    python -m tools.pretrain.duplicates FOLDER

FOLDER is that of `python -m tools.pretrain`, which also does this. It needs ../shared/growth.
"""

import argparse
import json
import random
import re
import warnings
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch
from torch import nn
from torch.nn import functional

from benchmarks import other_releases
from rama_obo import NewTerm, RamaWarning
from rama_obo.engine.duplicates import model
from rama_obo.engine.duplicates.contrasts import contrast
from rama_obo.engine.duplicates.features import Known, Pairs, pairs
from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.index.graph import Graph
from rama_obo.engine.settings import DEFAULT_ENCODER
from rama_obo.engine.text.encoder import Encoder
from rama_obo.engine.text.encodings import encode
from rama_obo.engine.text.texts import Texts
from rama_obo.engine.text.wording import Wording, texts_to_encode
from rama_obo.placement.duplicates import DuplicateFinder
from tools.pretrain import steps
from tools.pretrain.fitting import fit
from tools.pretrain.renamings import Question, quizzes

FOLDS = 4  # of whole ontologies
HIDDEN, STEPS, NOISE = 24, 1200, 0.2
SHARES = {"new": 6, "hidden": 4, "renamed": 1, "synonym": 0.5, "reworded": 2}  # of the examples that are drawn
# The share of new terms that each threshold lets through. A false alarm costs most with a definition, as only such a
# term can be confident.
FALSE_ALARMS = model.Thresholds(label_alone=0.024, label_beside_definition=0.007, definition=0.007)


class Case(NamedTuple):
    ontology_name: str
    kind: str  # that of its question, or "reworded"
    defined: bool
    found_by_name: bool  # by the look-ups that need no model; for a new term, that is a false alarm
    copied: bool  # its definition is the term's, word for word


class Data(NamedTuple):
    cases: list[Case]
    pairs: Pairs
    right: torch.Tensor  # [cases, nearest]

    def where(self, holds):
        return torch.tensor(list(map(holds, self.cases)))

    def folds(self):
        names = sorted({case.ontology_name for case in self.cases})
        return self.where(lambda case: names.index(case.ontology_name) % FOLDS)


def gather(folder, encoder):
    """Each question with its label alone, and with its definition. A pair that is in contrast is not `real`."""
    other_releases.write_sets(folder, other_releases.UNSEEN)
    cases, found, right = zip(*(_asked(quiz, encoder) for quiz in quizzes(steps.banned_names(folder))), strict=True)
    nodes, real, *groups = zip(*found, strict=True)
    features = ({name: torch.cat([own[name] for own in group]) for name in group[0]} for group in groups)
    joined = Pairs(torch.cat(nodes), torch.cat(real), *features)
    return Data([case for own in cases for case in own], joined, torch.cat(right))


def _asked(quiz, encoder):
    catalog, finder = Catalog(quiz.ontology), DuplicateFinder(quiz.ontology)
    questions = [each._replace(term=replace(each.term, definition="")) for each in quiz.questions]
    questions += [*(each for each in quiz.questions if each.term.definition), *_reworded(quiz)]
    wordings = [Wording.of(each.term) for each in questions]
    encodings = encode(encoder, texts_to_encode([*catalog.wordings, *wordings]))
    texts = Texts(catalog.wordings, encodings)
    found = pairs(Known(texts), Graph(catalog.parents), Texts(wordings, encodings, texts), torch.arange(len(wordings)))
    cases, apart = [], []
    for (kind, term, answer), wording, nodes in zip(questions, wordings, found.nodes.tolist(), strict=True):
        named = {match.id for match in finder.find([term])[0]}
        copied = any(each.id == answer for each in finder.defined_as(term.definition))
        cases.append(
            Case(quiz.ontology_name, kind, bool(term.definition), answer in named if answer else bool(named), copied)
        )
        apart.append([contrast(wording, catalog.wordings[node]) for node in nodes])
    right = found.nodes == torch.tensor([catalog.numbers.get(each.answer, -1) for each in questions])[:, None]
    return cases, found._replace(real=found.real & ~torch.tensor(apart)), right


def _reworded(quiz):
    """Curators seldom rewrite a definition, and requesters never copy one. These lose, move and gain words.

    Some also get a label that is no help.
    """
    chance = random.Random(quiz.ontology_name)
    foreign = [word for term in quiz.ontology.live for word in term.definition.split()]
    for _, term, answer in quiz.questions:
        if answer and len(words := quiz.ontology[answer].definition.split()) > 5:
            kept = [chance.choice(foreign) if chance.random() < 0.12 else w for w in words if chance.random() > 0.15]
            cut = chance.choice([0, chance.randrange(len(words))])
            label = f"{chance.choice(words)} {chance.choice(foreign)}" if chance.random() < 0.25 else term.label
            yield Question("reworded", NewTerm(label, " ".join(kept[cut:] + kept[:cut])), answer)


def fit_weights(data, among, fingerprint):
    """From the cases `among`. Thresholds are set on the scores of networks that left each case's ontology out."""
    folds, new = data.folds(), among & data.where(lambda case: case.kind == "new" and not case.found_by_name)
    defined = data.where(lambda case: case.defined)
    networks, best = [], []
    for features, taught in (
        (data.pairs.of_labels, ~defined),
        (data.pairs.of_labels | data.pairs.of_definitions, defined),
    ):
        scores = torch.zeros(data.right.shape)
        for fold in folds[among].unique():
            scores[folds == fold] = _network(data, features, among & taught & (folds != fold))(features)[folds == fold]
        networks.append(_network(data, features, among & taught))
        best.append(scores.where(data.pairs.real, -100).amax(1))
    scored = best[0][new & ~defined], best[0][new & defined], best[1][new & defined]
    thresholds = (round(float(own.quantile(1 - share)), 3) for own, share in zip(scored, FALSE_ALARMS, strict=True))
    return model.Weights(fingerprint, *networks, model.Thresholds(*thresholds))


def _network(data, features, among):
    real, right = data.pairs.real, data.right
    is_new = data.where(lambda case: case.kind in ("new", "hidden") and not case.found_by_name)
    among = among & (is_new | (right & real).any(1)) & ~data.where(lambda case: case.copied)
    inputs = torch.stack(list(features.values()), -1)
    mean, spread = inputs[among].mean((0, 1)), inputs[among].std((0, 1)) + 1e-3
    inputs = (inputs - mean) / spread
    torch.manual_seed(0)
    layers = nn.Sequential(nn.Linear(len(features), HIDDEN), nn.GELU(), nn.Linear(HIDDEN, 1, bias=False))

    def loss(rows):
        scores = layers(inputs[rows] + NOISE * torch.randn_like(inputs[rows]))[..., 0]
        losses = functional.binary_cross_entropy_with_logits(scores, right[rows].float(), reduction="none")
        return (losses * real[rows]).sum(1).mean()

    fit(layers, loss, _shares(data, among), STEPS, batch_size=256, learning_rate=0.01, weight_decay=0.3)
    weights = layers[0].weight.detach() / spread
    by_name = dict(zip(features, map(_rounded, weights.T), strict=True))
    return model.Network(by_name, _rounded(layers[0].bias - weights @ mean), _rounded(layers[2].weight[0]))


def _shares(data, among):
    """Each kind of case has its share, within which an ontology counts for less than its cases."""
    sizes = Counter(case[:2] for case, counts in zip(data.cases, among.tolist(), strict=True) if counts)
    weights = data.where(lambda case: (sizes[case[:2]] + 10) ** -0.5) * among
    for kind, share in SHARES.items():
        own = among & data.where(lambda case, kind=kind: case.kind == kind)
        weights[own] *= share / weights[own].sum()
    return weights


def _rounded(values):
    return [round(each, 3) for each in values.tolist()]


def ship(folder, encoder):
    data = gather(folder, encoder)
    fingerprint, *parts = fit_weights(data, torch.ones(len(data.cases), dtype=torch.bool), encoder.fingerprint)
    fields = dict(zip(model.Weights._fields, [fingerprint, *(part._asdict() for part in parts)], strict=True))
    text = re.sub(r"\s+(?=-?\d|\])", "", json.dumps(fields, indent=1))  # a line for each feature
    model.PATH.write_text(f"{text}\n", encoding="utf-8")


def start(description):
    """The folder that the command names, and the encoder."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    warnings.simplefilter("ignore", RamaWarning)
    torch.set_num_threads(1)  # so that the result does not depend on the machine
    return parser.parse_args().folder, Encoder(DEFAULT_ENCODER, "cpu")


if __name__ == "__main__":
    ship(*start(__doc__))
