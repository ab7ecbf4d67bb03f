"""From the parents that an agent chose to a folder of patches."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rama_obo.api.result import Result
from rama_obo.errors import RamaError
from rama_obo.ontology import Ontology
from rama_obo.placement.duplicates import same_name
from rama_obo.readers.tables.cells import read_parent
from rama_obo.server.arguments import ChosenTerm
from rama_obo.server.holds import lifted
from rama_obo.server.wording import Answer, filled
from rama_obo.values.decision import Decision
from rama_obo.values.suggestions import is_temporary
from rama_obo.writers import obo, summary

TEMPORARY_IDS = (
    "TEMP IDs must be replaced before merging. Do not make any up: the curator assigns them, "
    "or starts this server with --id-ranges and --id-range."
)


def next_folder(output: Path, label: str) -> Path:
    """Each patch has its own, such as 003-glacial-lake, so that none replaces another or a curator's edits to it."""
    numbers = [int(found[1]) for each in output.glob("*") if (found := re.match(r"([0-9]{3,6})(-|$)", each.name))]
    return output / "-".join([f"{max(numbers, default=0) + 1:03}", *re.findall("[a-z0-9]+", label[:40].lower())])


def as_chosen(result: Result, terms: Sequence[ChosenTerm]) -> Result:
    """`result` is for `terms`, so its holds are on the very parents that were chosen."""
    if len(result) != len(terms):
        raise RamaError("give each term once, with a label and with all of its parents")
    decisions = {}
    for entry, term in zip(result, terms, strict=True):
        if not entry.term.parents:
            raise RamaError(f"{entry.label}: `parent` names no term")
        children = tuple(_child(result.ontology, text) for text in term.move_children)
        decisions[entry.id] = Decision(entry.term.parents, children)
    decided = result.decide(decisions)
    reasons = [{each.key: each.reason for each in term.overrides} for term in terms]
    return replace(decided, suggestions=lifted(decided, reasons))


def _child(ontology: Ontology, text: str) -> str:
    """Siblings often have neighbouring IDs, so nothing else would show a slip in one."""
    name, label = read_parent(text)
    actual = ontology.label(ontology.to_id(name))
    if label and actual and same_name(label) != same_name(actual):
        raise RamaError(f"the child {name} is {actual!r}, not {label!r}")
    return name


def written(result: Result, folder: Path) -> Answer:
    """The stanzas show how everything that the agent gave was understood."""
    has_temporary_ids = any(is_temporary(entry.id) for entry in result)
    return filled(
        folder=str(folder),
        summary=summary.after_patch(result, folder),
        stanzas=obo.render(result.patch),
        notes=[f"{entry.label}: {note}" for entry in result for note in entry.notes],
        ids=has_temporary_ids and TEMPORARY_IDS,
    )
