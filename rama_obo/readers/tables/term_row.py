"""One row of a term table as a new term."""

from collections.abc import Sequence
from itertools import takewhile

from rama_obo.identifiers import to_id
from rama_obo.new_term import Cell, NewTerm
from rama_obo.readers.tables.cells import is_expression, one_line, parent_name, split_values, unless_placeholder
from rama_obo.readers.tables.columns import Column
from rama_obo.readers.tables.row import Row


class TermRow:
    def __init__(self, row: Row, columns: Sequence[Column]) -> None:
        self.row = row
        self.columns = columns
        self.label = one_line(self.first("label"))
        self.definition = unless_placeholder(self.first("definition"))
        self.class_type = self.first("class type").lower() or "subclass"

    def first(self, role: str) -> str:
        """The first value among the columns with a role."""
        return next((text for c in self.columns if c.role == role and (text := self.row.cell(c.place))), "")

    def values(self, column: Column) -> list[str]:
        text = self.row.cell(column.place)
        return [value for value in split_values(text, column.separator) if unless_placeholder(value)] if text else []

    def term(self, origin: str) -> NewTerm:
        """The term, with a cell for every column. Those of the ID and the named parents are left empty."""
        synonyms = [one_line(value) for c in self.columns if c.role == "synonym" for value in self.values(c)]
        texts = [self._text(column) for column in self.columns]
        parent_cells = []
        for index, column in enumerate(self.columns):
            if self._states_parents(column) and (parents := self._named(column)):
                notes = takewhile(lambda c: c.template.startswith(">") or not c.template, self.columns[index + 1 :])
                for place, note in enumerate(notes, index + 1):
                    if note.template and texts[place]:
                        parent_cells += [(parent, Cell(note.header, note.template, texts[place])) for parent in parents]
                        texts[place] = texts[place] if texts[index] else ""
        return NewTerm(
            label=self.label,
            definition=self.definition,
            id=to_id(text) if (text := unless_placeholder(one_line(self.first("id")))) else "",
            parents=tuple(dict.fromkeys(self._parents() + self._genus())),
            synonyms=tuple(dict.fromkeys(synonyms)),
            cells=tuple(Cell(c.header, c.template, text) for c, text in zip(self.columns, texts, strict=True)),
            origin=origin,
            parent_cells=tuple(parent_cells),
        )

    def _text(self, column: Column) -> str:
        """What the patch gets in a column."""
        text = self.row.cell(column.place)
        if not text or column.role == "id" or column.role == ("source" if self.definition else "definition source"):
            return ""
        if self._states_parents(column):
            expressions = filter(is_expression, self.values(column)) if column.separator is not None else []
            return (column.separator or "").join(expressions)
        if column.role == "label":
            return one_line(text)
        if column.role == "definition":
            return unless_placeholder(text)
        return "|".join(self.values(column)) if column.separator is None else text

    def _states_parents(self, column: Column) -> bool:
        return "parent" in column.role or (_is_bare(column, "class") and self.class_type == "subclass")

    def _named(self, column: Column) -> list[str]:
        return [parent_name(v) for v in self.values(column) if column.separator is None or not is_expression(v)]

    def _parents(self) -> list[str]:
        """Beside as many parent IDs, parent labels only say what those mean."""
        ids = [name for c in self.columns if c.role == "parent id" for name in self._named(c)]
        names = [
            name for c in self.columns if c.role != "parent id" and self._states_parents(c) for name in self._named(c)
        ]
        return ids if len(ids) >= len(names) else ids + names

    def _genus(self) -> list[str]:
        """The named classes of a logical definition. They are parents, and stay in their cells too."""
        roles = ("equivalent", "class") if self.class_type == "equivalent" else ("equivalent",)
        parts = [column for column in self.columns if column.role in roles and self.values(column)]
        return [name for c in parts if len(parts) > 1 and _is_bare(c, "class") for name in self._named(c)]


def _is_bare(column: Column, role: str) -> bool:
    return column.role == role and column.template.partition(" SPLIT=")[0] in ("C %", "CI")
