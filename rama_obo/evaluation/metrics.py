"""How good ranked answers are. Figures are in percent, with 95% intervals."""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple

from rama_obo.evaluation.splits import Case

RESAMPLES = 400


class Figure(NamedTuple):
    value: float
    low: float
    high: float


class Answer(NamedTuple):
    parents: Sequence[str]
    positions: Sequence[tuple[str, str]]
    confidence: float | None = None  # in the first parent
    confident: bool = False


def measure(cases: Sequence[Case], answers: Sequence[Answer]) -> dict[str, Figure]:
    pairs = list(zip(cases, answers, strict=True))
    first = [not case.parents.isdisjoint(answer.parents[:1]) for case, answer in pairs]
    ranks = [_ranks(case, answer) for case, answer in pairs]
    figures = {
        "parent_top1": _share(first),
        "parent_top5": _share([not case.parents.isdisjoint(answer.parents[:5]) for case, answer in pairs]),
        "hit1": _share([min(own) == 1 for own in ranks]),
        "recall10": _mean([[rank <= 10 for rank in own] for own in ranks]),
        "mrr": _mean([[1 / rank for rank in own] for own in ranks]),
        "scaled_mrr": _mean([[1 / math.ceil(rank / 10) if rank < math.inf else 0 for rank in own] for own in ranks]),
    }
    if stated := [(a.confidence, hit) for a, hit in zip(answers, first, strict=True) if a.confidence is not None]:
        figures["confident_share"] = _share([answer.confident for answer in answers])
        if confident := [hit for answer, hit in zip(answers, first, strict=True) if answer.confident]:
            figures["confident_precision"] = _share(confident)
        drifts = sorted(_drift(sample) for sample in _resamples(stated))
        figures["calibration_error"] = _figure(_drift(stated), *_middle(drifts))
    return figures


def precision_by_coverage(cases: Sequence[Case], answers: Sequence[Answer]) -> list[tuple[float, float, float]]:
    """(confidence, coverage, precision) for answering only from that confidence up. Ties enter together."""
    pairs = zip(cases, answers, strict=True)
    ranked = sorted(
        ((a.confidence or 0, not case.parents.isdisjoint(a.parents[:1])) for case, a in pairs), reverse=True
    )
    points, right = {}, 0
    for count, (confidence, hit) in enumerate(ranked, 1):
        right += hit
        points[confidence] = (confidence, round(100 * count / len(ranked), 1), round(100 * right / count, 1))
    return list(points.values())


def _ranks(case: Case, answer: Answer) -> list[float]:
    places = {position: rank for rank, position in enumerate(answer.positions, 1)}
    return [places.get(position, math.inf) for position in sorted(case.positions)]


def _share(hits: Sequence[bool]) -> Figure:
    """With Wilson's interval."""
    share, spread = sum(hits) / len(hits), 1.96**2 / len(hits)
    centre, reach = share + spread / 2, math.sqrt(spread * share * (1 - share) + spread**2 / 4)
    return _figure(share, (centre - reach) / (1 + spread), (centre + reach) / (1 + spread))


def _mean(values: Sequence[Sequence[float]]) -> Figure:
    """The mean over all positions. The interval resamples terms, whose positions are not independent."""

    def mean(totals: Sequence[tuple[float, float]]) -> float:
        return sum(total for total, _ in totals) / sum(count for _, count in totals)

    totals = [(sum(own), len(own)) for own in values]
    return _figure(mean(totals), *_middle(sorted(map(mean, _resamples(totals)))))


def _drift(stated: Sequence[tuple[float, float]]) -> float:
    """Expected calibration error, over ten bins of confidence."""
    bins = [0.0] * 10
    for confidence, hit in stated:
        bins[min(int(confidence * 10), 9)] += hit - confidence
    return sum(map(abs, bins)) / len(stated)


def _resamples(items: Sequence[tuple[float, float]]) -> list[list[tuple[float, float]]]:
    chance = random.Random(0)
    return [chance.choices(items, k=len(items)) for _ in range(RESAMPLES)]


def _middle(ordered: list[float]) -> tuple[float, float]:
    return ordered[len(ordered) // 40], ordered[-1 - len(ordered) // 40]


def _figure(*shares: float) -> Figure:
    return Figure(*(round(100 * max(0.0, share), 1) for share in shares))
