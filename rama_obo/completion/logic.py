"""A row's relationships and logical definition, as axioms whose names are resolved."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from rama_obo.completion.expressions import parse
from rama_obo.completion.headings import Headings
from rama_obo.completion.lexicon import Lexicon, UnreadableError, UnresolvedError
from rama_obo.ontology import ROOT, Relationship
from rama_obo.readers.tables.cells import is_expression, one_line, unless_placeholder
from rama_obo.readers.tables.splitting import split_values
from rama_obo.values.expression import Compound, Expression, as_existential, classes, conjuncts, relations, renamed
from rama_obo.values.new_term import Axiom, Cell, NewTerm, column_groups

_CLASS_COLUMN = re.compile(r"(SC|EC|C) (.*%.*)|(C)I")
_LEAD_IN = re.compile(r"^(?:equivalent ?to|≡|=):? ?", re.IGNORECASE)


def with_axioms(term: NewTerm, headings: Headings, lexicon: Lexicon) -> NewTerm:
    """The genus becomes a given parent. What cannot be resolved holds the row."""
    logic = _Logic(lexicon)
    logic.read_template(term.cells)
    for header, is_equivalence, read in _plain_statements(term, headings, lexicon):
        logic.read_plain(header, is_equivalence, read)
    if not (logic.axioms or logic.holds):
        return term
    axioms = tuple(logic.axioms.values())
    given = {ROOT, *(lexicon.names.given(parent).id for parent in term.parents)}
    genus = dict.fromkeys(parent for axiom in axioms for parent in axiom.genus if parent not in given)
    stated = ((as_existential(part), a.is_equivalence) for a in axioms for part in conjuncts(a.expression))
    return replace(
        term,
        axioms=axioms,
        parents=tuple(dict.fromkeys([*term.parents, *genus])),
        relationships=tuple(dict.fromkeys(Relationship(*pair, defining) for pair, defining in stated if pair)),
        holds=(*term.holds, *logic.holds),
        left_out=(*term.left_out, *logic.left_out),
    )


def _plain_statements(
    term: NewTerm, headings: Headings, lexicon: Lexicon
) -> Iterator[tuple[str, bool, Callable[[], Expression]]]:
    """For each value its column's heading, whether it is an equivalence, and how to read it."""
    for cell in headings.columns(term, "logical definition"):
        for text in filter(unless_placeholder, split_values(one_line(cell.value), "|")):
            yield cell.header, True, partial(parse, _LEAD_IN.sub("", text).removesuffix("."), lexicon.knows)
    for cell in headings.columns(term, "relation"):
        for text in _values(cell):
            yield cell.header, False, partial(_existential, headings.relation(cell.header), text, lexicon)
    for cell in headings.columns(term, "relationship"):
        for text in _values(cell):
            yield cell.header, False, partial(_relationship, text, lexicon)
    for relation, target, _ in () if term.axioms else term.relationships:  # of a term that was made in Python
        yield "relationships", False, partial(Compound, "some", (target,), relation)


def _values(cell: Cell) -> Iterator[str]:
    return filter(unless_placeholder, map(one_line, split_values(cell.value, None)))


def _existential(relation: str, text: str, lexicon: Lexicon) -> Expression:
    """As in ROBOT, only brackets make an expression of the value, so an unknown "head and neck" is not taken apart."""
    text = text.removeprefix("some ")
    is_bracketed = text[0] == "(" and text[-1] == ")" and not lexicon.knows(text)
    return Compound("some", (parse(text, lexicon.knows) if is_bracketed else text,), relation)


def _relationship(text: str, lexicon: Lexicon) -> Expression:
    """`part of some lake` or, as in OBO, `part_of EX:1`."""
    expression = parse(text, lexicon.knows)
    if isinstance(expression, Compound):
        return expression
    relation, _, target = text.partition(" ")
    if not target:
        raise UnreadableError(f'"{text}" is not a relation and a term')
    return Compound("some", (target,), relation)


class _Logic:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.axioms: dict[object, Axiom] = {}
        self.holds: list[str] = []
        self.left_out: list[str] = []

    def read_plain(self, header: str, is_equivalence: bool, read: Callable[[], Expression]) -> None:
        try:
            axiom = Axiom(self._resolved(read()), is_equivalence)
            key = is_equivalence, frozenset(conjuncts(axiom.expression))
            if is_equivalence and key not in self.axioms:
                self._check_definition(axiom.expression)
        except UnreadableError as error:
            self.left_out.append(f'in "{header}", {error}')
            self.holds.append(self.left_out[-1])
        else:
            self.axioms.setdefault(key, axiom)
            for stranger in filter(self.lexicon.is_stranger, classes(axiom.expression)):
                self.holds.append(f'in "{header}", {stranger} is of an ontology that this one does not use')

    def _check_definition(self, expression: Expression) -> None:
        if isinstance(expression, str):
            raise UnreadableError(f"{self.lexicon.names.describe(expression)} alone is no logical definition")
        if any(axiom.is_equivalence for axiom in self.axioms.values()):
            raise UnreadableError("a second logical definition is one too many")

    def read_template(self, cells: Sequence[Cell]) -> None:
        """As ROBOT does: an axiom for each value of a subclass column, and one for all columns of an equivalence."""
        class_type = next((cell.value.lower() for cell in cells if cell.template == "CLASS_TYPE"), "")
        equivalences: dict[str, list[list[Cell]]] = {"C": [], "EC": []}
        for group in column_groups(cells):
            if group[0].value and (column := _CLASS_COLUMN.fullmatch(group[0].template.partition(" SPLIT=")[0])):
                kind = column[1] or column[3]
                if kind == "EC" or (kind == "C" and class_type == "equivalent"):
                    equivalences[kind].append(group)
                elif kind == "SC" or class_type in ("", "subclass"):
                    self._add_columns([group], is_equivalence=False)
        for groups in filter(None, equivalences.values()):
            self._add_columns(groups, is_equivalence=True)

    def _add_columns(self, groups: Sequence[Sequence[Cell]], *, is_equivalence: bool) -> None:
        """The cells reach ROBOT as they are, so syntax that is not read here holds no row."""
        expressions = []
        for cell, *_ in groups:
            try:
                expressions += [self._resolved(parse(text)) for text in _filled_in(cell)]
            except UnreadableError as error:
                self.holds += [f'in "{cell.header}", {error}'] * isinstance(error, UnresolvedError)
                return
        if is_equivalence and len(expressions) > 1:
            expressions = [Compound("and", tuple(expressions))]
        cells = tuple(cell for group in groups for cell in group if cell.template and cell.value)
        self.axioms |= {axiom: axiom for axiom in (Axiom(each, is_equivalence, cells) for each in expressions)}

    def _resolved(self, expression: Expression) -> Expression:
        known = {name: self.lexicon.relation(name) for name in relations(expression)}
        return renamed(expression, self.lexicon.term, known.__getitem__)


def _filled_in(cell: Cell) -> Iterator[str]:
    """The column's template with each of the cell's values."""
    template, _, separator = cell.template.partition(" SPLIT=")
    pattern = template.partition(" ")[2] or "%"
    for value in split_values(cell.value, separator):
        is_name = value[0] not in "'\"(" and not (pattern == "%" and is_expression(value))
        yield pattern.replace("%", f"'{value}'" if is_name else value)
