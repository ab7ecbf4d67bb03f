"""The reranker's members, and the calibration of their scores on ontologies that they never saw."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from rama_obo.engine.networks.scorer import IMPOSSIBLE
from rama_obo.engine.reranking.confidence import ANSWERS, calibrated, genus_shares, kind_of_answer, signs
from rama_obo.engine.reranking.reranker import Member
from rama_obo.engine.reranking.shortlist import Shortlist
from rama_obo.engine.training.losses import ranking_loss
from tools.pretrain.fitting import family_weights, fit, minimize
from tools.pretrain.shortlists import KINDS

STEPS, BATCH_SIZE, LEARNING_RATE, WEIGHT_DECAY = 1200, 128, 2e-3, 0.1
UNDATED_WEIGHT = 0.6  # of a step that was made from the highest IDs
CALIBRATED = 8  # of each query's best parents
# That `confident` must have had, by family, on ontologies that were left out. Labels alone mislead a whole ontology
# at a time: at 0.95, some of those ontologies were under 80% right.
PRECISIONS = {"without a definition": 0.98, "with a definition": 0.95, "modifier": 0.95}
THRESHOLDS = torch.arange(80, 100) / 100


class Data(NamedTuple):
    """A row for each query."""

    listed: Shortlist
    right: Tensor  # [Q, S]
    kind: Tensor
    family: Tensor  # its size
    opens_table: Tensor  # the first of the rows that were asked for together
    ontology: Tensor
    dated: Tensor
    fold: Tensor

    def weights(self, family_power=0.25):
        """A large ontology counts for more than a small one, but not in proportion."""
        weights = family_weights(self.family, family_power) * torch.where(self.dated, 1, UNDATED_WEIGHT)
        return weights / torch.bincount(self.ontology, weights).sqrt()[self.ontology]

    def of_kind(self, *kinds):
        return torch.isin(self.kind, torch.tensor(list(map(KINDS.index, kinds))))


def fit_member(data, left_out, seed, with_rama):
    torch.manual_seed(seed)
    member, weights = Member(with_rama), data.weights() * (data.fold != left_out)
    member.features.standardize(data.listed.features[torch.multinomial(weights, 3000)].flatten(0, 1))

    def loss(rows):
        logits, right = member(data.listed.take(rows)), data.right[rows]
        any_right = (logits.logsumexp(1) - logits.masked_fill(~right, IMPOSSIBLE).logsumexp(1)) * right.any(1)
        binary = (functional.softplus(logits) - logits * right).sum(1)
        return (ranking_loss(logits, right) + any_right + binary).mean() / 2

    fit(member, loss, weights, STEPS, BATCH_SIZE, LEARNING_RATE, WEIGHT_DECAY, seed)
    return member


@torch.no_grad()
def logits_of(member, data, rows):
    return torch.cat([member(data.listed.take(part)) for part in rows.split(512)])


def calibrate(reranker, data, opinions):
    """Set the curves and the thresholds from the members' `opinions` [members, Q, S] of ontologies new to them.

    Returns the calibrated logits [Q, S], and whether each first parent is confident.
    """
    table = signs(opinions, data.listed, genus_shares(data.listed, data.opens_table.cumsum(0) - 1))
    best, weights = opinions.mean(0).topk(CALIBRATED).indices, data.weights(family_power=0.5)
    inputs, right = table.take_along_dim(best[..., None], 1), data.right.gather(1, best).float()
    usual = weights * ~data.of_kind("slipped")  # which have a curve of their own
    for is_defined, curve in enumerate(reranker.curves):
        own = data.listed.feature("query is defined")[:, 0] == is_defined
        curve.copy_(_logistic_curve(inputs[own], right[own], usual[own]))
    logits = calibrated(table, reranker.curves, data.listed)
    odds, first = logits.max(1)
    answers, is_right = kind_of_answer(data.listed, first), data.right.gather(1, first[:, None])[:, 0]
    # Curators' own definitions seldom mislead, so a modifier is judged where people's wording is imitated.
    real, imitated = data.dated & ~data.of_kind("hidden", "given", "slipped"), data.of_kind("reworded", "stranger")
    for number, answer in enumerate(ANSWERS):
        own = (imitated if answer == "modifier" else real) & (answers == number)
        reranker.confident_from[number] = _threshold(
            odds[own].sigmoid(), is_right[own], weights[own], PRECISIONS[answer]
        )
    return logits, odds.sigmoid() >= reranker.confident_from[answers]


def _logistic_curve(inputs, right, weights):
    def loss(curve):
        each = functional.binary_cross_entropy_with_logits(inputs @ curve, right, reduction="none")
        return each.sum(1) @ weights / weights.sum()

    return minimize(loss, inputs.shape[2])


def _threshold(confidences, right, weights, precision):
    """The lowest from which the promise held, and held from every higher one; 1, which is never, if there is none."""
    lowest = 1.0
    for threshold in THRESHOLDS.flip(0).tolist():
        answered = weights * (confidences >= threshold)
        if answered @ right.float() < precision * answered.sum():
            break
        lowest = threshold if answered.any() else lowest
    return lowest


def validation_table(data, logits, without_rama, is_confident):
    """For each kind of question about dated steps. Shares of first parents are means over ontologies."""
    first, rows = data.right.gather(1, logits.argmax(1, keepdim=True))[:, 0], []
    for kind in (KINDS[number] for number in data.kind[data.dated].unique()):
        own = data.of_kind(kind) & data.dated

        def mean(scores, top=1, own=own):
            hits = data.right.gather(1, scores.topk(top).indices).any(1)[own].float()
            return (torch.bincount(data.ontology[own], hits) / torch.bincount(data.ontology[own])).nanmean()

        confident = is_confident[own].float().mean(), first[own & is_confident].float().mean()
        shares = mean(data.listed.logits[..., 0]), mean(without_rama), mean(logits), mean(logits, 15), *confident
        rows.append([kind, int(own.sum()), *(f"{100 * share:.1f}" for share in shares)])
    return ["Asked", "Terms", "Scorer", "Reranked without RAMA", "Reranked", "In 15", "Confident", "Right"], rows
