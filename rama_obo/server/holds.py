"""Holds, as an agent meets them. Naming a parent lifts none: it must answer each by its key, and give a reason.

The key is made from the hold's own words. So only an agent that was shown the hold has it, and it lifts no other.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rama_obo.errors import RamaError
from rama_obo.ontology import ROOT, reachable
from rama_obo.server.wording import Answer, matched, named
from rama_obo.values.suggestions import Suggestion, Suggestions

Reasons = Mapping[str, str]  # by key


def _key(entry: Suggestion, hold: str) -> str:
    return hashlib.sha256(f"{entry.label}\0{hold}".encode()).hexdigest()[:6]


def held(entry: Suggestion) -> list[Answer]:
    return [{"key": _key(entry, hold), "hold": hold} for hold in entry.holds]


def _with_far_moves(result: Suggestions) -> Iterator[Suggestion]:
    """A move that only puts a term in between is harmless. Any other changes what the child is a kind of."""
    ontology = result.ontology
    parents = {entry.id: (*entry.accepted, *ontology.parents(entry.id)) for entry in result}
    for entry in result:
        holds = tuple(
            f"{named(ontology, child)} would become a kind of {named(ontology, above)}, which it is not now"
            for child in entry.moved
            for above in sorted(reachable([entry.id], lambda each: parents.get(each, ())))
            if above not in (*result.new, ROOT, *ontology.ancestors(child))
        )
        yield replace(entry, holds=(*entry.holds, *holds), notes=(*entry.notes, *holds))


def lifted(result: Suggestions, reasons: Sequence[Reasons]) -> tuple[Suggestion, ...]:
    """The entries with the reasons among their notes, for the curator. If a hold has none, all are refused."""
    pairs = list(zip(_with_far_moves(result), reasons, strict=True))
    if open_holds := [line for entry, given in pairs for line in _open(result, entry, given)]:
        raise RamaError(
            "nothing was written, because of these holds:\n"
            + "\n".join(open_holds)
            + "\nLeave out a term that exists already, or correct it. Only where you have made sure that a hold is "
            'mistaken, give that term `overrides`: [{"key": ..., "reason": ...}]. The curator will read the reason.'
        )
    return tuple(replace(entry, notes=tuple(_notes(entry, given))) for entry, given in pairs)


def _open(result: Suggestions, entry: Suggestion, reasons: Reasons) -> list[str]:
    about = {str(match): matched(result, match.id) for match in entry.matches}
    return [
        f"- {entry.label} [key {_key(entry, hold)}]: {hold}"
        + (f" {json.dumps(about[hold], ensure_ascii=False)}" if about.get(hold) else "")
        for hold in entry.holds
        if _key(entry, hold) not in reasons
    ]


def _notes(entry: Suggestion, reasons: Reasons) -> Iterator[str]:
    for note in entry.notes:
        yield note
        if note in entry.holds:
            yield f"overridden by the agent: {reasons[_key(entry, note)]}"
