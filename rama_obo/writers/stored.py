"""suggestions.json: the results for programs, and all that `patch` needs beside the review file."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from rama_obo.errors import RamaError
from rama_obo.identifiers import to_iri
from rama_obo.plumbing import limits
from rama_obo.values.decision import Decision
from rama_obo.values.expression import OPERATORS, Compound, Expression
from rama_obo.values.match import Match
from rama_obo.values.new_term import Axiom, Cell, NewTerm
from rama_obo.values.ranking import Judgement
from rama_obo.values.reference_term import Import, ReferenceTerm
from rama_obo.values.suggestions import Candidate, Child, Suggestion, Suggestions

NAME = "suggestions.json"
FORMAT = "rama-obo suggestions"
VERSION = 1
DAMAGED = "damaged; run `rama-obo suggest` again, into another folder"
# Version 0.1.0 kept these facts in notes alone.
_EXISTING = "the ontology has this term, so it can only gain a parent"
_BARRED = "never patched: "
_SAME_DEFINITION = re.compile(r"has the same definition as (\S+)(?: \((.*)\))?, which `robot report` .*")


class Stored(NamedTuple):
    entries: list[Suggestion]
    rough: bool
    run: str  # as in the review file's stamps; version 0.1.0 had none
    review_sha256: str  # of the review file as it was written; only version 0.1.0 kept that here


def render(result: Suggestions) -> str:
    """One term a line."""
    head = {"format": FORMAT, "version": VERSION, "rough": result.rough, "run": result.run}
    head["imports"] = list(map(import_record, result.imports))
    terms = ",\n".join(json.dumps(_record(entry), ensure_ascii=False) for entry in result)
    return f'{json.dumps(head, ensure_ascii=False).removesuffix("}")}, "terms": [\n{terms}\n]}}\n'


def load(path: Path) -> Stored:
    if not path.is_file():
        raise RamaError(
            f"{path}: not found; keep the review file in the folder that `suggest` wrote, or name that with -o"
        )
    document = read(path, FORMAT, VERSION)
    try:
        entries = [_suggestion(record) for record in document["terms"]]
        return Stored(entries, bool(document["rough"]), document.get("run", ""), document.get("review_sha256", ""))
    except (KeyError, TypeError, ValueError) as error:
        raise RamaError(f"{path}: {DAMAGED}") from error


def read(path: Path, format_name: str, version: int) -> dict[str, Any]:
    """A JSON file of ours."""
    try:
        document = json.loads(limits.read_bytes(path))
    except (ValueError, RecursionError) as error:
        raise RamaError(f"{path}: {DAMAGED}") from error
    if not isinstance(document, dict) or document.get("format") != format_name:
        raise RamaError(f"{path}: not written by `rama-obo suggest`")
    if document.get("version") != version:
        raise RamaError(f"{path}: has format version {document.get('version')}, and this rama-obo reads {version}")
    return document


def decision_in(record: dict[str, Any]) -> Decision:
    return Decision(_texts(record["parents"]), _texts(record["moves"]))


def import_record(wanted: Import) -> dict[str, Any]:
    record, term = wanted._asdict(), wanted.term
    del record["term"]
    return {"id": term.id, "iri": to_iri(term.id), "label": term.label, "reference": term.reference, **record}


def _record(entry: Suggestion) -> dict[str, Any]:
    term = entry.term
    return {
        "id": term.id,
        "label": term.label,
        "definition": term.definition,
        "synonyms": term.synonyms,
        "given_parents": term.parents,
        "status": entry.status,
        "existing": entry.existing,
        "barred": entry.barred,
        "holds": entry.holds,
        "accepted": entry.accepted,
        "moved": entry.moved,
        "proposal": vars(entry.proposal),
        "decision": entry.decision and vars(entry.decision),
        "obstacles": entry.obstacles,
        "shortfall": entry.shortfall,
        "needs": entry.needs,
        "notes": entry.notes,
        "matches": [match._asdict() for match in entry.matches],
        "candidates": [_candidate_record(candidate) for candidate in entry.candidates],
        "cells": _cell_records(term.cells),
        "parent_cells": [(parent, cell.header, cell.template, cell.value) for parent, cell in term.parent_cells],
        "axioms": [axiom._asdict() | {"cells": _cell_records(axiom.cells)} for axiom in term.axioms],
        "left_out": term.left_out,
        "namespace": None if term.inherits_namespace else term.namespace,
        "unranked": entry.unranked,
        "reference_terms": [each._asdict() for each in entry.reference_terms],
        **({"judgement": entry.judgement._asdict()} if entry.judgement else {}),
    }


def _cell_records(cells: Iterable[Cell]) -> list[tuple[str, str, str]]:
    return [(cell.header, cell.template, cell.value) for cell in cells]


def _candidate_record(candidate: Candidate) -> dict[str, Any]:
    record = candidate._asdict() | {"children": [child._asdict() for child in candidate.children]}
    del record["attention"]  # large, and only for the report
    return record


def _suggestion(record: dict[str, Any]) -> Suggestion:
    term = NewTerm(
        id=_text(record["id"]),
        label=_text(record["label"]),
        definition=_text(record["definition"]),
        synonyms=_texts(record["synonyms"]),
        parents=tuple(record["given_parents"]),
        cells=_cells(record["cells"]),
        parent_cells=tuple((parent, Cell(*map(_text, cell))) for parent, *cell in record["parent_cells"]),
        axioms=tuple(
            Axiom(_expression(axiom["expression"]), bool(axiom["is_equivalence"]), _cells(axiom["cells"]))
            for axiom in record.get("axioms", ())
        ),
        left_out=_texts(record.get("left_out", ())),
        namespace=_text(record.get("namespace") or ""),
        inherits_namespace=record.get("namespace", "") is None,  # version 0.1.0 gave none
    )
    candidates = tuple(
        Candidate(**each | {"children": tuple(Child(**c) for c in each["children"]), "reasons": tuple(each["reasons"])})
        for each in record["candidates"]
    )
    matches = [Match(**each) for each in record["matches"]]
    for noted in filter(None, map(_SAME_DEFINITION.fullmatch, record["notes"])):
        term_id, label = noted.groups("")
        matches.append(Match("definition", term_id, label, label))
    barred = (note.removeprefix(_BARRED) for note in _texts(record["notes"]) if note.startswith(_BARRED))
    accepted, moved = _texts(record["accepted"]), _texts(record["moved"])
    return Suggestion(
        term,
        record["status"],
        candidates,
        accepted,
        moved,
        matches=tuple(matches),
        notes=_texts(record["notes"]),
        existing=bool(record.get("existing", _EXISTING in record["notes"])),
        barred=_text(record.get("barred", next(barred, ""))),
        holds=_texts(record.get("holds", ())),
        proposal=decision_in(record["proposal"]) if "proposal" in record else Decision(accepted, moved),
        decision=decision_in(record["decision"]) if record.get("decision") else None,
        obstacles=_texts(record.get("obstacles", ())),
        shortfall=_text(record.get("shortfall", "")),
        needs=_texts(record.get("needs", ())),
        judgement=Judgement(**record["judgement"]) if "judgement" in record else None,
        unranked=_texts(record.get("unranked", ())),
        reference_terms=tuple(map(_reference_term, record.get("reference_terms", ()))),
    )


def _reference_term(record: dict[str, Any]) -> ReferenceTerm:
    term_id, label, definition, reference = (_text(record[key]) for key in ("id", "label", "definition", "reference"))
    return ReferenceTerm(term_id, label, definition, reference, _texts(record["below"]))


def _texts(values: Iterable[object]) -> tuple[str, ...]:
    return tuple(map(_text, values))


def _cells(records: list[list[str]]) -> tuple[Cell, ...]:
    return tuple(Cell(_text(header), _text(template), _text(value)) for header, template, value in records)


def _expression(record: Any) -> Expression:
    if isinstance(record, str):
        return record
    operator, operands, relation, number = record
    if operator not in OPERATORS:
        raise ValueError(operator)
    return Compound(operator, tuple(map(_expression, operands)), _text(relation), number and int(number))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    return value
