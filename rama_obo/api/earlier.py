"""The decisions that an output folder holds, for `suggest` to keep."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rama_obo.api.review_file import ReviewFile
from rama_obo.api.review_lines import Line, read_lines
from rama_obo.errors import RamaError
from rama_obo.placement.deciding import Decider
from rama_obo.placement.references import References
from rama_obo.values.decision import Decision
from rama_obo.values.suggestions import Suggestion
from rama_obo.writers import decisions, record, review, stored
from rama_obo.writers.folder import Folder


class Earlier(NamedTuple):
    entries: Sequence[Suggestion] = ()  # of the folder's last run, with every decision that was made since
    lost: Sequence[str] = ()  # the edits that cannot be used, and why
    digests: frozenset[str] = frozenset()  # of the files that were read
    has_remarks: bool = False  # whether the review file has text of the curator's own


def read_earlier(references: References, folder: Path) -> Earlier:
    """Where two files decide on one term, the newer counts."""
    paths = sorted(Folder(folder).reviewed(), key=lambda path: path.stat().st_mtime)
    if not paths:
        return Earlier()
    digests = frozenset(map(record.digest_of, paths))
    lost: list[str] = []
    changes: dict[str, Decision | None] = {}
    try:
        results = stored.load(folder / stored.NAME)
        decider, lines = Decider(references.ontology, results.entries, references), []
        for path in paths:
            if path.name == review.NAME:
                lines = list(read_lines(path))
                said = _in_review_file(ReviewFile(path, lines, decider, results.run), lost)
            else:
                said = _as_patched(path, decider)
            changes |= {key: decision for key, decision in said if decision != decider.entries[key].decision}
    except RamaError as error:
        raise RamaError(
            f"{paths[-1]} has been edited, and its decisions cannot be kept ({error}); "
            "mend it, choose another folder with -o, or discard the edits with --overwrite"
        ) from error
    entries = [replace(entry, decision=changes.get(key, entry.decision)) for key, entry in decider.entries.items()]
    return Earlier(entries, lost, digests, _has_remarks(lines, entries))


def _in_review_file(file: ReviewFile, lost: list[str]) -> Iterator[tuple[str, Decision | None]]:
    if not file.terms:
        raise RamaError("it has no row of any term")
    lost += file.check_unknown()
    yield from file.deleted().items()
    for key in file.terms:
        try:
            yield key, file.decision(key)
        except RamaError as error:
            lost.append(f"{error}; so the decision is not kept")


def _as_patched(path: Path, decider: Decider) -> Iterator[tuple[str, Decision | None]]:
    found = decisions.load(path)
    return ((key, found[e.id, e.label]) for key, e in decider.entries.items() if (e.id, e.label) in found)


def _has_remarks(lines: Sequence[Line], entries: Sequence[Suggestion]) -> bool:
    notes = (note for entry in entries for note in (*entry.notes, entry.shortfall, *(c.note for c in entry.candidates)))
    written = {part for note in notes for part in " ".join(note.split()).split("; ")}
    noted = (part for line in lines if line.note for part in line.note.split("; "))
    return any(line.has_own_cells for line in lines) or not written.issuperset(noted)
