"""OWL functional syntax, which most `*-edit.owl` files are in."""

import re
from collections.abc import Callable

from rama_obo.plumbing import limits
from rama_obo.readers.axioms import Literal, Node, add_axiom, expand
from rama_obo.readers.document import Document, LineCounter, Memo, decode

IN_QUOTES = r'[^"\\]*(?:\\[\s\S][^"\\]*)*'

_NAME = r'(?:<[^>]*>|[^\s()"<>=#^@][^\s()"<>=^@]*)'  # as in OWLAPI, an IRI may have spaces
_LITERAL = rf'"{IN_QUOTES}"(?:@[\w-]+|\^\^{_NAME})?'
# Most of a file is assertions of text, so their usual shape is one token.
_TOKEN = re.compile(
    rf"""\s*(?:
      AnnotationAssertion\((?P<annotations>(?:Annotation\({_NAME}\ (?:{_LITERAL}|{_NAME})\)\ )*)
        (?P<property>{_NAME})\ (?P<subject>{_NAME})\ "(?P<value>{IN_QUOTES})"(?:@(?P<tag>[\w-]+)|\^\^(?P<type>{_NAME}))?
        (?P<assertion>\))
    | Prefix\s*\(\s*(?P<prefix>[^\s:()]*):\s*=\s*<(?P<namespace>[^>]*)>\s*\)
    | (?P<open>[A-Za-z]+)\s*\(
    | (?P<close>\))
    | \d+(?=\s)  # a cardinality
    | (?P<name>{_NAME})
    | "(?P<text>{IN_QUOTES})"(?P<literal>\s*@(?P<language>[\w-]+)|\s*\^\^\s*(?P<datatype>{_NAME})|)
    | \#.* | \Z
    | (?P<anonymous>\()
    | (?P<stray>\S)
    )""",
    re.VERBOSE,
)
_ANNOTATION_PROPERTY = re.compile(rf"Annotation\(({_NAME})\ (?:{_LITERAL}|{_NAME})\)\ ")
_ESCAPE = re.compile(r'\\(["\\])')


def read(content: bytes, document: Document) -> None:
    text = decode(content, document)
    read_text(text, document, LineCounter(text).at)


def read_text(text: str, document: Document, line_at: Callable[[int], int]) -> None:
    iris = Memo[str | None, str](lambda name: expand(name, document) if name else "")
    stack: list[Node] = []  # the Ontology, an axiom, and the expressions open in it
    line, offset = 0, 0
    try:
        for token in _TOKEN.finditer(text):
            kind, offset = token.lastgroup, token.end()
            if kind == "assertion":
                annotations, name, subject, value, language, datatype = token.group(1, 2, 3, 4, 5, 6)
                term_id = document.ids[iris[subject]]
                document.annotate(term_id, iris[name], unescape(value), language or "", iris[datatype])
                if annotations:
                    document.properties.update(map(iris.__getitem__, _ANNOTATION_PROPERTY.findall(annotations)))
            elif kind == "open" or kind == "anonymous":
                stack.append([token["open"]])
                if len(stack) == 2:
                    line = line_at(offset)
                elif len(stack) > limits.MAX_NESTING:
                    limits.enforce(len(stack), limits.MAX_NESTING, "levels of nesting", document.name)
            elif kind == "close" and stack:
                _close(stack, document, line)
            elif kind == "name" and len(stack) == 1:
                document.iri = document.iri or iris[token["name"]]
            elif kind == "name" and stack:
                stack[-1].append(iris[token["name"]])
            elif kind == "literal" and len(stack) > 1:
                stack[-1].append(Literal(unescape(token["text"]), token["language"] or "", iris[token["datatype"]]))
            elif kind == "namespace":
                document.prefixes[token["prefix"]] = token["namespace"]
            elif kind:
                raise document.error(line_at(offset), f"unexpected {token[0].strip()[:40]!r}")
    except KeyError as error:
        raise document.error(line_at(offset), f"the prefix {error.args[0]}: is not declared") from error
    if stack:
        raise document.error(line, "a parenthesis is never closed; is the file cut short?")


def unescape(text: str) -> str:
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text


def _close(stack: list[Node], document: Document, line: int) -> None:
    node = stack.pop()
    if len(stack) > 1:
        stack[-1].append(node)
    elif stack:
        add_axiom(document, node, line)
    elif node[0] != "Ontology":
        raise document.error(line, "a parenthesis too many closes the ontology near here")
