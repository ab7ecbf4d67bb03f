"""An OWL class expression: a class's ID, or an operator of Manchester syntax on further expressions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

QUANTIFIERS = ("some", "only")
CARDINALITIES = ("min", "max", "exactly")
OPERATORS = ("and", "or", "not", *QUANTIFIERS, *CARDINALITIES)


class Compound(NamedTuple):
    operator: str
    operands: tuple[Expression, ...]
    relation: str = ""  # of a quantifier or a cardinality
    number: int | None = None  # of a cardinality


Expression = Compound | str


def parts(expression: Expression) -> Iterator[Expression]:
    """The expression and all within it."""
    yield expression
    for operand in () if isinstance(expression, str) else expression.operands:
        yield from parts(operand)


def classes(expression: Expression) -> list[str]:
    return [part for part in parts(expression) if isinstance(part, str)]


def relations(expression: Expression) -> list[str]:
    return [part.relation for part in parts(expression) if isinstance(part, Compound) and part.relation]


def conjuncts(expression: Expression) -> list[Expression]:
    """All that `and` joins, or else the expression itself."""
    if isinstance(expression, str) or expression.operator != "and":
        return [expression]
    return [conjunct for operand in expression.operands for conjunct in conjuncts(operand)]


def as_existential(expression: Expression) -> tuple[str, str] | None:
    """The relation and the class of `relation some class`."""
    match expression:
        case Compound("some", (str(target),), relation):
            return relation, target
    return None


def renamed(expression: Expression, of_class: Callable[[str], str], of_relation: Callable[[str], str]) -> Expression:
    if isinstance(expression, str):
        return of_class(expression)
    relation = expression.relation and of_relation(expression.relation)
    operands = tuple(renamed(operand, of_class, of_relation) for operand in expression.operands)
    return expression._replace(relation=relation, operands=operands)
