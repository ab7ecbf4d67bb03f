"""From an edited review file to a Result that holds the curator's decisions. No model is involved."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from rama_obo.api.belonging import refuse_if_foreign
from rama_obo.api.garbling import is_garbled, ungarbled
from rama_obo.api.result import Result
from rama_obo.api.review_lines import Line, read_lines, split
from rama_obo.errors import warn
from rama_obo.ontology import Ontology, Term
from rama_obo.placement.duplicates import DuplicateFinder, same_name
from rama_obo.placement.hierarchy import Hierarchy
from rama_obo.placement.identity import Row, identify
from rama_obo.placement.merged import merged_since
from rama_obo.placement.names import Names
from rama_obo.placement.settling import settle
from rama_obo.readers import load_ontology
from rama_obo.readers.tables.cells import parent_name
from rama_obo.values.suggestions import Suggestion
from rama_obo.writers import stored
from rama_obo.writers.review import cell


def load_review(
    ontology: object, path: str | os.PathLike[str], *, folder: str | os.PathLike[str] | None = None
) -> Result:
    """Read an edited review file. `folder` is where `suggest` wrote, if the file is no longer there."""
    lines = list(read_lines(path))
    entries, rough, _ = stored.load(Path(folder or Path(path).parent) / stored.NAME)
    review = _Review(load_ontology(ontology), entries)
    return Result(review.ontology, tuple(review.decide(lines)), rough)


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
        self._unusual_ids = [entry.id for entry in entries if not entry.id.isascii()]
        self.merged = merged_since(finder, dict(zip(self.entries, entries, strict=True)))
        self.twins = {row.key: row.same_as for row in rows if row.same_as} | self.merged

    def decide(self, lines: list[Line]) -> list[Suggestion]:
        keyed = list(self._decisions(lines))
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

    def _decisions(self, lines: list[Line]) -> Iterator[tuple[str, Line]]:
        """The lines that ask for something that is not done yet, each with its term's key."""
        rows = {text: row for text in {line.id for line in lines} if (row := self._row_with(text))}
        refuse_if_foreign(lines, {text: self.entries[row.key] for text, row in rows.items()})
        for line in lines:
            if line.says_yes("accept") | line.says_yes("move_children"):
                row = rows.get(line.id) or self._namesake(line)
                if row.key in self.merged:
                    twin = self.names.describe(self.merged[row.key])
                    warn(f"{line.where}: {row.term.label} is left out, as the ontology has it by now: {twin}")
                else:
                    self._check_row(line, row)
                    yield row.key, line

    def _settled(self, places: dict[str, str]) -> list[Suggestion]:
        entries = settle(self.names, list(self.entries.values()))
        for key, entry in zip(self.entries, entries, strict=True):
            for note in entry.notes:
                warn(f"{places[key]}: {entry.label}: {note}")
        return [self._noted(key, entry) for key, entry in zip(self.entries, entries, strict=True)]

    def _noted(self, key: str, entry: Suggestion) -> Suggestion:
        """A curator's yes lifts every hold."""
        holds = () if entry.accepted else entry.holds
        merged = [f"is in the ontology by now, as {self.merged[key]}"] if key in self.merged else []
        notes = dict.fromkeys([*merged, *holds, *map(str, entry.matches), *entry.notes])
        return replace(entry, holds=holds, notes=tuple(notes))

    def _row_with(self, text: str) -> Row | None:
        by_id, to_id = self.names.by_id, self.ontology.to_id
        return by_id.get(to_id(text)) or by_id.get(to_id(ungarbled(text, self._unusual_ids)))

    def _namesake(self, line: Line) -> Row:
        namesakes = [] if line.id else self.names.by_label.get(same_name(line.label), [])
        if len(namesakes) != 1:
            raise line.error(f"no suggested term has the ID {line.id!r}; add terms and IDs in the term table")
        return namesakes[0]

    def _check_row(self, line: Line, row: Row) -> None:
        if row.barred:
            raise line.error(f"cannot be accepted: {row.barred}; correct the term table and run `suggest` again")
        label = row.term.label
        if line.label and cell(line.label) != cell(label) and not is_garbled(line.label, label):
            if self.names.by_label.get(same_name(line.label), [row])[0].term.label != label:
                raise line.error(f"{line.id} is {label!r}: the file is of another run, or its rows are mixed up")
            warn(f"{line.where}: the label stays {label!r}; to make it {line.label!r}, edit the term table")

    @cached_property
    def _unusual_names(self) -> list[str]:
        """The IDs and labels that a spreadsheet can garble."""
        terms: list[Term | Suggestion] = [*self.ontology.live, *self.entries.values()]
        return [name for term in terms for name in (term.id, term.label) if not name.isascii()]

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
        row = self.names.by_id.get(self.ontology.to_id(text))
        if row and row.barred and cell(line.parent_label) == cell(row.term.label):  # its ID is another term's by now
            if row.key not in self.merged:
                raise line.error(f"the {role} {row.term.label!r} cannot be used: {row.barred}")
            return self.merged[row.key]
        found = self.names.resolve(text)
        found = found if found.id else self.names.resolve(parent_name(text))
        if not found.id and (meant := ungarbled(text, self._unusual_names)) != text:
            warn(f"{line.where}: the {role} {text!r} is taken for {meant!r}")
            return self._resolve(line, role, meant)
        if not found.id:
            raise line.error(f"the {role} {text!r} {found.problem}")
        return self.twins.get(found.id, found.id)

    def _parents(self, key: str, line: Line) -> list[str]:
        entry = self.entries[key]
        for candidate in entry.candidates:
            if str(candidate.rank or "") == line.rank:
                line = line._replace(
                    parent_id=ungarbled(line.parent_id, [candidate.parent_id]),
                    parent_label=ungarbled(line.parent_label, [candidate.parent_label]),
                )
        texts = split(line.parent_id) or ([line.parent_label] if line.parent_label else [])
        if not texts:
            raise line.error("accepted, but parent_id is empty")
        parents = [self._resolve(line, "parent", text) for text in texts]
        if line.parent_label and cell(line.parent_label) not in (cell(self.names.label(parent)) for parent in parents):
            self._check_label(entry, line, parents)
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
        for text in split(line.child_ids):
            child = self._resolve(line, "child", text)
            if self.ontology.is_imported(child):
                raise line.error(
                    f"the child {self.names.describe(child)} is not this ontology's own, so it cannot move"
                )
            yield child
