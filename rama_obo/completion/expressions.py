"""Class expressions in Manchester syntax, also as people type it: without quotes around labels."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rama_obo.completion.lexicon import UnreadableError
from rama_obo.ontology import ROOT
from rama_obo.values.expression import CARDINALITIES, OPERATORS, QUANTIFIERS, Compound, Expression

LONGEST = 5_000  # characters
DEEPEST = 50  # levels of nesting
MOST_JOINED = 8  # tokens of one unquoted label

_KEYWORDS = (*OPERATORS, "that", "value")
_KEYWORD = rf"(?:{'|'.join([*_KEYWORDS, *map(str.upper, _KEYWORDS)])})(?![^\s(])"
_WORD = rf"(?!{_KEYWORD})(?:[^\s(){{}}]|\([^()]*\))+"  # a name has no operand, so brackets after it are its own
_TOKEN = re.compile(
    rf"""(?P<mark>[(){{}}]|{_KEYWORD})
    | ['"`‘“](?P<quoted>.{{1,1000}}?)['"`’”](?=\s*(?:\)|$|{_KEYWORD}))  # so a label may hold an apostrophe
    | (?P<bare>{_WORD}(?:\s+{_WORD})*)""",
    re.VERBOSE,
)
_CARDINALITY = re.compile(r"(\d{1,9})\b\s*")


class _Token(NamedTuple):
    mark: str  # a keyword or a bracket; empty for a name or a number
    text: str


def parse(text: str, is_name: Callable[[str], bool] = lambda _: False) -> Expression:
    """The expression, with its names as written. Words such as "and" belong to a name where `is_name` says so."""
    if len(text) > LONGEST:
        raise UnreadableError(f"it has more than {LONGEST:,} characters")
    parser = _Parser(list(_tokens(" ".join(text.split()), is_name)))
    expression = parser.union(0)
    parser.expect("end")
    return expression


def _tokens(text: str, is_name: Callable[[str], bool]) -> Iterator[_Token]:
    position = 0
    while found := _TOKEN.search(text, position):
        start, position = found.span()
        if found["quoted"]:
            yield _Token("", found["quoted"].replace("\\'", "'"))
        elif end := _end_of_name(text, start, position, is_name):
            yield _Token("", text[start : (position := end)])
        else:
            yield _Token((found["mark"] or "").lower(), found[0])
            if found[0].lower() in CARDINALITIES and (number := _CARDINALITY.match(text, position + 1)):
                yield _Token("number", number[1])
                position = number.end()
    yield _Token("end", "")


def _end_of_name(text: str, start: int, first_end: int, is_name: Callable[[str], bool]) -> int:
    """Where the longest name of several tokens ends, such as "head and neck"; or 0."""
    ends = [found.end() for _, found in zip(range(MOST_JOINED), _TOKEN.finditer(text, first_end), strict=False)]
    whole = (end for end in reversed(ends) if text.count("(", start, end) == text.count(")", start, end))
    return next((end for end in whole if text[start] != "(" and is_name(text[start:end])), 0)


class _Parser:
    def __init__(self, tokens: list[_Token]) -> None:
        self.tokens = tokens[::-1]

    def take(self, *marks: str) -> _Token | None:
        return self.tokens.pop() if self.tokens[-1].mark in marks else None

    def expect(self, mark: str) -> str:
        if token := self.take(mark):
            return token.text
        found = self.tokens[-1].text
        raise UnreadableError(f'"{found:.60}" was not expected in a class expression' if found else "it is cut short")

    def union(self, depth: int) -> Expression:
        return self._joined(lambda: self._joined(lambda: self._primary(depth + 1), "and", "that"), "or")

    def _joined(self, operand: Callable[[], Expression], *marks: str) -> Expression:
        operands = [operand()]
        while self.take(*marks):
            operands.append(operand())
        return Compound(marks[0], tuple(operands)) if len(operands) > 1 else operands[0]

    def _primary(self, depth: int) -> Expression:
        if depth > DEEPEST:
            raise UnreadableError(f"it has more than {DEEPEST} levels of nesting")
        if self.take("not"):
            return Compound("not", (self._primary(depth + 1),))
        if self.take("("):
            inner = self.union(depth)
            self.expect(")")
            return inner
        name = self.expect("")
        if quantifier := self.take(*QUANTIFIERS):
            return Compound(quantifier.mark, (self._primary(depth + 1),), name)
        if cardinality := self.take(*CARDINALITIES):
            number = int(self.expect("number"))
            filler = self._primary(depth + 1) if self.tokens[-1].mark in ("", "(", "not") else ROOT
            return Compound(cardinality.mark, (filler,), name, number)
        return name
