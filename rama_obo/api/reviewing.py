"""From an edited review file to a Result that holds the curator's decisions. No model is involved."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rama_obo.api.result import Result
from rama_obo.errors import RamaError, warn
from rama_obo.ontology import Ontology
from rama_obo.placement.duplicates import DuplicateFinder, same_name
from rama_obo.placement.hierarchy import Hierarchy
from rama_obo.placement.identity import identify
from rama_obo.placement.names import Names
from rama_obo.placement.settling import settle
from rama_obo.readers import load_ontology
from rama_obo.readers.tables import read_rows
from rama_obo.readers.tables.cells import parent_name
from rama_obo.values.suggestions import Suggestion
from rama_obo.writers import stored
from rama_obo.writers.review import SEPARATOR, cell, typed

REQUIRED = ("id", "parent_id", "accept")
YES = {"yes", "y", "true", "1", "x", "ok", "accept", "accepted", "✓", "✔"}
NO = {"", "no", "n", "false", "0", "-", "reject", "rejected"}


class Line(NamedTuple):
    """A row of the review file."""

    where: str
    id: str = ""
    label: str = ""
    rank: str = ""
    parent_id: str = ""
    parent_label: str = ""
    accept: str = ""
    move_children: str = ""
    child_ids: str = ""

    def error(self, problem: str) -> RamaError:
        return RamaError(f"{self.where}: {self.label or self.id}: {problem}")

    def says_yes(self, column: str) -> bool:
        answer = getattr(self, column).casefold()
        if answer not in YES | NO:
            raise self.error(f"{column} must be yes or empty, not {getattr(self, column)!r}")
        return answer in YES


def load_review(
    ontology: object, path: str | os.PathLike[str], *, folder: str | os.PathLike[str] | None = None
) -> Result:
    """Read an edited review file. `folder` is where `suggest` wrote, if the file is no longer there."""
    lines = [line for line in _lines(path) if line.says_yes("accept") | line.says_yes("move_children")]
    entries, rough = stored.load(Path(folder or Path(path).parent) / stored.NAME)
    review = _Review(load_ontology(ontology), entries)
    return Result(review.ontology, tuple(review.decide(lines)), rough)


def _lines(path: str | os.PathLike[str]) -> Iterator[Line]:
    header, *rows = read_rows(path)
    names = [re.sub(r"[\s-]+", "_", heading.strip().casefold()) for heading in header.cells]
    if missing := [name for name in REQUIRED if name not in names]:
        raise RamaError(f"{path}:{header.number}: not a review file: it has no column {missing[0]!r}")
    if repeated := [name for name in Line._fields if names.count(name) > 1]:
        raise RamaError(f"{path}:{header.number}: there are two columns {repeated[0]!r}")
    places = {name: names.index(name) for name in Line._fields[1:] if name in names}
    for row in rows:
        cells = {name: typed(row.cell(place)) for name, place in places.items()}
        if cells["id"] != header.cell(places["id"]):  # the header again, where two files were joined
            yield Line(f"{path}:{row.number}", **cells)


class _Review:
    def __init__(self, ontology: Ontology, entries: list[Suggestion]) -> None:
        """IDs are checked afresh, since the ontology may have changed since `suggest` ran."""
        self.ontology = ontology
        finder = DuplicateFinder(ontology)
        rows = identify(finder, [entry.term for entry in entries])
        self.names = Names(finder, rows)
        self.hierarchy = Hierarchy(ontology)
        self.entries = {
            row.key: replace(entry, term=row.term, existing=row.existing, barred=row.barred)
            for row, entry in zip(rows, entries, strict=True)
        }
        self.twins = {row.key: row.same_as for row in rows if row.same_as}

    def decide(self, lines: list[Line]) -> list[Suggestion]:
        keyed = [(self._key(line), line) for line in lines]
        accepted = [(key, line) for key, line in keyed if line.says_yes("accept")]
        for key, line in accepted:  # a duplicate that is wanted after all no longer stands for its twin
            if twin := self.twins.pop(key, ""):
                warn(f"{line.where}: {line.label} is added, although {twin} has the same label")
        for key, line in accepted:
            self._add(key, parents=[self._link(line, key, parent) for parent in self._parents(key, line)])
        for key, line in keyed:
            if line.says_yes("move_children"):
                children = list(self._children(line))
                for child in children:
                    self._link(line, child, key)
                self._add(key, children=children)
        return self._settled({key: line.where for key, line in keyed})

    def _settled(self, places: dict[str, str]) -> list[Suggestion]:
        entries = settle(self.names, list(self.entries.values()))
        for key, entry in zip(self.entries, entries, strict=True):
            for note in entry.notes:
                warn(f"{places[key]}: {entry.label}: {note}")
        return [replace(entry, notes=(*map(str, entry.matches), *entry.notes)) for entry in entries]

    def _key(self, line: Line) -> str:
        namesakes = self.names.by_label.get(same_name(line.label), []) if not line.id else []
        row = namesakes[0] if len(namesakes) == 1 else self.names.by_id.get(self.ontology.to_id(line.id))
        if row is None:
            raise line.error(f"no suggested term has the ID {line.id!r}; add terms and IDs in the term table")
        if row.barred:
            raise line.error(f"cannot be accepted: {row.barred}; correct the term table and run `suggest` again")
        if line.label and cell(line.label) != cell(row.term.label):
            if self.names.by_label.get(same_name(line.label), [row])[0].term.label != row.term.label:
                raise line.error(
                    f"{line.id} is {row.term.label!r}: the file is of another run, or its rows are mixed up"
                )
            warn(f"{line.where}: the label stays {row.term.label!r}; to make it {line.label!r}, edit the term table")
        return row.key

    def _add(self, key: str, parents: Sequence[str] = (), children: Sequence[str] = ()) -> None:
        entry = self.entries[key]
        accepted, moved = dict.fromkeys([*entry.accepted, *parents]), dict.fromkeys([*entry.moved, *children])
        self.entries[key] = replace(entry, accepted=tuple(accepted), moved=tuple(moved))

    def _link(self, line: Line, child: str, parent: str) -> str:
        if not self.hierarchy.add_unless_cycle(child, parent):
            cycle = [child, parent, *(above for _, above in self.hierarchy.path(parent, child))]
            names = [self.names.label(term_id) or term_id for term_id in cycle]
            raise line.error(f"this makes a cycle: {' -> '.join(names if len(names) < 9 else [*names[:7], '...'])}")
        return parent

    def _resolve(self, line: Line, role: str, text: str) -> str:
        found = self.names.resolve(text)
        found = found if found.id else self.names.resolve(parent_name(text))
        if not found.id:
            raise line.error(f"the {role} {text!r} {found.problem}")
        return self.twins.get(found.id, found.id)

    def _parents(self, key: str, line: Line) -> list[str]:
        texts = _split(line.parent_id) or ([line.parent_label] if line.parent_label else [])
        if not texts:
            raise line.error("accepted, but parent_id is empty")
        parents = [self._resolve(line, "parent", text) for text in texts]
        if line.parent_label and cell(line.parent_label) not in (cell(self.names.label(parent)) for parent in parents):
            self._check_label(self.entries[key], line, parents)
        return parents

    def _check_label(self, entry: Suggestion, line: Line, parents: list[str]) -> None:
        """A parent_label left over after typing a new parent_id is harmless. One typed beside the old ID is not."""
        offered = {cell(candidate.parent_label) for candidate in entry.candidates}
        same_id = any([c.parent_id] == parents and str(c.rank or "") == line.rank for c in entry.candidates)
        if not same_id and cell(line.parent_label) in offered:
            return
        named = self.names.resolve(line.parent_label).id
        if named and named not in parents:
            raise line.error(f"parent_id is {line.parent_id} but parent_label names {named}; clear the one not meant")
        if same_id and not named:
            warn(f"{line.where}: parent_label is ignored, and the parent is {self.names.describe(parents[0])}")

    def _children(self, line: Line) -> Iterator[str]:
        if not line.child_ids:
            raise line.error("move_children is set, but child_ids is empty")
        for text in _split(line.child_ids):
            child = self._resolve(line, "child", text)
            if self.ontology.is_imported(child):
                raise line.error(
                    f"the child {self.names.describe(child)} is not this ontology's own, so it cannot move"
                )
            yield child


def _split(text: str) -> list[str]:
    return [part.strip() for part in text.split(SEPARATOR) if part.strip()]
