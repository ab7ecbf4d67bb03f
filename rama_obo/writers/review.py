"""suggestions.tsv, the file that a curator edits, and positions.tsv. Both are meant for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rama_obo.values.suggestions import Candidate, Suggestion, Suggestions
from rama_obo.writers import stamps

NAME = "suggestions.tsv"
YES = "yes"
CHOSEN, LEFT_OUT = "chosen", "left out"  # the marks of a curator's decision
SEPARATOR = "|"
FORMULA_STARTS = ("=", "+", "-", "@")


class Row(NamedTuple):
    """A row of the review file."""

    id: str
    label: str
    rank: int | None
    parent_id: str
    parent_label: str
    confidence: float | None
    status: str
    accept: str
    note: str
    move_children: str
    child_ids: str
    child_labels: str
    decision: str
    stamp: str


def render(result: Suggestions) -> str:
    """Excel takes a file for UTF-8 only by its byte-order mark, which ASCII can do without."""
    text = sheet(Row._fields, (row for entry in result for row in rows(result, entry)))
    return text if text.isascii() else f"\ufeff{text}"


def render_positions(result: Suggestions) -> str | None:
    table = [(entry.id, rank, *position) for entry in result for rank, position in enumerate(entry.positions, 1)]
    return sheet(("id", "rank", "parent_id", "child_id", "score"), table, digits=".6g") if table else None


def rows(result: Suggestions, entry: Suggestion) -> Iterator[Row]:
    """One row for each candidate, in order; then one for each given or wanted parent that is none; and never no row."""
    candidates = {candidate.parent_id: candidate for candidate in entry.candidates}
    parent_ids = list(dict.fromkeys([*candidates, *entry.unranked, *entry.wanted.parents])) or [""]
    decision = entry.decision
    marks = (dict.fromkeys(decision.parents, CHOSEN) or {parent_ids[0]: LEFT_OUT}) if decision else {}
    moved = decision.moves if decision else entry.moved
    stamp = str(stamps.Stamp(result.run, stamps.checksum(entry.accepted, moved)))
    for number, parent_id in enumerate(parent_ids):
        candidate = candidates.get(parent_id)
        notes = [*((*entry.notes, entry.shortfall) if number == 0 else ()), candidate.note if candidate else ""]
        moves = bool(moved) and parent_id == (entry.wanted.parents or parent_ids)[0]
        children = moved if moves else _proposed_children(candidate)
        yield Row(
            id=entry.id,
            label=entry.label,
            rank=candidate.rank if candidate else None,
            parent_id=parent_id,
            parent_label=result.label(parent_id),
            confidence=candidate.confidence if candidate else None,
            status=entry.status,
            accept=YES if parent_id in entry.accepted else "",
            note="; ".join(filter(None, notes)),
            move_children=YES if moves else "",
            child_ids=SEPARATOR.join(children),
            child_labels=SEPARATOR.join(map(result.label, children)),
            decision=marks.get(parent_id, ""),
            stamp=stamp,
        )


def cell(value: str | float | None, digits: str = ".3f") -> str:
    """A value on one line, behind an apostrophe where a spreadsheet would take it for a formula."""
    if not isinstance(value, str):
        return "" if value is None else format(value, "d" if isinstance(value, int) else digits)
    text = " ".join(value.replace("\0", " ").split())  # Python 3.10 cannot write a NUL as CSV
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text


def typed(text: str) -> str:
    """A cell's text without the apostrophe that `cell` put before it."""
    return text[1:] if text[:1] == "'" and text.startswith(FORMULA_STARTS, 1) else text


def _proposed_children(candidate: Candidate | None) -> tuple[str, ...]:
    return tuple(child.id for child in candidate.children if child.proposed) if candidate else ()


def sheet(header: Sequence[str], table: Iterable[Sequence[str | float | None]], digits: str = ".3f") -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(header)
    writer.writerows([cell(value, digits) for value in row] for row in table)
    return text.getvalue()
