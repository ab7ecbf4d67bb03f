"""A ranking, revised by the judge's answer."""

import math

from rama_obo.judge.trust import Weight
from rama_obo.values.ranking import Judgement, RankedParent, Ranking

CONFIDENT_FROM = 0.9  # for a parent that the ranker alone would not call confident
LIKELY = 0.5
LEAST_CHANCE = 1e-4


def revise(ranking: Ranking, judgement: Judgement, weight: Weight) -> Ranking:
    """The ranker's chances if the judge is right, if it is wrong, and as they stand, each by its weight."""
    before = {parent.id: parent.confidence for parent in ranking.parents}
    chosen = before.get(judgement.parent_id, max(0.0, 1 - sum(before.values())))

    def revised(parent: RankedParent) -> RankedParent:
        # A term may have several parents: two whose chances add up to more than 1 must overlap by the excess.
        is_chosen = parent.id == judgement.parent_id
        both = chosen if is_chosen else max(0.0, parent.confidence + chosen - 1)
        if_right = 1.0 if is_chosen else both / max(chosen, LEAST_CHANCE)
        if_wrong = (parent.confidence - both) / max(1 - chosen, LEAST_CHANCE)
        chance = weight.knew * if_right + weight.erred * if_wrong + (1 - sum(weight)) * parent.confidence
        return parent._replace(confidence=round(chance, 4))

    parents = sorted(map(revised, ranking.parents), key=lambda parent: -parent.confidence)
    shifts = {p.id: math.log((p.confidence + LEAST_CHANCE) / (before[p.id] + LEAST_CHANCE)) for p in parents}
    unlisted = math.log(1 - weight.knew)
    positions = (p._replace(score=round(p.score + shifts.get(p.parent_id, unlisted), 4)) for p in ranking.positions)
    return ranking._replace(
        parents=tuple(parents),
        positions=tuple(sorted(positions, key=lambda position: -position.score)),
        confident_from=_confident_from(ranking, before[parents[0].id], weight.knew),
        judgement=judgement,
    )


def _confident_from(ranking: Ranking, chance_before: float, knew: float) -> float:
    """Where the ranker's own word is never enough, the judge must more likely than not have known."""
    if chance_before >= ranking.confident_from or (ranking.confident_from >= 1 and knew < LIKELY):
        return ranking.confident_from
    return CONFIDENT_FROM if ranking.confident_from >= 1 else max(CONFIDENT_FROM, ranking.confident_from)
