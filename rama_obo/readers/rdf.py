"""OWL in RDF, as RDF/XML or Turtle."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from rama_obo.identifiers import OWL, RDF, RDFS
from rama_obo.ontology import Annotation, Edge
from rama_obo.readers import xml_text
from rama_obo.readers.document import Document, decode, literal
from rama_obo.readers.rdf_lines import TURTLE_SUBJECT, XML_SUBJECT, Lines
from rama_obo.readers.rdf_shortcut import Links, Shortcut
from rama_obo.readers.vocabulary import FIELDS

_TYPE, _SUBCLASS_OF, _FIRST, _REST = RDF + "type", RDFS + "subClassOf", RDF + "first", RDF + "rest"
_EQUIVALENT_TO, _INTERSECTION_OF = OWL + "equivalentClass", OWL + "intersectionOf"
_SOURCE, _PROPERTY, _TARGET = (f"{OWL}annotated{role}" for role in ("Source", "Property", "Target"))
_DEPRECATED_CLASS = OWL + "DeprecatedClass"
_CLASS_TYPES = {OWL + "Class", RDFS + "Class", _DEPRECATED_CLASS}
_STRUCTURE = {_TYPE, _SUBCLASS_OF, _FIRST, _REST, _EQUIVALENT_TO, _INTERSECTION_OF, OWL + "imports"}


def read_xml(content: bytes, document: Document) -> None:
    xml = xml_text.plain_xml(content, document)
    try:
        if not xml[-1000:].rstrip().endswith(b"RDF>"):  # which the parser does not notice
            xml_text.run(xml_text.create_parser(), xml, document)
        shortcut = Shortcut(xml, document)
        rest = shortcut.take()
        _read(rest, RdfFormat.RDF_XML, Lines(rest, XML_SUBJECT), document, shortcut.links)
        document.lines = dict(sorted(document.lines.items(), key=lambda entry: entry[1] or len(xml)))  # file order
    except (SyntaxError, UnicodeDecodeError) as error:
        xml_text.run(xml_text.create_parser(), xml, document)  # which knows the line of a fault in the XML itself
        raise document.error(0, f"the RDF/XML is malformed: {_reason(error)}") from error


def read_turtle(content: bytes, document: Document) -> None:
    turtle = decode(content, document).encode()
    try:
        _read(turtle, RdfFormat.TURTLE, Lines(turtle, TURTLE_SUBJECT), document, {})
    except SyntaxError as error:
        raise document.error(error.lineno or 0, f"the Turtle is malformed: {_reason(error)}") from error


def _reason(error: Exception) -> str:
    return re.sub(r"^Parser error [^:]*: ", "", str(error.args[0]))


def _read(source: bytes, syntax: RdfFormat, lines: Lines, document: Document, links: Links) -> None:
    graph = _Graph(document)
    parser = parse(source, syntax, base_iri=document.base, lenient=True)
    graph.add(parser)
    document.prefixes |= parser.prefixes
    graph.add_classes(lines, links)


class _Graph:
    """Passes annotations straight on, and keeps only the triples that parents are worked out from."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.structure: dict[str, list[tuple[Any, Any]]] = {predicate: [] for predicate in _STRUCTURE}
        self.blanks: dict[BlankNode, list[Quad]] = defaultdict(list)  # those that may annotate a SubClassOf

    def add(self, quads: Iterable[Any]) -> None:
        fields, ids, structure, blanks = self.document.fields, self.document.ids, self.structure, self.blanks
        other_axiom = None
        for quad in quads:
            subject = quad.subject
            if type(subject) is BlankNode and subject == other_axiom:
                continue
            predicate = quad.predicate.value
            if predicate in structure:
                if predicate != _TYPE or type(subject) is NamedNode:
                    structure[predicate].append((subject, quad.object))
            elif type(subject) is BlankNode:
                if predicate == _PROPERTY and quad.object != NamedNode(_SUBCLASS_OF):
                    blanks.pop(other_axiom := subject, None)
                else:
                    blanks[subject].append(quad)
            elif predicate in FIELDS:
                value = quad.object
                if type(value) is Literal:
                    fields[FIELDS[predicate]][ids[subject.value]].append((value.value, value.language or ""))
                elif type(value) is NamedNode:
                    fields[FIELDS[predicate]][ids[subject.value]].append((value.value, ""))

    def add_classes(self, lines: Lines, links: Links) -> None:
        """`links` are those that were read without the parser."""
        document, ids, annotated = self.document, self.document.ids, self._annotated_edges()
        for subject, kind in self._named(_TYPE):
            if kind in _CLASS_TYPES:
                document.declare(ids[subject], lines.of_class(subject))
            if kind == _DEPRECATED_CLASS:
                document.annotate(ids[subject], OWL + "deprecated", "true")
            elif kind == OWL + "Ontology":
                document.iri = document.iri or subject
        document.imports += [iri for _, iri in self._named(OWL + "imports")]
        for child, parent in self._named(_SUBCLASS_OF):
            links.setdefault((child, parent, False), lines.of_parent(child, b"subClassOf", parent))
        for child, genus in self._genera():
            links.setdefault((child, genus, True), lines.of_parent(child, b"intersectionOf", genus))
        for (child, parent, is_genus), line in links.items():
            for annotations in [()] if is_genus else annotated.get((child, parent), [()]):
                document.add_parent(ids[child], Edge(ids[parent], line, annotations, is_genus))

    def _named(self, predicate: str) -> list[tuple[str, str]]:
        return [(s.value, o.value) for s, o in self.structure[predicate] if type(s) is type(o) is NamedNode]

    def _genera(self) -> Iterator[tuple[str, str]]:
        """Each named class with the named members of an intersection that it is, equals or is a subclass of."""
        first, rest, intersections = (dict(self.structure[name]) for name in (_FIRST, _REST, _INTERSECTION_OF))
        equivalents = self.structure[_EQUIVALENT_TO]
        pairs = [*self.structure[_SUBCLASS_OF], *equivalents, *(pair[::-1] for pair in equivalents)]
        lists = [
            (child, intersections[node]) for child, node in pairs if type(node) is BlankNode and node in intersections
        ]
        for child, head in (*lists, *intersections.items()):
            cells, seen = [head] if type(child) is NamedNode else [], set()
            while cells:
                if (cell := cells.pop()) in first and cell not in seen:
                    seen.add(cell)
                    cells.append(rest.get(cell))
                    if type(member := first[cell]) is NamedNode:
                        yield child.value, member.value
                    else:
                        cells.append(intersections.get(member))

    def _annotated_edges(self) -> dict[tuple[str, str], list[tuple[Annotation, ...]]]:
        found = defaultdict(list)
        for quads in self.blanks.values():
            values = [(quad.predicate.value, quad.object) for quad in quads]
            match [dict(values).get(role) for role in (_SOURCE, _PROPERTY, _TARGET)]:
                case [NamedNode() as child, NamedNode(), NamedNode() as parent]:
                    annotations = {_annotation(p, o) for p, o in values if p not in (_SOURCE, _PROPERTY, _TARGET)}
                    found[child.value, parent.value].append(tuple(sorted(annotations)))
        return found


def _annotation(property_iri: str, value: Any) -> Annotation:
    if isinstance(value, Literal):
        return literal(property_iri, value.value, value.datatype.value, value.language or "")
    return Annotation(property_iri, value.value if isinstance(value, NamedNode) else "_:", is_iri=True)
