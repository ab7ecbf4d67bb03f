"""How really new terms differ from the old ones that training and calibration hide.

Each constant was chosen on what earlier releases of three ontologies added (docs/method.md).
"""

import math
from collections.abc import Callable

import torch
from torch import Tensor

GENUS_SHIFT, RIVAL_SHIFT = 1.5, -2.5
UNFAMILIAR_SHIFT = -0.5
CONFIDENT_WITHOUT_GENUS = 0.95
LARGE_FAMILY, EMPTY_FAMILY = 10, 0.2


def shift(is_genus: Tensor, genus_habit: Tensor) -> Tensor:
    """What to add to parent logits [Q, K].

    Many old terms were moved after their definition was written, and new ones were not: so where an ontology's
    definitions name a genus, it counts for more. All else counts for less, as new terms are less like the old.
    """
    trust = ((genus_habit - 0.5) * 4).clamp(0, 1) * is_genus.any(1, keepdim=True)
    return trust * torch.where(is_genus, GENUS_SHIFT, RIVAL_SHIFT) + (1 - trust) * UNFAMILIAR_SHIFT


def confident_from(measured: Tensor, of_best: Callable[[str], Tensor]) -> Tensor:
    """Raise the `measured` thresholds [Q] where real batches go wrong a whole family at a time.

    `of_best` gives a feature of each query's best parent.
    """
    is_genus = of_best("names in definition: is genus") > 0
    # The batch puts a family with no members under this parent, so its many rows may belong one level down.
    unsettled = (of_best("empty family below") > EMPTY_FAMILY) & (of_best("claims") > math.log1p(LARGE_FAMILY))
    unsettled &= ~is_genus | (of_best("is a row") > 0)
    label_only = of_best("query is defined") == 0
    return measured.where(is_genus, measured.clamp(min=CONFIDENT_WITHOUT_GENUS)).masked_fill(
        unsettled | label_only, math.inf
    )
