"""Turtle, and so N-Triples too."""

import re
from itertools import pairwise
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from rama_obo.identifiers import STANDARD_PREFIXES, to_iri
from rama_obo.ontology import Edge
from rama_obo.readers.document import Document, LineCounter, Memo, decode
from rama_obo.readers.rdf import Graph

_KNOWN_PREFIXES = "".join(f"@prefix {name}: <{iri}> . " for name, iri in STANDARD_PREFIXES.items()).encode()
_SUBJECT = re.compile(rb"\n<?([^\s#@\[\]>][^\s>]*)")
_LONGEST_SEARCH = 20_000  # bytes of a block, which keeps time linear; a parent further on takes the class's line


def read(content: bytes, document: Document) -> None:
    turtle = decode(content, document).encode()
    read_triples(turtle, document)
    lines = _Lines(turtle)
    document.lines = {i: lines.of_class(to_iri(i)) for i in document.lines}
    for child, edges in document.edges.items():
        edges[:] = [edge._replace(line=lines.of_edge(to_iri(child), edge)) for edge in edges]


def read_triples(turtle: bytes, document: Document) -> None:
    """Without line numbers, which the parser does not give. As in ROBOT, the standard prefixes need no declaration."""
    graph = Graph(document)
    parser: Any = parse(_KNOWN_PREFIXES + turtle, RdfFormat.TURTLE, base_iri=document.base, lenient=True)
    try:
        for triple in parser:
            subject, predicate, value = _node(triple.subject), triple.predicate.value, triple.object
            if type(value) is Literal:
                graph.add_text(subject, predicate, value.value, value.language or "", value.datatype.value)
            else:
                graph.add_link(subject, predicate, _node(value))
    except SyntaxError as error:
        reason = re.sub(r"^Parser error [^:]*: ", "", str(error.args[0]))
        raise document.error(error.lineno or 0, f"the Turtle is malformed: {reason}") from error
    document.prefixes |= parser.prefixes
    graph.finish()


def _node(node: NamedNode | BlankNode) -> str:
    return node.value if type(node) is NamedNode else f"_:{node}"


class _Lines:
    """Found by searching, where a class is one block, as editors write it."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._names = Memo(_local_name)
        counter = LineCounter(source)
        starts = [(match.start(1), match[1].decode(errors="replace")) for match in _SUBJECT.finditer(source)]
        self._blocks: dict[str, tuple[int, int, int]] = {}  # by local name: line, start and end
        for (start, subject), (end, _) in pairwise([*starts, (len(source), "")]):
            self._blocks.setdefault(self._names[subject], (counter.at(start), start, min(end, start + _LONGEST_SEARCH)))

    def of_class(self, iri: str) -> int:
        return self._blocks.get(self._names[iri], (0,))[0]

    def of_edge(self, child: str, edge: Edge) -> int:
        """Where the child's block first names the parent after the keyword."""
        source, parent = self._source, to_iri(edge.parent)
        keyword = b"intersectionOf" if edge.genus else b"subClassOf"
        line, start, end = self._blocks.get(self._names[child], (0, 0, 0))
        offset = source.find(self._names[parent].encode(), max(start, source.find(keyword, start, end)), end)
        return line + source.count(b"\n", start, offset) if offset > 0 else line


def _local_name(name: str) -> str:
    return name.rpartition("/")[2].rpartition("#")[2].rpartition(":")[2]
