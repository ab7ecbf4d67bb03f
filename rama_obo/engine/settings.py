"""What a model is made of and how it is trained. A preset is a named choice of these."""

from dataclasses import dataclass, replace
from typing import Any

from rama_obo.errors import RamaError

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# "qd-pt" is the query's definition with the parent's term (its label); c is the child and s a sibling.
INTERACTIONS = tuple(f"q{ours}-{role}{theirs}" for role in "pcs" for ours in "td" for theirs in "td")
SELECTED = ("qd-pt", "qt-cd", "qt-st", "qd-sd")


@dataclass(frozen=True)
class Settings:
    encoder: str = DEFAULT_ENCODER
    tune_encoder: bool = False
    seed: int = 0

    # The RAMA network
    interactions: tuple[str, ...] = SELECTED
    unification: bool = True
    state_width: int = 64  # of cached token states; 0 keeps the encoder's own
    label_tokens: int = 12
    definition_tokens: int = 24
    width: int = 48
    codes: int = 2
    heads: int = 2
    dropout: float = 0.0
    epochs: int = 1
    learning_rate: float = 5e-4
    batch_size: int = 32  # queries

    # With evidence, RAMA rescores a shortlist of positions. Without, it scores them all and learns from negatives.
    evidence: bool = True
    pretrained: bool = True  # start from the weights that ship, which were learned on other ontologies
    evidence_width: int = 64
    evidence_epochs: int = 3
    evidence_learning_rate: float = 3e-3
    shortlist: int = 6
    negatives: int = 15

    queries: int = 14_000  # hidden terms to learn from
    candidates: int = 128  # retrieved for each new term; 0 ranks every position
    reach: int = 6  # ancestors of a child that can be the parent in a position with it

    def __post_init__(self) -> None:
        if unknown := set(self.interactions) - set(INTERACTIONS):
            raise RamaError(f"unknown interaction {min(unknown)!r}; choose from {', '.join(INTERACTIONS)}")
        object.__setattr__(self, "interactions", tuple(name for name in INTERACTIONS if name in self.interactions))
        if self.epochs < 0:
            raise RamaError(f"epochs must be 0 or more, not {self.epochs}")


PRESETS = {
    "default": Settings(),
    "best": Settings(
        encoder="sentence-transformers/all-mpnet-base-v2", queries=28_000, evidence_epochs=4, candidates=192
    ),
    "paper": Settings(
        encoder="distilbert/distilbert-base-uncased",
        tune_encoder=True,
        state_width=0,
        label_tokens=32,
        definition_tokens=80,
        width=256,
        codes=16,
        heads=8,
        dropout=0.1,
        epochs=100,
        learning_rate=5e-5,
        batch_size=16,
        evidence=False,
        pretrained=False,
        candidates=0,
        reach=32,
    ),
}


def choose_settings(preset: str = "default", **changes: Any) -> Settings:
    """A preset with those of `changes` that are not None."""
    if preset not in PRESETS:
        raise RamaError(f"unknown preset {preset!r}; choose from {', '.join(PRESETS)}")
    chosen = replace(PRESETS[preset], **{name: value for name, value in changes.items() if value is not None})
    if chosen.pretrained and chosen.evidence_width != Settings.evidence_width:  # a stored model may have both
        raise RamaError("the starting weights do not fit this evidence_width; set pretrained=False")
    return chosen


def parse_interactions(text: str) -> tuple[str, ...]:
    """A list with commas, or "all", or "none"."""
    names = tuple(text.lower().replace(",", " ").split())
    return INTERACTIONS if names == ("all",) else () if names == ("none",) else names
