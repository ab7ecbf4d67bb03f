"""What one file or object says of its classes. Every reader fills in a `Document`."""

import io
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from rama_obo.errors import RamaError, warn
from rama_obo.identifiers import RDF, XSD, iri_to_id
from rama_obo.ontology import Annotation, Edge, Source
from rama_obo.plumbing import limits
from rama_obo.readers.vocabulary import FIELDS, PROPERTIES

Text = tuple[str, str]  # a value and its language tag
Key = TypeVar("Key")
Value = TypeVar("Value")

_PLACES_NAMED = 5
_STRING_TYPES = {XSD + "string", RDF + "langString", RDF + "PlainLiteral"}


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
        self._problems: dict[str, list[str]] = defaultdict(list)

    def declare(self, term_id: str, line: int = 0) -> None:
        self.lines.setdefault(term_id, line)
        if len(self.lines) > limits.MAX_TERMS:
            limits.enforce(len(self.lines), limits.MAX_TERMS, "terms", self.name)

    def add_parent(self, term_id: str, edge: Edge) -> None:
        if term_id not in self.lines:
            self.declare(term_id, edge.line)
        self.edges[term_id].append(edge)

    def annotate(self, term_id: str, property_iri: str, value: str, language: str = "") -> None:
        """Properties that rama-obo has no use for are ignored, and so are subjects that are no classes."""
        if field := FIELDS.get(property_iri):
            self.fields[field][term_id].append((value, language))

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


def _checked_id(where: str, iri: str) -> str:
    limits.enforce(len(iri), limits.MAX_IRI_LENGTH, "characters in an IRI", where)
    return iri_to_id(iri)


def literal(property_iri: str, value: str, datatype: str = "", language: str = "") -> Annotation:
    return Annotation(property_iri, value, "" if datatype in _STRING_TYPES else datatype, language)


def decode(content: bytes, document: Document, encoding: str = "utf-8-sig") -> str:
    """Text with Unix line ends."""
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding).read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise document.error(line, "this is not UTF-8 text; save the file as UTF-8") from error
    except (LookupError, UnicodeError) as error:
        raise document.error(1, f"the encoding {encoding} cannot be read; save the file as UTF-8") from error
