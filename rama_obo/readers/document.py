"""What one file or object says. Every reader fills in a `Document`."""

import io
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from rama_obo.errors import RamaError, warn
from rama_obo.identifiers import RDF, RDFS, XSD, iri_to_id
from rama_obo.ontology import Annotation, AnnotationSource, Edge, Relationship, Source
from rama_obo.plumbing import limits
from rama_obo.readers.vocabulary import ANNOTATION_PROPERTY, FIELDS, HELD_BY_TERM, PROPERTIES, PROPERTY, RELATION

Text = tuple[str, str]  # a value and its language tag
Key = TypeVar("Key")
Value = TypeVar("Value")

_PLACES_NAMED = 5
_PLAIN_LITERAL = RDF + "PlainLiteral"
_STRING_TYPES = {XSD + "string", RDF + "langString", _PLAIN_LITERAL}
_DATATYPES = (XSD, RDF, RDFS + "Literal")  # how their IRIs start


class Document:
    """Statements by term ID, in any order. `name` is for messages, and `base` for relative IRIs."""

    def __init__(self, name: str, base: str = "file:///") -> None:
        self.name = name
        self.base = base
        self.ids = Memo(partial(_checked_id, name))  # by IRI
        self.syntax = ""
        self.iri = ""
        self.imports: list[str] = []
        self.prefixes: dict[str, str] = {}
        self.lines: dict[str, int] = {}  # every class, with its line or 0
        self.edges: dict[str, list[Edge]] = defaultdict(list)
        self.fields: dict[str, dict[str, list[Text]]] = {field: defaultdict(list) for field in PROPERTIES}
        self.relationships: dict[str, list[Relationship]] = defaultdict(list)
        self.disjoint_sets: list[list[str]] = []
        self.entities: dict[str, str] = {}  # what is declared and is no class, with its kind
        self.properties: set[str] = set()  # the IRIs that annotate anything
        self.undeclared: set[str] = set()  # IDs that the file may only refer to, besides those in `ids`
        self._mentions: dict[str, str] = {}
        self._annotations: dict[str, list[Annotation]] = defaultdict(list)
        # Each gives a term's other annotations. A reader may add one that parses them only when asked.
        self.annotation_sources: list[AnnotationSource] = [self._annotations.get]
        self._problems: dict[str, list[str]] = defaultdict(list)

    def declare(self, term_id: str, line: int = 0) -> None:
        self.lines.setdefault(term_id, line)
        if len(self.lines) > limits.MAX_TERMS:
            limits.enforce(len(self.lines), limits.MAX_TERMS, "terms", self.name)

    def add_parent(self, term_id: str, edge: Edge) -> None:
        if term_id not in self.lines:
            self.declare(term_id, edge.line)
        if not (edge.genus and edge.parent == term_id):  # which only restricts the term
            self.edges[term_id].append(edge)

    def relate(self, term_id: str, relation: str, target: str, defining: bool = False) -> None:
        """State `relation some target` of a term."""
        if not target.startswith(_DATATYPES):  # RDF and Manchester syntax write a data restriction in the same way
            self.relationships[term_id].append(Relationship(relation, target, defining))
            self._mentions[relation] = RELATION

    def annotate(
        self, term_id: str, property_iri: str, value: str, language: str = "", datatype: str = "", is_iri: bool = False
    ) -> None:
        """The subject may also be a property, of which the label is read."""
        if datatype == _PLAIN_LITERAL:
            _, value, _, language, *_ = literal(property_iri, value, language, datatype)
        if field := FIELDS.get(property_iri):
            self.fields[field][term_id].append((value, language))
        self.properties.add(property_iri)
        if property_iri not in HELD_BY_TERM:
            exact = (
                Annotation(property_iri, value, is_iri=True)
                if is_iri
                else literal(property_iri, value, language, datatype)
            )
            self._annotations[term_id].append(exact)

    def mention(self, iri: str, kind: str) -> None:
        """Take the IRI for something of this kind, as its use shows, unless a declaration says otherwise."""
        if kind and not iri.startswith("_:") and self._mentions.get(term_id := self.ids[iri], PROPERTY) == PROPERTY:
            self._mentions[term_id] = kind

    def mentions(self) -> dict[str, str]:
        """The kind of each ID that is used as something else than a class."""
        annotating = dict.fromkeys(map(self.ids.__getitem__, sorted(self.properties)), ANNOTATION_PROPERTY)
        return annotating | {i: kind for i, kind in self._mentions.items() if kind != PROPERTY or i not in annotating}

    def checked(self, iri: str) -> str:
        return _checked(self.name, iri)

    def source(self) -> Source:
        return Source(None, self.syntax, tuple(self.imports), self.iri, tuple(self.prefixes.items()))

    def error(self, line: int, problem: str) -> RamaError:
        problem = " ".join(problem.split())[:400]  # it may quote the file
        return RamaError(f"{self.name}:{line}: {problem}" if line else f"{self.name}: {problem}")

    def note(self, problem: str, place: str) -> None:
        """Keep a problem for `warn`, which prints one line for all of its kind."""
        self._problems[problem].append(place)

    def warn(self) -> None:
        for problem, places in self._problems.items():
            more = f" and {len(places) - _PLACES_NAMED:,} more" if len(places) > _PLACES_NAMED else ""
            warn(f"{self.name}: {problem}: {', '.join(places[:_PLACES_NAMED])}{more}")


class Memo(dict[Key, Value]):
    """A function's results, at the cost of a dictionary look-up."""

    def __init__(self, function: Callable[[Key], Value]) -> None:
        self._function = function

    def __missing__(self, key: Key) -> Value:
        value = self[key] = self._function(key)
        return value


class LineCounter:
    """Line numbers of ascending offsets into a text."""

    def __init__(self, text: str | bytes) -> None:
        self._count: Callable[..., int] = text.count
        self._line_end = "\n" if isinstance(text, str) else b"\n"
        self._offset, self._line = 0, 1

    def at(self, offset: int) -> int:
        self._line += self._count(self._line_end, self._offset, offset)
        self._offset = offset
        return self._line


def _checked(where: str, iri: str) -> str:
    limits.enforce(len(iri), limits.MAX_IRI_LENGTH, "characters in an IRI", where)
    return iri


def _checked_id(where: str, iri: str) -> str:
    return iri_to_id(_checked(where, iri))


def literal(property_iri: str, value: str, language: str = "", datatype: str = "") -> Annotation:
    """One form for each literal, as OWLAPI reads it."""
    if datatype == _PLAIN_LITERAL and not language and "@" in value:
        value, _, language = value.rpartition("@")
    return Annotation(sys.intern(property_iri), value, "" if datatype in _STRING_TYPES else datatype, language.lower())


def decode(content: bytes, document: Document, encoding: str = "utf-8-sig") -> str:
    """Text with Unix line ends."""
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding).read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise document.error(line, "this is not UTF-8 text; save the file as UTF-8") from error
    except (LookupError, UnicodeError) as error:
        raise document.error(1, f"the encoding {encoding} cannot be read; save the file as UTF-8") from error
