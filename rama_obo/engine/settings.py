"""What a model is made of and how it is trained. A preset is a named choice of these."""

from dataclasses import dataclass, replace
from typing import Any

from rama_obo.errors import RamaError, warn

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
REVISIONS = {DEFAULT_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"}  # what the shipped weights were learned on
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# "qd-pt" is the query's definition with the parent's term (its label); c is the child and s a sibling.
INTERACTIONS = tuple(f"q{ours}-{role}{theirs}" for role in "pcs" for ours in "td" for theirs in "td")
SELECTED = ("qd-pt", "qt-cd", "qt-st", "qd-sd")
SHORTLIST = 6
_OF_THE_PAPER_NETWORK = {
    *("tune_encoder", "interactions", "unification", "state_width", "label_tokens", "definition_tokens"),
    *("width", "codes", "heads", "dropout", "epochs", "learning_rate", "batch_size"),
}


@dataclass(frozen=True)
class Settings:
    encoder: str = DEFAULT_ENCODER
    tune_encoder: bool = False
    seed: int = 0

    # The paper's network, which learns from the ontology alone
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

    # With evidence, that network rescores a shortlist of positions, if any. Without, it scores them all.
    evidence: bool = True
    pretrained: bool = True  # start from the weights that ship, which were learned on other ontologies
    evidence_width: int = 128
    evidence_epochs: int = 3
    evidence_learning_rate: float = 2e-3
    shortlist: int = 0
    negatives: int = 15

    queries: int = 6_000  # hidden terms to learn from
    candidates: int = 128  # retrieved for each new term; 0 ranks every position
    reach: int = 6  # ancestors of a child that can be the parent in a position with it

    def __post_init__(self) -> None:
        if unknown := set(self.interactions) - set(INTERACTIONS):
            raise RamaError(f"unknown interaction {min(unknown)!r}; choose from {', '.join(INTERACTIONS)}")
        object.__setattr__(self, "interactions", tuple(name for name in INTERACTIONS if name in self.interactions))
        if self.epochs < 0:
            raise RamaError(f"epochs must be 0 or more, not {self.epochs}")

    @property
    def has_paper_network(self) -> bool:
        return bool(self.shortlist) or not self.evidence

    @property
    def kept_states(self) -> int | None:
        """The width of the token states that must be kept: none but for the paper's network."""
        return self.state_width if self.has_paper_network else None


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
    changes = {name: value for name, value in changes.items() if value is not None}
    if not _OF_THE_PAPER_NETWORK.isdisjoint(changes):  # it is asked for, so it must run
        changes.setdefault("shortlist", PRESETS[preset].shortlist or SHORTLIST)
    chosen = replace(PRESETS[preset], **changes)
    if chosen.pretrained and chosen.evidence_width != Settings.evidence_width:
        warn(
            f"the shipped weights need an evidence_width of {Settings.evidence_width}, so training starts without them"
        )
        return replace(chosen, pretrained=False)
    return chosen


def parse_interactions(text: str) -> tuple[str, ...]:
    """A list with commas, or "all", or "none"."""
    names = tuple(text.lower().replace(",", " ").split())
    return INTERACTIONS if names == ("all",) else () if names == ("none",) else names
