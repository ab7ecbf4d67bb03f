"""The table that `rama-obo verify` writes."""

from collections.abc import Iterable

from rama_obo.verifier import Verdict
from rama_obo.writers.review import sheet


def render(verdicts: Iterable[Verdict]) -> str:
    rows = ((child, parent, score, "yes" if is_a else "no") for child, parent, score, is_a in verdicts)
    return sheet(Verdict._fields, rows, digits=".4f")
