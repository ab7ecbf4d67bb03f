"""How really new terms differ from the old ones that training and calibration hide.

Each constant was chosen on what real releases added, never on test terms; docs/method.md says what was seen.
"""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from rama_obo.engine.calibration import LOWEST_CONFIDENT

Feature = Callable[[str], Tensor]  # the evidence of that name [Q, K]

IS_GENUS = "names in definition: is genus"
GENUS_SHIFT, RIVAL_SHIFT = 1.5, -2.5
UNFAMILIAR_SHIFT = -0.5
UNNAMED_ROW_SHIFT = -1.5
GENERAL_SHARE = 0.3  # new terms keep to only some of the ontology's old habits
SIGN_WEIGHTS, SIGN_BIAS = (0.17, 0.36, 1.0, -2.5), -0.35
LARGE_FAMILY, EMPTY_FAMILY = 10, 0.2


def shift(feature: Feature, genus_habit: Tensor, towards_general: Tensor) -> Tensor:
    """What to add to parent logits [Q, K], given the way from them to those of the starting weights."""
    is_genus = feature(IS_GENUS) > 0
    # Many old terms were moved after their definition was written, and new ones were not.
    trust = _trust(genus_habit) * is_genus.any(1, keepdim=True)
    by_genus = trust * torch.where(is_genus, GENUS_SHIFT, RIVAL_SHIFT) + (1 - trust) * UNFAMILIAR_SHIFT
    # A batch is about one topic, so a row that is merely like the query is more often its sibling than its parent.
    unnamed = feature("is a row") * ~is_genus * (1 - feature("contained in words") ** 4)
    return by_genus + UNNAMED_ROW_SHIFT * unnamed + GENERAL_SHARE * towards_general


def chances(measured: Tensor, logits: Tensor, feature: Feature, indirect_genus: Tensor) -> Tensor:
    """The `measured` chances [Q, K] as they hold for real terms. The others rise with the first, and stay below it.

    For real terms, a lead over the other candidates and the parent's words in the text say as much as the logit does.
    A genus is less sure where the ontology's own are often above the direct parent.
    """
    first, odds = _first(logits), measured.logit()
    lead = logits.gather(1, first) - logits.scatter(1, first, -math.inf).logsumexp(1, keepdim=True)
    signs = (
        odds.gather(1, first).clamp(-9, 9),
        lead.clamp(-3, 8),
        feature("inherited words").gather(1, first),
        feature(IS_GENUS).gather(1, first) * indirect_genus.clamp(max=0.5),
    )
    real = sum(map(torch.mul, signs, SIGN_WEIGHTS), torch.tensor(SIGN_BIAS))
    return (odds + (real - signs[0]).relu()).minimum(real).scatter(1, first, real).sigmoid()


def confident_from(logits: Tensor, feature: Feature) -> Tensor:
    """The chance [Q] that the first parent needs to be `confident`."""
    is_genus = feature(IS_GENUS) > 0
    # The batch puts a family with no members under this parent, so its many rows may belong one level down.
    unsettled = (feature("empty family below") > EMPTY_FAMILY) & (feature("claims") > math.log1p(LARGE_FAMILY))
    unsettled &= ~is_genus | (feature("is a row") > 0)
    never = unsettled | (feature("query is defined") == 0)
    return torch.where(never.gather(1, _first(logits))[:, 0], math.inf, LOWEST_CONFIDENT)


def _first(logits: Tensor) -> Tensor:
    """The slot [Q, 1] of the best parent other than the root."""
    return logits[:, 1:].argmax(1, keepdim=True) + 1


def _trust(genus_habit: Tensor) -> Tensor:
    """None where the genus is an ancestor only half the time, and full from three times in four."""
    return ((genus_habit - 0.5) * 4).clamp(0, 1)
