"""What `check` reports."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from rama_obo.errors import RamaError

Kind = Literal[
    "doubtful-parent",
    "no-parent",
    "duplicate",
    "obsolete-parent",
    "redundant-parent",
    "cycle",
    "disjoint-parents",
    "id-clash",
    "temporary-id",
]
Severity = Literal["error", "warning"]


class Suggested(NamedTuple):
    parent_id: str
    parent_label: str
    confidence: float


class Finding(NamedTuple):
    kind: Kind
    severity: Severity
    id: str
    label: str
    message: str
    file: str = ""
    line: int = 0  # 0 where the syntax gives none
    parent_id: str = ""
    other_id: str = ""  # the term that it duplicates, or that makes the parent redundant, or that replaces the parent
    score: float | None = None  # of an edge that the models doubt: the lower, the more they do
    suggestions: tuple[Suggested, ...] = ()


class IncompleteCheck(RamaError):
    """The models could not be had. `findings` holds the faults that need none."""

    def __init__(self, message: str, findings: list[Finding]) -> None:
        super().__init__(message)
        self.findings = findings


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """Errors, other faults, then doubts from the strongest; otherwise as in the file."""
    return sorted(findings, key=lambda f: (f.severity, f.score is not None, f.score, f.line, f.id))
