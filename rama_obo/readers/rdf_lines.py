"""Line numbers in RDF, whose parser gives none. They are found where a class is one block, as editors write it."""

import re
from itertools import pairwise

from rama_obo.readers.document import LineCounter, Memo

XML_SUBJECT = re.compile(rb"""<(?:owl:Class|rdfs:Class|rdf:Description)\s+rdf:(?:about|ID)=["']([^"'<]*)["']\s*>""")
TURTLE_SUBJECT = re.compile(rb"\n<?([^\s#@\[\]>][^\s>]*)")

_LONGEST_SEARCH = 20_000  # bytes of a block, which keeps time linear; a parent further on takes the class's line


class Lines:
    def __init__(self, source: bytes, subject_pattern: re.Pattern[bytes]) -> None:
        self._source = source
        self._names = Memo(_local_name)
        counter = LineCounter(source)
        starts = [(match.start(1), match[1].decode(errors="replace")) for match in subject_pattern.finditer(source)]
        self._blocks: dict[str, tuple[int, int, int]] = {}  # by local name: line, start and end
        for (start, subject), (end, _) in pairwise([*starts, (len(source), "")]):
            self._blocks.setdefault(self._names[subject], (counter.at(start), start, min(end, start + _LONGEST_SEARCH)))

    def of_class(self, iri: str) -> int:
        return self._blocks.get(self._names[iri], (0,))[0]

    def of_parent(self, child: str, keyword: bytes, parent: str) -> int:
        """Where the child's block first names the parent after the keyword."""
        source = self._source
        line, start, end = self._blocks.get(self._names[child], (0, 0, 0))
        offset = source.find(self._names[parent].encode(), max(start, source.find(keyword, start, end)), end)
        return line + source.count(b"\n", start, offset) if offset > 0 else line


def _local_name(name: str) -> str:
    return name.rpartition("/")[2].rpartition("#")[2].rpartition(":")[2]
