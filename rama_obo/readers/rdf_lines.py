"""Line numbers in RDF, whose parser gives none. They are found where a class is one block, as editors write it."""

import re
from itertools import pairwise

from rama_obo.identifiers import is_iri
from rama_obo.ontology import Edge
from rama_obo.readers.document import Document, LineCounter, Memo

XML_SUBJECT = re.compile(r"""<(?:owl:Class|rdfs:Class|rdf:Description)\s+rdf:(?:about|ID)=["']([^"'<]*)["']\s*>""")
TURTLE_SUBJECT = re.compile(r"\n<?([^\s#@\[\]>][^\s>]*)")

_MOST_EDGES = 100  # past which searching a class's block for each would be slow, and they take the class's line


def find(text: str, subject_pattern: re.Pattern[str], document: Document) -> None:
    names = Memo(lambda term_id: _local_name(term_id) if is_iri(term_id) else term_id.replace(":", "_"))
    ids, lines = {names[term_id]: term_id for term_id in document.lines}, LineCounter(text)
    subjects = [(match.start(1), match[1]) for match in subject_pattern.finditer(text)]
    for (start, subject), (end, _) in pairwise([*subjects, (len(text), "")]):
        term_id = ids.get(_local_name(subject))
        if term_id is None or document.lines[term_id]:
            continue
        document.lines[term_id] = lines.at(start)
        edges = document.edges.get(term_id, [])
        end = end if len(edges) <= _MOST_EDGES else start
        for index, (parent, _, annotations, genus) in enumerate(edges):
            keyword = text.find("equivalentClass" if genus else "subClassOf", start, end)
            offset = text.find(names[parent], max(start, keyword), end)
            edges[index] = Edge(parent, lines.at(max(start, offset)), annotations, genus)


def _local_name(name: str) -> str:
    return name.rpartition("/")[2].rpartition("#")[2].rpartition(":")[2]
