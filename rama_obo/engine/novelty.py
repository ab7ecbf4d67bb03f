"""How really new terms differ from the old ones that training and calibration hide.

Each constant was chosen on what real releases added, never on test terms; docs/method.md says what was seen.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from rama_obo.engine.evidence.candidates import Candidates
from rama_obo.engine.networks.calibration import LOWEST_CONFIDENT

GENUS_SHIFT, RIVAL_SHIFT = 1.5, -2.5
UNFAMILIAR_SHIFT = -0.5
FALSE_GENUS_SHIFT = -4.0
UNNAMED_ROW_SHIFT = -1.5
SHORTER_LABEL_SHIFT = 1.0
GENERAL_SHARE = 0.3  # new terms keep to only some of the ontology's old habits
SIGN_WEIGHTS, SIGN_BIAS = (0.24, 0.34, 0.75, -0.9, -0.35, -0.35), -0.2
LARGE_FAMILY, EMPTY_FAMILY = 10, 0.2
FAMILY_CONFIDENT = 0.92  # the precision that `confident` promises


@dataclass(frozen=True)
class Novelty:
    """The corrections for Q queries with K candidates."""

    found: Candidates
    feature: Callable[[str], Tensor]  # the evidence of that name [Q, K]
    genus_habit: Tensor  # [Q, 1], how often the genus is an ancestor in definitions of the query's pattern
    usual_genus_habit: Tensor  # the same in all definitions
    indirect_genus: Tensor  # how often such a genus is no direct parent

    def shift(self, towards_general: Tensor) -> Tensor:
        """What to add to parent logits [Q, K], given the way from them to those of the starting weights."""
        is_genus = self.found.is_genus
        # Many old terms were moved after their definition was written, and new ones were not.
        trust = self._trust * is_genus.any(1, keepdim=True)
        # A term below the genus does not contradict it, least of all where the genus is often indirect.
        agrees = torch.where(is_genus, 1, self.found.of_ancestors(is_genus.float()).amax(2) * self._looseness)
        by_genus = trust * (RIVAL_SHIFT + agrees * (GENUS_SHIFT - RIVAL_SHIFT)) + (1 - trust) * UNFAMILIAR_SHIFT
        # The networks do not see the pattern, and credit a genus that is seldom an ancestor like any other.
        by_genus += FALSE_GENUS_SHIFT * is_genus * 2 * (self.usual_genus_habit.clamp(max=0.5) - self.genus_habit).relu()
        # A batch is about one topic, so a row that is merely like the query is more often its sibling than its parent.
        unnamed = self.feature("is a row") * ~is_genus * (1 - self.feature("contained in words") ** 4)
        by_words = UNNAMED_ROW_SHIFT * unnamed + SHORTER_LABEL_SHIFT * self._is_shorter_label
        return by_genus + by_words + GENERAL_SHARE * towards_general

    def chances(self, calibrated: Tensor, logits: Tensor) -> Tensor:
        """The `calibrated` chances [Q, K] as they hold for real terms. The others rise with the first, and stay below.

        For real terms, a lead over the other candidates and the parent's words in the text say as much as the logit.
        A lead that is owed to a loose genus or to a shorter label says less, as does one without a definition.
        """
        first, odds = _first(logits), calibrated.logit()
        lead = logits - logits.scatter(1, first, -math.inf).logsumexp(1, keepdim=True)
        signs = (
            odds.clamp(-9, 9),
            lead.clamp(-3, 8),
            self.feature("inherited words"),
            self.found.is_genus * self._looseness,
            self._is_shorter_label,
            1 - self.feature("query is defined"),
        )
        before, *_ = of_first = [sign.gather(1, first) for sign in signs]
        real = sum(map(torch.mul, of_first, SIGN_WEIGHTS), torch.tensor(SIGN_BIAS))
        return (odds + (real - before).relu()).minimum(real).scatter(1, first, real).sigmoid()

    def confident_from(self, logits: Tensor) -> Tensor:
        """The chance [Q] that the first parent needs to be `confident`."""
        feature, unnamed = self.feature, ~self.found.is_genus
        in_family = feature("claims") > math.log1p(LARGE_FAMILY)
        # A large family that does not name its parent is right or wrong together, so it must keep the promise alone.
        needed = torch.where(in_family & unnamed, FAMILY_CONFIDENT, LOWEST_CONFIDENT)
        # The batch puts a family with no members under this parent, so its many rows may belong one level down.
        unsettled = in_family & (feature("empty family below") > EMPTY_FAMILY) & (unnamed | (feature("is a row") > 0))
        never = unsettled | (feature("query is defined") == 0)
        return needed.masked_fill(never, math.inf).gather(1, _first(logits))[:, 0]

    @property
    def _trust(self) -> Tensor:
        """None where the genus is an ancestor only half the time, and full from three times in four."""
        return ((self.genus_habit - 0.5) * 4).clamp(0, 1)

    @property
    def _looseness(self) -> Tensor:
        """None where such a genus is always the direct parent, and full where it is that only half the time."""
        return (2 * self.indirect_genus).clamp(max=1)

    @cached_property
    def _is_shorter_label(self) -> Tensor:
        """[Q, K]: of the labels that are the query's less some words, and keep its noun, the one that keeps most."""
        kept, within = self.feature("containing in label"), self.feature("contained in label") > 0.99
        kept = kept * (self.found.real & within & (kept < 0.99) & (self.feature("same noun") > 0))
        return (kept > 0) & (kept == kept.amax(1, keepdim=True))


def _first(logits: Tensor) -> Tensor:
    """The slot [Q, 1] of the best parent other than the root."""
    return logits[:, 1:].argmax(1, keepdim=True) + 1
