"""The decisions in a review file: what its rows say beyond what `suggest` wrote."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from rama_obo.api.belonging import refuse_if_foreign
from rama_obo.api.garbling import is_garbled, ungarbled
from rama_obo.api.review_lines import Line, split
from rama_obo.errors import warn
from rama_obo.ontology import Term
from rama_obo.placement.deciding import Decider, at
from rama_obo.placement.duplicates import same_name
from rama_obo.placement.identity import Row, identify
from rama_obo.readers.tables.cells import parent_name
from rama_obo.values.decision import LEFT_OUT, Decision
from rama_obo.values.suggestions import Suggestion, is_temporary
from rama_obo.writers import review, stamps
from rama_obo.writers.review import cell

MOST_NAMED = 10  # terms in one warning


class TermLines(NamedTuple):
    """The lines of one term."""

    lines: list[Line]

    def saying(self, column: str) -> list[Line]:
        return [line for line in self.lines if line.says_yes(column)]

    def marked(self, mark: str) -> list[Line]:
        return [line for line in self.lines if line.decision == mark]

    @property
    def stamp(self) -> stamps.Stamp | None:
        return next(filter(None, (stamps.parse(line.stamp) for line in self.lines)), None)

    def differ_from(self, checksum: str) -> bool:
        """Whether they accept anything else than was written, or say no."""
        parents = [line.parent_id for line in self.saying("accept")]
        moves = [child for line in self.saying("move_children") for child in split(line.child_ids) or [""]]
        says_no = not parents and any(line.accept for line in self.lines)
        return says_no or "" in (*parents, *moves) or stamps.checksum(parents, moves) != checksum

    def hold_a_decision(self) -> bool:
        """Going by the stamp alone."""
        is_marked = bool(self.marked(review.CHOSEN) or self.marked(review.LEFT_OUT))
        return bool(self.stamp and (is_marked or self.differ_from(self.stamp.checksum)))


class ReviewFile:
    """A file is stale if its stamps are of another run than the results. Then only its decisions count."""

    def __init__(self, path: str | os.PathLike[str], lines: Sequence[Line], decider: Decider, run: str) -> None:
        self.path, self.decider, self.names = path, decider, decider.names
        self._run = run
        self._unusual_ids = [entry.id for entry in decider.entries.values() if not entry.id.isascii()]
        self.is_stale = (run_of(lines) or run) != run
        self._ids_now = self._successors() if self.is_stale else {}
        lines = [line._replace(id=self._ids_now[line.id]) if line.id in self._ids_now else line for line in lines]
        rows = {text: row for text in {line.id for line in lines} if (row := self._row_with(text))}
        refuse_if_foreign(lines, {text: decider.entries[row.key] for text, row in rows.items()})
        known: dict[str, list[Line]] = defaultdict(list)
        unknown: dict[str, list[Line]] = defaultdict(list)
        for line in lines:
            row = rows.get(line.id) or (None if line.id else self._namesake(line.label))
            (known[row.key] if row else unknown[line.id]).append(line)
        self.terms = {key: TermLines(group) for key, group in known.items()}
        self._unknown = list(map(TermLines, unknown.values()))

    @property
    def places(self) -> dict[str, str]:
        """For each term, the line that asks for something, or else its first."""
        asking = (
            (key, term.saying("accept") + term.saying("move_children") + term.lines) for key, term in self.terms.items()
        )
        return {key: lines[0].where for key, lines in asking}

    def check_unknown(self) -> list[str]:
        """Refuse a yes for a term that the results lack. In a stale file, name its decision instead."""
        for term in () if self.is_stale else self._unknown:
            for line in term.saying("accept") + term.saying("move_children"):
                raise line.error(f"no suggested term has the ID {line.id!r}; add terms and IDs in the term table")
        lost = (term.lines[0] for term in self._unknown if term.hold_a_decision())
        return [str(line.error("the decision is not taken: the term has changed, or left the table")) for line in lost]

    def deleted(self) -> dict[str, Decision]:
        """Terms whose rows were deleted are left out. A stale file never had those of newer terms."""
        missing = {key: entry for key, entry in self.decider.entries.items() if key not in self.terms}
        if self.is_stale:
            if missing:
                warn(f"{self.path} is of an earlier run and lacks {_some(missing.values())}, left as last suggested")
            return {}
        if accepted := [entry for entry in missing.values() if entry.accepted]:
            warn(f"{self.path} has no rows for {_some(accepted)}; what has none is left out")
        return dict.fromkeys(missing, LEFT_OUT)

    def decision(self, key: str) -> Decision | None:
        """The term's decision under this file, which is the stored one where the file says nothing new."""
        term, entry = self.terms[key], self.decider.entries[key]
        stamp = term.stamp
        if stamp and stamp.run != self._run and not term.hold_a_decision():
            return entry.decision
        accepted = self._said(key, term.saying("accept"))  # checked even if unedited, for a label typed beside the ID
        if term.differ_from(stamp.checksum if stamp else stamps.checksum(entry.accepted, entry.moved)):
            return accepted
        if not stamp:
            return entry.decision
        if term.hold_a_decision():
            return self._said(key, term.marked(review.CHOSEN))
        return None if {line.parent_id for line in term.saying("accept")} <= {*entry.proposal.parents} else accepted

    def _said(self, key: str, lines: Iterable[Line]) -> Decision:
        """The parents of these lines, with the term's moves."""
        moving = self.terms[key].saying("move_children")
        if key in self.decider.merged:  # it is left out, whatever they say
            return Decision(tuple(line.parent_id for line in lines))
        parents = tuple(parent for line in lines for parent in self._parents(key, line))
        return Decision(parents, tuple(child for line in moving for child in self._children(line)))

    def _row_with(self, text: str) -> Row | None:
        by_id, to_id = self.names.by_id, self.decider.ontology.to_id
        return by_id.get(to_id(text)) or by_id.get(to_id(ungarbled(text, self._unusual_ids)))

    def _namesake(self, label: str) -> Row | None:
        namesakes = self.names.by_label.get(same_name(label), [])
        return namesakes[0] if len(namesakes) == 1 else None

    def _successors(self) -> dict[str, str]:
        """For the temporary ID that each term may have had, the ID that it has now."""
        rows = self.decider.rows.values()
        unnumbered = identify(self.names.finder, [replace(row.term, id="") for row in rows])
        return {before.term.id: row.term.id for before, row in zip(unnumbered, rows, strict=True)}

    def _parent_now(self, line: Line) -> str:
        """A parent's temporary ID also changes when it is reworded. Then parent_label has to serve."""
        parent_id = self._ids_now.get(line.parent_id, line.parent_id)
        is_gone = self.is_stale and is_temporary(parent_id) and not self._row_with(parent_id)
        return "" if is_gone and line.decision == review.CHOSEN else parent_id

    @cached_property
    def _unusual_names(self) -> list[str]:
        """The IDs and labels that a spreadsheet can garble."""
        terms: list[Term | Suggestion] = [*self.decider.ontology.live, *self.decider.entries.values()]
        return [name for term in terms for name in (term.id, term.label) if not name.isascii()]

    def _resolve(self, line: Line, role: str, text: str) -> str:
        name = next((each for each in (text, parent_name(text)) if self.names.resolve(each).id), "")
        if not name and (meant := ungarbled(text, self._unusual_names)) != text:
            warn(f"{line.where}: the {role} {text!r} is taken for {meant!r}")
            return self._resolve(line, role, meant)
        row = self._row_with(text)
        with at(line.place):
            return self.decider.resolve(
                role, name or text, may_be_row=not row or cell(line.parent_label) == cell(row.term.label)
            )

    def _parents(self, key: str, line: Line) -> list[str]:
        entry = self.decider.entries[key]
        self._check_term_label(entry, line)
        for candidate in entry.candidates:
            if str(candidate.rank or "") == line.rank:
                line = line._replace(
                    parent_id=ungarbled(line.parent_id, [candidate.parent_id]),
                    parent_label=ungarbled(line.parent_label, [candidate.parent_label]),
                )
        texts = split(self._parent_now(line)) or ([line.parent_label] if line.parent_label else [])
        if not texts:
            raise line.error("accepted, but parent_id is empty")
        parents = [self._resolve(line, "parent", text) for text in texts]
        if line.parent_label and cell(line.parent_label) not in (cell(self.names.label(parent)) for parent in parents):
            self._check_parent_label(entry, line, parents)
        return parents

    def _check_term_label(self, entry: Suggestion, line: Line) -> None:
        label = entry.label
        if line.label and cell(line.label) != cell(label) and not is_garbled(line.label, label):
            if any(row.term.label != label for row in self.names.by_label.get(same_name(line.label), [])[:1]):
                raise line.error(f"{line.id} is {label!r}: the file is of another run, or its rows are mixed up")
            warn(f"{line.where}: the label stays {label!r}; to make it {line.label!r}, edit the term table")

    def _check_parent_label(self, entry: Suggestion, line: Line, parents: list[str]) -> None:
        """A parent_label left over after typing a new parent_id is harmless. One typed beside the old ID is not."""
        offered = {cell(candidate.parent_label) for candidate in entry.candidates}
        offered |= {cell(self.names.label(parent)) for parent in (*entry.wanted.parents, *entry.unranked)}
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
        return (self._resolve(line, "child", text) for text in split(line.child_ids))


def run_of(lines: Iterable[Line]) -> str:
    """The run that wrote a file. Empty if it has no stamps, as in version 0.1.0."""
    return next((stamp.run for line in lines if (stamp := stamps.parse(line.stamp))), "")


def _some(entries: Collection[Suggestion]) -> str:
    labels = [repr(entry.label) for entry in entries][:MOST_NAMED]
    return ", ".join(labels) + (f" and {len(entries) - MOST_NAMED} more" if len(entries) > MOST_NAMED else "")
