"""One row of a term table as a new term."""

from collections.abc import Sequence
from dataclasses import replace

from rama_obo.identifiers import to_id
from rama_obo.readers.tables.cells import clean, is_expression, one_line, parent_name, split_values, unless_placeholder
from rama_obo.readers.tables.columns import Column
from rama_obo.readers.tables.row import Row
from rama_obo.values.new_term import Cell, NewTerm

Named = dict[Column, list[str]]  # the parents in each column that states them


class TermRow:
    def __init__(self, row: Row, columns: Sequence[Column]) -> None:
        self.columns = columns
        self.texts = {column: clean(row.cell(column.place)) for column in columns}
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
        named = {column: self._named(column) for column in self.columns if self._states_parents(column)}
        cells, parent_cells = self._cells(named)
        return NewTerm(
            label=self.label,
            definition=self.definition,
            id=to_id(unless_placeholder(one_line(self.first("id")))),
            parents=tuple(dict.fromkeys(_parents(named) + self._genus())),
            synonyms=tuple(dict.fromkeys(synonyms)),
            cells=tuple(cells),
            origin=origin,
            parent_cells=tuple(dict.fromkeys(parent_cells)),
        )

    def _cells(self, named: Named) -> tuple[list[Cell], list[tuple[str, Cell]]]:
        """The row's cells, and apart from them the annotations of its named parents."""
        cells: list[Cell] = []
        parent_cells: list[tuple[str, Cell]] = []
        parents: list[str] = []  # named in the column that a `>A` would annotate
        annotated = ""  # what else that column holds
        for column in self.columns:
            cell = Cell(column.header, column.template, self._patch_text(column))
            if column.template.startswith(">"):
                parent_cells += [(parent, cell) for parent in parents if cell.value]
                cell = replace(cell, value="") if parents and not annotated else cell
            elif column.template:
                parents, annotated = named.get(column, []), cell.value
            cells.append(cell)
        return cells, parent_cells

    def _patch_text(self, column: Column) -> str:
        text = self.texts[column]
        if not text or column.role == "id" or column.role == ("source" if self.definition else "definition source"):
            return ""
        if self._states_parents(column):
            return (
                "" if column.separator is None else column.separator.join(filter(is_expression, self._values(column)))
            )
        if column.role == "label":
            return one_line(text)
        if column.role == "definition":
            return unless_placeholder(text)
        return "|".join(self._values(column)) if column.separator is None else text

    def _values(self, column: Column) -> list[str]:
        return split_values(self.texts[column], column.separator) if self.texts[column] else []

    def _states_parents(self, column: Column) -> bool:
        return "parent" in column.role or (self.class_type == "subclass" and _is_bare_class(column))

    def _named(self, column: Column) -> list[str]:
        values = filter(unless_placeholder, self._values(column))
        return [parent_name(value) for value in values if column.separator is None or not is_expression(value)]

    def _genus(self) -> list[str]:
        """The named classes of a logical definition. They are parents, and stay in their cells too."""
        parts = [c for c in self.columns if self.class_type == "equivalent" and c.role == "class" and self.texts[c]]
        return [name for column in parts if len(parts) > 1 and _is_bare_class(column) for name in self._named(column)]


def _parents(named: Named) -> list[str]:
    """Beside as many parent IDs, parent labels only say what those mean."""
    ids: list[str] = []
    names: list[str] = []
    for column, parents in named.items():
        (ids if column.role == "parent id" else names).extend(parents)
    return ids if len(ids) >= len(names) else ids + names


def _is_bare_class(column: Column) -> bool:
    return column.role == "class" and column.template.partition(" SPLIT=")[0] in ("C %", "CI")
