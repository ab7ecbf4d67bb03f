"""One row of a term table as a new term."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from rama_obo.identifiers import to_id
from rama_obo.readers.tables.cells import (
    BARE_IDENTIFIER,
    NOTHING,
    GivenParent,
    clean,
    is_expression,
    one_line,
    read_parent,
    unless_placeholder,
)
from rama_obo.readers.tables.columns import Column
from rama_obo.readers.tables.row import STRUCK, UNSAVED, Row
from rama_obo.readers.tables.splitting import split_values
from rama_obo.values.new_term import Cell, NewTerm

Named = dict[Column, list[GivenParent]]  # the parents in each column that has them

SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!)")
STRUCK_IN_MARKDOWN = re.compile(r"~~([^~]+)~~")


class TermRow:
    def __init__(self, row: Row, columns: Sequence[Column]) -> None:
        self.columns = columns
        self.holds = {hold: hold for hold in row.holds}  # one of each kind
        self.note_flaws: dict[Column, str] = {}
        flaws = dict(row.flaws)
        self.texts = {column: self._text(row, column, flaws.get(column.place, "")) for column in columns}
        self.firsts = {column.role: text for column, text in reversed(self.texts.items()) if text}
        self.label = one_line(self.first("label"))
        self.definition = unless_placeholder(self.first("definition"))
        self.class_type = self.first("class type").lower() or "subclass"

    def first(self, role: str) -> str:
        """The first value among the columns with a role."""
        return self.firsts.get(role, "")

    def term(self, origin: str) -> NewTerm:
        """The term, with a cell for every column. Those of the ID and the named parents are left empty."""
        synonyms = [one_line(value) for c in self.columns if c.role == "synonym" for value in self._values(c)]
        synonyms = [synonym for synonym in synonyms if not NOTHING.fullmatch(synonym)]
        named = {column: self._named(column) for column in self.columns if self._states_parents(column)}
        notes = {c: self._named(c) for c in self.columns if c.role == "parent label" and not c.template}
        stated = _paired(named)
        parents = dict.fromkeys(parent.name for parent in stated + self._genus())
        labelled = [p for p in (_paired(named | notes) if notes else stated) if p.label not in ("", p.name)]
        cells, parent_cells = self._cells(named)
        return NewTerm(
            label=self.label,
            definition=self.definition,
            id=to_id(unless_placeholder(one_line(self.first("id")))),
            parents=tuple(parents),
            synonyms=tuple(dict.fromkeys(synonyms)),
            cells=tuple(cells),
            origin=origin,
            parent_cells=tuple(dict.fromkeys(parent_cells)),
            holds=tuple(self.holds.values()),
            parent_labels=tuple(dict.fromkeys((name, label) for name, label in labelled if name in parents)),
            from_template=self.columns[0].from_template,
        )

    def _text(self, row: Row, column: Column, flaw: str) -> str:
        """What a cell says. A flaw in one that goes into the patch holds the row."""
        text = clean(row.cell(column.place))
        if SPREADSHEET_ERROR.fullmatch(text):
            text, flaw = "", "" if text == "#N/A" else f"is the error {text}"  # the first is a look-up with no match
        elif flaw == UNSAVED and column.role != "label":
            text = ""
        elif STRUCK_IN_MARKDOWN.search(text):
            text, flaw = STRUCK_IN_MARKDOWN.sub(r"\1", text).strip(), STRUCK
        if flaw:
            hold = f'"{column.header}" in row {row.number} {flaw}'
            if column.template:
                self.holds.setdefault(flaw, hold)
            else:
                self.note_flaws[column] = hold
        return text

    def _cells(self, named: Named) -> tuple[list[Cell], list[tuple[str, Cell]]]:
        """The row's cells, and apart from them the annotations of its named parents."""
        cells: list[Cell] = []
        parent_cells: list[tuple[str, Cell]] = []
        parents: list[GivenParent] = []  # named in the column that a `>A` would annotate
        annotated = ""  # what else that column holds
        for column in self.columns:
            cell = Cell(column.header, column.template, self._patch_text(column), self.note_flaws.get(column, ""))
            if column.template.startswith(">"):
                parent_cells += [(parent.name, cell) for parent in parents if cell.value]
                cell = replace(cell, value="") if parents and not annotated else cell
            elif column.template:
                parents, annotated = named.get(column, []), cell.value
            cells.append(cell)
        return cells, parent_cells

    def _patch_text(self, column: Column) -> str:
        text = self.texts[column]
        if not text or column.role == "id" or column.role == ("source" if self.definition else "definition source"):
            return ""
        joint = column.template.partition(" SPLIT=")[2]
        if self._states_parents(column):
            return "" if column.separator is None else joint.join(filter(is_expression, self._values(column)))
        if column.role == "label":
            return one_line(text)
        if column.role == "definition":
            return unless_placeholder(text)
        return joint.join(self._values(column)) if joint else text

    def _values(self, column: Column) -> list[str]:
        citations = column.role in ("definition source", "source", "xref")
        return split_values(self.texts[column], column.separator, citations=citations)

    def _states_parents(self, column: Column) -> bool:
        return ("parent" in column.role and bool(column.template)) or (
            self.class_type == "subclass" and _is_bare_class(column)
        )

    def _named(self, column: Column) -> list[GivenParent]:
        values = filter(unless_placeholder, self._values(column))
        return [read_parent(value) for value in values if column.separator is None or not is_expression(value)]

    def _genus(self) -> list[GivenParent]:
        """The named classes of a logical definition. They are parents, and stay in their cells too."""
        parts = [c for c in self.columns if self.class_type == "equivalent" and c.role == "class" and self.texts[c]]
        return [name for column in parts if len(parts) > 1 and _is_bare_class(column) for name in self._named(column)]


def _paired(named: Named) -> list[GivenParent]:
    """The parents of all columns. Beside as many IDs, labels only say what those mean."""
    label_roles = ("parent label", "parent") if any(c.role == "parent id" for c in named) else ("parent label",)
    id_columns = [parents for column, parents in named.items() if column.role not in label_roles]
    label_columns = [parents for column, parents in named.items() if column.role in label_roles]
    if len(id_columns) != len(label_columns):
        id_columns, label_columns = [list(chain(*id_columns))], [list(chain(*label_columns))]
    paired = []
    for ids, labels in zip(id_columns, label_columns, strict=True):
        glossing = len(labels) <= len(ids) and all(BARE_IDENTIFIER.fullmatch(parent.name) for parent in ids)
        paired += ids if glossing else ids + labels
        if glossing and len(labels) == len(ids):
            paired += [GivenParent(one.name, other.label or other.name) for one, other in zip(ids, labels, strict=True)]
    return paired


def _is_bare_class(column: Column) -> bool:
    return column.role == "class" and column.template.partition(" SPLIT=")[0] in ("C %", "CI")
