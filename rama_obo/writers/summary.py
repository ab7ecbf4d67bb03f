"""What the commands print: a short table, and what to do next."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from rama_obo.values.decision import LEFT_OUT
from rama_obo.values.patch import Patch
from rama_obo.values.suggestions import Suggestion, Suggestions
from rama_obo.writers import imports, review, shell, stored, template
from rama_obo.writers.folder import REPORT
from rama_obo.writers.robot_command import robot_command

MOST_LINES = 50
MOST_CHARACTERS = 40


def after_suggest(result: Suggestions, ontology_name: str, folder: Path) -> str:
    counts = Counter(entry.status for entry in result)
    statuses = ", ".join(f"{counts[status]} {status}" for status in ("confident", "review", "duplicate"))
    duplicates = [entry for entry in result if entry.status == "duplicate"]
    others = sorted(
        (entry for entry in result if entry.notes and entry.status != "duplicate"),
        key=lambda e: (not e.barred, not e.holds),
    )
    parts = [_notes(duplicates), _table(result), _notes(others)]
    parts.append(f"{_count(len(result), 'term')}: {statuses}. See {folder / REPORT}")
    if kept := sum(entry.decision is not None for entry in result):
        parts.append(f"Kept your decisions on {_count(kept, 'term')}. --overwrite would discard them.")
    waiting = [entry for entry in result if not (entry.accepted or entry.decision or entry.status == "duplicate")]
    if waiting:
        held = sum(bool(entry.holds or entry.barred) for entry in waiting)
        offer = f"Take every best parent{' of the others' if held else ''} with --accept all, or\nset"
        parts.append(
            f"Waiting for review: {_count(len(waiting), 'term')}{f', {held} held' if held else ''}. "
            f"{offer if held < len(waiting) else 'Set'} `accept` to yes in {folder / review.NAME} and run:\n"
            + shell.command(["rama-obo", "patch", ontology_name, str(folder / review.NAME)])
        )
    return "\n\n".join(filter(None, [*parts, after_patch(result, folder)]))


def after_review(result: Suggestions, review_file: Path, folder: Path) -> str:
    unedited = (
        f"{review_file} is unedited: it accepts just what `suggest` wrote into it.\n"
        f"If you chose parents in {REPORT}, press Save there and name the file that it downloads.\n\n"
    )
    return ("" if result.origin.is_edited else unedited) + after_patch(result, folder)


def after_patch(result: Suggestions, folder: Path) -> str:
    return "\n\n".join(filter(None, [_imports(result), _changes(result.patch, folder)]))


def _imports(result: Suggestions) -> str:
    lines = [_printable(f"  {imports.line(each)}") for each in result.imports[:MOST_LINES]]
    return "\n".join(["To import:", *lines, *_more(len(result.imports), stored.NAME)]) if lines else ""


def _changes(patch: Patch, folder: Path) -> str:
    if not patch:
        return f"Nothing is accepted, so {folder / template.NAME} is empty."
    new = sum(addition.term is not None for addition in patch.additions)
    changes = [f"adds {_count(new, 'term')}"]
    if gaining := len(patch.additions) - new:
        changes.append(f"gives {_count(gaining, 'existing term')} a parent")
    if patch.moves:
        changes.append(f"moves {_count(len(patch.outgrown), 'existing term')}")
    said = f"{folder / template.NAME} {', '.join(changes)}."
    if staying := list(_parents_that_stay(patch)):
        said = "\n".join([*staying, said])
    if command := robot_command(patch, folder):
        return f"{said} To apply it:\n{command}"
    if patch.ontology.source.syntax == "json":
        return (
            f"{said} ROBOT cannot read OBO Graphs JSON. For a command that applies it,\n"
            "run `rama-obo patch` with the OBO or OWL file from which the JSON is made."
        )
    return said


def _parents_that_stay(patch: Patch) -> Iterator[str]:
    for child, outgrown in patch.outgrown.items():
        if others := [patch.label(each) or each for each in patch.ontology.parents(child) if each not in outgrown]:
            yield _printable(f"{patch.label(child)} moves, and keeps its parent {' and '.join(others)} too.")


def _table(result: Suggestions) -> str:
    rows = [("Term", "Best parent", "Confidence", "Status", "In patch"), *map(_row, result[:MOST_LINES])]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join(lines + _more(len(result)))


def _row(entry: Suggestion) -> tuple[str, ...]:
    parent = confidence = in_patch = ""
    if entry.candidates:
        best = entry.candidates[0]
        parent, confidence = _shorten(best.parent_label or best.parent_id), f"{best.confidence:.2f}"
    if entry.accepted:
        other = f"with {'your' if entry.decision else 'the given'} parent"
        in_patch = "yes" if entry.candidates and best.parent_id in entry.accepted else other
    elif entry.obstacles and entry.wanted.parents and not entry.existing:
        in_patch = "waits"
    elif entry.decision == LEFT_OUT:
        in_patch = "left out"
    elif entry.holds and entry.status != "duplicate":
        in_patch = "held"
    return _shorten(entry.label), parent, confidence, entry.status, in_patch


def _notes(noted: list[Suggestion]) -> str:
    lines = [_printable(f"{entry.label}: {'; '.join(entry.notes)}") for entry in noted[:MOST_LINES]]
    return "\n".join(lines + _more(len(noted)))


def _more(count: int, file: str = review.NAME) -> list[str]:
    return [f"... and {count - MOST_LINES} more in {file}"] if count > MOST_LINES else []


def _shorten(text: str) -> str:
    return _printable(text if len(text) <= MOST_CHARACTERS else text[: MOST_CHARACTERS - 3] + "...")


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
