"""The terms that the engine or a judge takes a new term for, beside those that its names give away."""

from collections.abc import Callable, Iterable, Iterator

from rama_obo.values.match import Match
from rama_obo.values.ranking import Ranking


def suspects(
    ranking: Ranking, known: Iterable[Match], label: Callable[[str], str], is_told_apart: Callable[[str], bool]
) -> Iterator[Match]:
    """A curator who puts a term under or over another has told the two apart, which outweighs likeness alone."""
    meant, judged = ranking.same_meaning, ranking.judgement.same_as if ranking.judgement else ""
    if meant and not is_told_apart(meant) and all(match.id != meant for match in known):
        yield Match("meaning", meant, label(meant), label(meant))
    if judged:
        yield Match("judge", judged, label(judged), label(judged))
