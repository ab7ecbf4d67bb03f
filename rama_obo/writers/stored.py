"""suggestions.json: the results for programs, and all that `patch` needs beside the review file."""

import hashlib
import json
from pathlib import Path
from typing import Any

from rama_obo.errors import RamaError
from rama_obo.plumbing import limits
from rama_obo.values.match import Match
from rama_obo.values.new_term import Cell, NewTerm
from rama_obo.values.suggestions import Candidate, Child, Suggestion, Suggestions

NAME = "suggestions.json"
FORMAT = "rama-obo suggestions"
VERSION = 1


def render(result: Suggestions, review_file: str) -> str:
    """One term a line, after a head that records the review file as it was written."""
    head = {"format": FORMAT, "version": VERSION, "review_sha256": _digest(review_file.encode()), "rough": result.rough}
    terms = ",\n".join(json.dumps(_record(entry), ensure_ascii=False) for entry in result)
    return f'{json.dumps(head).removesuffix("}")}, "terms": [\n{terms}\n]}}\n'


def is_as_written(review_file: Path) -> bool:
    """Whether the review file is known to be unedited."""
    try:
        return _read(review_file.with_name(NAME)).get("review_sha256") == _digest(review_file.read_bytes())
    except RamaError:
        return False


def load(path: Path) -> tuple[list[Suggestion], bool]:
    """The suggestions with nothing accepted, and whether their confidences are rough."""
    document = _read(path)
    try:
        return [_suggestion(record) for record in document["terms"]], bool(document["rough"])
    except (KeyError, TypeError, ValueError) as error:
        raise RamaError(f"{path}: damaged; run `rama-obo suggest` again") from error


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read(path: Path) -> dict[str, Any]:
    if not path.exists():
        raise RamaError(
            f"{path}: not found; keep the review file in the folder that `suggest` wrote, or name that with -o"
        )
    try:
        document = json.loads(limits.read_bytes(path))
    except (ValueError, RecursionError) as error:
        raise RamaError(f"{path}: damaged; run `rama-obo suggest` again") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise RamaError(f"{path}: not written by `rama-obo suggest`")
    if document.get("version") != VERSION:
        raise RamaError(f"{path}: has format version {document.get('version')}, and this rama-obo reads {VERSION}")
    return document


def _record(entry: Suggestion) -> dict[str, Any]:
    term = entry.term
    return {
        "id": term.id,
        "label": term.label,
        "definition": term.definition,
        "synonyms": term.synonyms,
        "given_parents": term.parents,
        "status": entry.status,
        "accepted": entry.accepted,
        "moved": entry.moved,
        "notes": entry.notes,
        "matches": [match._asdict() for match in entry.matches],
        "candidates": [_candidate_record(candidate) for candidate in entry.candidates],
        "cells": [(cell.header, cell.template, cell.value) for cell in term.cells],
        "parent_cells": [(parent, cell.header, cell.template, cell.value) for parent, cell in term.parent_cells],
    }


def _candidate_record(candidate: Candidate) -> dict[str, Any]:
    record = candidate._asdict() | {"children": [child._asdict() for child in candidate.children]}
    del record["attention"]  # large, and only for the report
    return record


def _suggestion(record: dict[str, Any]) -> Suggestion:
    term = NewTerm(
        id=_text(record["id"]),
        label=_text(record["label"]),
        definition=_text(record["definition"]),
        synonyms=tuple(map(_text, record["synonyms"])),
        parents=tuple(record["given_parents"]),
        cells=tuple(Cell(*map(_text, cell)) for cell in record["cells"]),
        parent_cells=tuple((parent, Cell(*map(_text, cell))) for parent, *cell in record["parent_cells"]),
    )
    candidates = tuple(
        Candidate(**each | {"children": tuple(Child(**c) for c in each["children"]), "reasons": tuple(each["reasons"])})
        for each in record["candidates"]
    )
    return Suggestion(term, record["status"], candidates, matches=tuple(Match(**each) for each in record["matches"]))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    return value
