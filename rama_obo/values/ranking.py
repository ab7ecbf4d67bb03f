"""What the engine says of one term, before the batch is made consistent."""

from typing import NamedTuple

HIDDEN_SHARE = 0.1  # of an ontology: what training hides at a time, and so the most that one ranking should hide
SHORTLIST = 15  # the parents among which a judge chooses


class RankedParent(NamedTuple):
    """An existing term, or another term of the same batch."""

    id: str
    confidence: float  # calibrated chance that this is a direct parent
    reasons: tuple[str, ...] = ()  # evidence that the network was given and that speaks for this parent
    # Mutual attention, as (start, end, weight in 0..1) over the new term's definition, or its label if it has none.
    attention: tuple[tuple[int, int, float], ...] = ()


class RankedChild(NamedTuple):
    """An existing term that may belong under the new one, if that goes under `parent_id`."""

    id: str
    parent_id: str
    confidence: float


class Position(NamedTuple):
    parent_id: str  # ROOT for a new top-level term
    child_id: str  # empty for a leaf
    score: float


class Judgement(NamedTuple):
    """What a language model said of a term's shortlist."""

    parent_id: str  # empty where it finds that none fits
    same_as: str = ""  # the candidate that it takes to be the same term
    reason: str = ""

    def saying(self, verdict: str) -> str:
        """A note, in which the judge's own words are marked as such."""
        return f'the judge {verdict}: "{self.reason}"' if self.reason else f"the judge {verdict}"


class Ranking(NamedTuple):
    parents: tuple[RankedParent, ...]  # best first; never ROOT; includes every parent that the term came with
    children: tuple[RankedChild, ...] = ()
    positions: tuple[Position, ...] = ()
    confident_from: float = 1.0  # the confidence from which the first parent may be called confident; 1 is never
    judgement: Judgement | None = None
    same_meaning: str = ""  # the existing term that a new one seems to be, in other words
