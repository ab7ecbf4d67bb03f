"""Output folders that have no record, as those of version 0.1.0.

Their files are taken over. As an edit cannot be ruled out, the first run that writes there keeps them in an archive.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import get_args

from rama_obo.errors import RamaError
from rama_obo.values.suggestions import Status, Suggestion, lasting_ids
from rama_obo.writers import kgcl, markdown, review, stored, template
from rama_obo.writers.annotations import given_cells
from rama_obo.writers.record import EDITED, Record, digest_of


def infer_record(folder: Path, patches: Iterable[str], results: Iterable[str]) -> Record:
    """`patches` and `results` name the files that both commands write, and those that only `suggest` does."""
    try:
        stored_results = stored.load(folder / stored.NAME)
    except RamaError:  # the folder is the user's, or else `write_patches` alone wrote it
        table = folder / markdown.NAME
        is_ours = table.is_file() and table.read_bytes().startswith(markdown.HEADER.encode())
        return Record(_digests(folder, patches if is_ours else ()), {})
    files = _digests(folder, [*patches, *results])
    if review.NAME in files:
        files[review.NAME] = stored_results.review_sha256 or EDITED
    if template.NAME in files and not _is_patch_of(stored_results.entries, folder):
        files[template.NAME] = EDITED
    return Record(files, lasting_ids(stored_results.entries))


def _digests(folder: Path, names: Iterable[str]) -> dict[str, str]:
    return {name: digest_of(folder / name) for name in names if (folder / name).is_file()}


def _is_patch_of(entries: Iterable[Suggestion], folder: Path) -> bool:
    """Whether some review of these suggestions gives patch.tsv, as far as can be told without the ontology."""
    by_id = defaultdict(list)
    for entry in entries:
        by_id[_local(entry.id)].append(entry)
    try:
        with (folder / template.NAME).open(encoding="utf-8", newline="") as file:
            header, _, *rows = csv.reader(file, delimiter="\t", escapechar="\\")
        place = len(header) - 1 - header[::-1].index("Parent")
    except (ValueError, csv.Error):
        return False
    changes = folder / kgcl.JSON_NAME
    if changes.is_file() and changes.read_bytes().count(b'"@type": "EdgeCreation"') != len(rows):
        return False
    return all(
        len(row) == len(header) > 4
        and (row[-1] == "moved" or any(_is_row_of(entry, row, place) for entry in by_id[_local(row[0])]))
        for row in rows
    )


def _is_row_of(entry: Suggestion, row: list[str], parent_place: int) -> bool:
    *texts, parent_label, confidence, status = row[1:parent_place] + row[parent_place + 1 :]
    written = set(filter(None, texts))
    own = set() if entry.existing or not written else {cell.value for cell in given_cells(entry.term) if cell.value}
    offered = {(_local(c.parent_id), c.parent_label, f"{c.confidence:.3f}") for c in entry.candidates}
    return (
        own <= written <= own | {cell.value for _, cell in entry.term.parent_cells}
        and (not confidence or (_local(row[parent_place]), parent_label, confidence) in offered)
        and status in get_args(Status)
    )


def _local(term_id: str) -> str:
    """What an ID has in common with its IRI."""
    return re.split(r"[\W_]", term_id)[-1]
