"""OWL axioms as trees, which functional syntax, OWL/XML and Manchester syntax all parse into."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rama_obo.identifiers import STANDARD_PREFIXES
from rama_obo.ontology import Annotation, Edge
from rama_obo.readers.document import Document, literal

# A name from functional syntax, then its arguments: nodes, Literals, and IRIs as full strings.
Node = list[Any]


class Literal(NamedTuple):
    value: str
    datatype: str = ""
    language: str = ""


def add_axiom(document: Document, axiom: Node, line: int) -> None:
    """Axioms that say nothing of a named class's text or parents are ignored."""
    match [part for part in axiom if type(part) is not list or part[0] != "Annotation"]:
        case ["Declaration", ["Class", str(iri)]]:
            document.declare(document.ids[iri], line)
        case ["AnnotationAssertion", str(property_iri), str(subject), Literal(value, _, language)]:
            document.annotate(document.ids[subject], property_iri, value, language)
        case ["AnnotationAssertion", str(property_iri), str(subject), str(iri)]:
            document.annotate(document.ids[subject], property_iri, iri)
        case ["SubClassOf", str(child), str(parent)]:
            document.add_parent(document.ids[child], Edge(document.ids[parent], line, _annotations(axiom)))
        case ["SubClassOf", str(child), expression]:
            _add_genera(document, child, expression, line)
        case ["EquivalentClasses", *members]:
            for child in (member for member in members if isinstance(member, str)):
                for expression in (member for member in members if isinstance(member, list)):
                    _add_genera(document, child, expression, line)
        case ["Import", str(iri)]:
            document.imports.append(iri)


def expand(name: str, document: Document) -> str:
    """The IRI for `<IRI>`, `prefix:name`, or a bare name in the default namespace. An unknown prefix is a KeyError."""
    if name.startswith("<"):
        return name[1:-1]
    prefix, colon, local = name.partition(":")
    if not colon:
        return document.prefixes.get("", document.iri + "#") + name
    return name if prefix == "_" else (document.prefixes.get(prefix) or STANDARD_PREFIXES[prefix]) + local


def _add_genera(document: Document, child: str, expression: Node, line: int) -> None:
    document.declare(document.ids[child], line)
    for genus in _named_conjuncts(expression):
        document.add_parent(document.ids[child], Edge(document.ids[genus], line, genus=True))


def _named_conjuncts(expression: Node | str) -> Iterator[str]:
    match expression:
        case str():
            yield expression
        case ["ObjectIntersectionOf", *members]:
            for member in members:
                yield from _named_conjuncts(member)


def _annotations(axiom: Node) -> tuple[Annotation, ...]:
    found = set()
    for part in axiom[1:-2]:
        match part:
            case ["Annotation", *_, str(property_iri), Literal() as value]:
                found.add(literal(property_iri, *value))
            case ["Annotation", *_, str(property_iri), str(iri)]:
                found.add(Annotation(property_iri, iri, is_iri=True))
    return tuple(sorted(found))
