"""How really new terms differ from the old ones that training and calibration hide.

Each constant was chosen on what real releases added, never on test terms; docs/method.md says what was seen.
"""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from rama_obo.engine.calibration import LOWEST_CONFIDENT

Feature = Callable[[str], Tensor]  # the evidence of that name [Q, K]

GENUS_SHIFT, RIVAL_SHIFT = 1.5, -2.5
UNFAMILIAR_SHIFT = -0.5
UNNAMED_ROW_SHIFT = -1.5
GENERAL_SHARE = 0.3  # new terms keep to only some of the ontology's old habits
CONFIDENT_WITHOUT_GENUS = 0.95
LARGE_FAMILY, EMPTY_FAMILY = 10, 0.2


def shift(feature: Feature, genus_habit: Tensor, towards_general: Tensor) -> Tensor:
    """What to add to parent logits [Q, K], given the way from them to those of the starting weights."""
    is_genus = feature("names in definition: is genus") > 0
    # Many old terms were moved after their definition was written, and new ones were not.
    trust = _trust(genus_habit) * is_genus.any(1, keepdim=True)
    by_genus = trust * torch.where(is_genus, GENUS_SHIFT, RIVAL_SHIFT) + (1 - trust) * UNFAMILIAR_SHIFT
    # A batch is about one topic, so a row that is merely like the query is more often its sibling than its parent.
    unnamed = feature("is a row") * ~is_genus * (1 - feature("contained in words") ** 4)
    return by_genus + UNNAMED_ROW_SHIFT * unnamed + GENERAL_SHARE * towards_general


def confident_from(measured: Tensor, feature: Feature, genus_habit: Tensor) -> Tensor:
    """The `measured` thresholds [Q, K] as they hold for each candidate, should it come first."""
    is_genus = feature("names in definition: is genus") > 0
    with_genus = measured.lerp(torch.full_like(measured, LOWEST_CONFIDENT), _trust(genus_habit))
    thresholds = with_genus.where(is_genus, measured.clamp(min=CONFIDENT_WITHOUT_GENUS))
    # The batch puts a family with no members under this parent, so its many rows may belong one level down.
    unsettled = (feature("empty family below") > EMPTY_FAMILY) & (feature("claims") > math.log1p(LARGE_FAMILY))
    unsettled &= ~is_genus | (feature("is a row") > 0)
    return thresholds.masked_fill(unsettled | (feature("query is defined") == 0), math.inf)


def _trust(genus_habit: Tensor) -> Tensor:
    """None where the genus is an ancestor only half the time, and full from three times in four."""
    return ((genus_habit - 0.5) * 4).clamp(0, 1)
