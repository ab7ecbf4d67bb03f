"""OWL Manchester syntax."""

import re

from rama_obo.identifiers import XSD
from rama_obo.plumbing import limits
from rama_obo.readers.axioms import Literal, Node, add_axiom, expand
from rama_obo.readers.document import Document, LineCounter, Memo, decode
from rama_obo.readers.functional import IN_QUOTES, unescape

# The frames of entities, and the names that functional syntax has for those.
_ENTITIES = {f"{name}:": name for name in ("Class", "ObjectProperty", "DataProperty", "AnnotationProperty", "Datatype")}
_ENTITIES["Individual:"] = "NamedIndividual"
_FRAMES = {
    *_ENTITIES,
    *("Prefix:", "Ontology:", "Import:", "Rule:", "EquivalentClasses:", "DisjointClasses:"),
    *("EquivalentProperties:", "DisjointProperties:", "SameIndividual:", "DifferentIndividuals:"),
}
_FRAME_ENDS = {*_FRAMES, ""}  # the last token is empty
_CLASS_AXIOMS = {"SubClassOf:": "SubClassOf", "EquivalentTo:": "EquivalentClasses", "DisjointWith:": "DisjointClasses"}
_KEYWORDS = {
    *_FRAME_ENDS,
    *_CLASS_AXIOMS,
    *("Annotations:", "DisjointUnionOf:", "HasKey:", "SuperClassOf:", "Individuals:", "Types:", "Facts:", "SameAs:"),
    *("DifferentFrom:", "Domain:", "Range:", "Characteristics:", "SubPropertyOf:", "SuperPropertyOf:", "InverseOf:"),
    *("Inverses:", "SubPropertyChain:"),
}
_NAME = r"""<[^<>\s]*>|'[^'\n]*'|[^\s,()\[\]{}"<#]+"""
_TOKEN = re.compile(rf'\s*(?:#.*\s*)*("({IN_QUOTES})"(?:@([\w-]+)|\^\^({_NAME}))?|{_NAME}|\S|\Z)')
_BARE_LITERALS = {"boolean": "true|false", "integer": r"[+-]?\d+", "decimal": r"[+-]?\d*\.\d+"}
_BARE_LITERAL = re.compile("|".join(f"(?P<{datatype}>{form})" for datatype, form in _BARE_LITERALS.items()))


def read(content: bytes, document: Document) -> None:
    reader = _Reader(decode(content, document), document)
    try:
        while reader.token:
            reader.frame()
    except KeyError as error:
        raise document.error(reader.line(), f"the prefix {error.args[0]}: is not declared") from error


class _Reader:
    def __init__(self, text: str, document: Document) -> None:
        self.document = document
        self.iris = Memo[str, str](lambda name: expand(name, document))
        self.lines = LineCounter(text)
        self.matches = _TOKEN.finditer(text)
        self.match = next(self.matches)
        self.token: str = self.match[1]

    def take(self) -> str:
        taken, self.match = self.token, next(self.matches, self.match)
        self.token = self.match[1]
        if self.token == '"':
            raise self.document.error(self.line(), "a quote is never closed")
        return taken

    def line(self) -> int:
        return self.lines.at(self.match.start(1))

    def frame(self) -> None:
        line, keyword = self.line(), self.take()
        if keyword == "Prefix:":
            prefix = self.take().removesuffix(":")
            self.document.prefixes[prefix] = self.take()[1:-1]
        elif keyword == "Ontology:" and self.token not in _KEYWORDS:
            self.document.iri = self.iris[self.take()]
        elif keyword == "Import:":
            self.document.imports.append(self.iris[self.take()])
        elif keyword in ("EquivalentClasses:", "DisjointClasses:"):
            add_axiom(self.document, [keyword[:-1], *(item[-1] for _, item in self._expressions())], line)
        elif keyword in _ENTITIES and isinstance(subject := self._expression(), str):
            add_axiom(self.document, ["Declaration", [_ENTITIES[keyword], subject]], line)
            while self.token not in _FRAME_ENDS:
                self._section(subject, is_class=keyword == "Class:")
        while self.token not in _FRAME_ENDS:
            self.take()

    def _section(self, subject: str, is_class: bool) -> None:
        if self.token == "Annotations:":
            for _, *annotations, property_iri, value in self._annotations():
                add_axiom(self.document, ["AnnotationAssertion", *annotations, property_iri, subject, value], 0)
            return
        if self.token not in _KEYWORDS:
            raise self.document.error(self.line(), f"unexpected {self.token[:40]!r}")
        keyword, items = self.take(), self._expressions()
        if keyword == "DisjointUnionOf:":
            add_axiom(self.document, ["DisjointUnion", subject, *(item[-1] for _, item in items)], 0)
        elif is_class and keyword in _CLASS_AXIOMS:
            for line, (*annotations, expression) in items:
                add_axiom(self.document, [_CLASS_AXIOMS[keyword], *annotations, subject, expression], line)

    def _annotations(self, depth: int = 0) -> list[Node]:
        """The list that `Annotations:` starts, if that is next."""
        found: list[Node] = []
        limits.enforce(depth, limits.MAX_NESTING, "levels of nesting", self.document.name)
        while self.token == ("," if found else "Annotations:"):
            self.take()
            nested = self._annotations(depth + 1) if self.token == "Annotations:" else []
            found.append(["Annotation", *nested, self.iris[self.take()], self._value()])
        return found

    def _value(self) -> Literal | str:
        _, text, language, datatype = self.match.groups("")
        if self.token in _KEYWORDS:
            raise self.document.error(self.line(), "an annotation has no value")
        token = self.take()
        if token[0] == '"':
            return Literal(unescape(text), language, datatype and self.iris[datatype])
        bare = _BARE_LITERAL.fullmatch(token)
        return Literal(token, "", f"{XSD}{bare.lastgroup}") if bare else self.iris[token]

    def _expressions(self) -> list[tuple[int, Node]]:
        """Each item of a list: its line, and its annotations followed by its expression."""
        items = []
        while True:
            annotations = self._annotations()
            items.append((self.line(), [*annotations, self._expression()]))
            if self.token != ",":
                return items
            self.take()

    def _expression(self, depth: int = 0) -> Node | str:
        """A name, an intersection or `relation some target`. Any other expression is left empty."""
        limits.enforce(depth, limits.MAX_NESTING, "levels of nesting", self.document.name)
        conjuncts: list[list[Node | str]] = [[]]
        is_union = False
        while self.token not in _KEYWORDS and self.token not in (")", "]", "}") and (depth or self.token != ","):
            token = self.take()
            is_union |= token == "or"
            if token in ("and", "that"):
                conjuncts.append([])
            elif token in ("(", "[", "{"):
                inner = self._expression(depth + 1)
                if self.take() in _KEYWORDS:
                    raise self.document.error(self.line(), f"{token} is never closed")
                conjuncts[-1].append([inner] if token == "(" else [[""]])
            else:
                conjuncts[-1].append(token)
        members = [self._member(parts) for parts in conjuncts]
        return [""] if is_union else members[0] if len(members) == 1 else ["ObjectIntersectionOf", *members]

    def _member(self, parts: list[Node | str]) -> Node | str:
        match parts:
            case [[bracketed]]:
                return bracketed
            case [str(name)] if name[0] != '"':
                return self.iris[name]
            case [str(relation), "some", filler] if relation[0] != '"':
                return ["ObjectSomeValuesFrom", self.iris[relation], self._member([filler])]
        return [""]
