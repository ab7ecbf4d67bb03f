"""OWL functional syntax, which most `*-edit.owl` files are in."""

import re

from rama_obo.plumbing import limits
from rama_obo.readers.axioms import Literal, Node, add_axiom, expand
from rama_obo.readers.document import Document, LineCounter, Memo, decode
from rama_obo.readers.vocabulary import FIELDS

IN_QUOTES = r'[^"\\]*(?:\\[\s\S][^"\\]*)*'

_NAME = r'(?:<[^>\s]*>|[^\s()"<>=#^@]+)'
_LITERAL = rf'"{IN_QUOTES}"(?:@[\w-]+|\^\^{_NAME})?'
# Most of a file is annotation assertions, so their usual shape is one token.
_TOKEN = re.compile(
    rf"""\s*(?:
      AnnotationAssertion\((?:Annotation\({_NAME}\ (?:{_LITERAL}|{_NAME})\)\ )*
        (?P<property>{_NAME})\ (?P<subject>{_NAME})\ (?:"(?P<value>{IN_QUOTES})"(?:@(?P<tag>[\w-]+)|\^\^{_NAME})?
        |(?P<target>{_NAME}))(?P<assertion>\))
    | Prefix\s*\(\s*(?P<prefix>[^\s:()]*):\s*=\s*<(?P<namespace>[^>\s]*)>\s*\)
    | (?P<open>[A-Za-z]+)\s*\(
    | (?P<close>\))
    | (?P<name>{_NAME})
    | "(?P<text>{IN_QUOTES})"(?P<literal>\s*@(?P<language>[\w-]+)|\s*\^\^\s*(?P<datatype>{_NAME})|)
    | \#.* | \Z
    | (?P<anonymous>\()
    | (?P<stray>\S)
    )""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r'\\(["\\])')


def read(content: bytes, document: Document) -> None:
    text = decode(content, document)
    lines, iris = LineCounter(text), Memo[str, str](lambda name: expand(name, document))
    stack: list[Node] = []  # the Ontology, an axiom, and the expressions open in it
    line, offset = 0, 0
    try:
        for token in _TOKEN.finditer(text):
            kind, offset = token.lastgroup, token.end()
            if kind == "assertion":
                if field := FIELDS.get(iris[token["property"]]):
                    value = iris[token["target"]] if token["target"] else unescape(token["value"])
                    document.fields[field][document.ids[iris[token["subject"]]]].append((value, token["tag"] or ""))
            elif kind == "open" or kind == "anonymous":
                stack.append([token["open"]])
                if len(stack) == 2:
                    line = lines.at(offset)
                elif len(stack) > limits.MAX_NESTING:
                    limits.enforce(len(stack), limits.MAX_NESTING, "levels of nesting", document.name)
            elif kind == "close" and stack:
                _close(stack, document, line)
            elif kind == "name" and len(stack) == 1:
                document.iri = document.iri or iris[token["name"]]
            elif kind == "name" and stack:
                stack[-1].append(iris[token["name"]])
            elif kind == "literal" and len(stack) > 1:
                datatype = iris[token["datatype"]] if token["datatype"] else ""
                stack[-1].append(Literal(unescape(token["text"]), datatype, token["language"] or ""))
            elif kind == "namespace":
                document.prefixes[token["prefix"]] = token["namespace"]
            elif kind:
                raise document.error(lines.at(offset), f"unexpected {token[0].strip()[:40]!r}")
    except KeyError as error:
        raise document.error(lines.at(offset), f"the prefix {error.args[0]}: is not declared") from error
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
