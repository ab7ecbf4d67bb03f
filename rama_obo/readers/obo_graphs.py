"""OBO Graphs JSON."""

import json
import re
from typing import Any

from rama_obo.identifiers import OBO_IN_OWL, RDFS, is_iri
from rama_obo.ontology import Annotation, Edge
from rama_obo.readers.document import Document, LineCounter, Memo, decode

Json = dict[str, Any]

_IS_A = {"is_a", "subClassOf", "rdfs:subClassOf", RDFS + "subClassOf"}
_NODE_OR_EDGE = re.compile(r'"id" ?: ?"([^"]*)"|"sub" ?: ?"([^"]*)",\s*"pred" ?: ?"is_a",\s*"obj" ?: ?"([^"]*)"')


def read(content: bytes, document: Document) -> None:
    text = decode(content, document)
    try:
        graphs = json.loads(text)["graphs"]
        reader = _Reader(text, document)
        for graph in graphs:
            reader.add(graph)
    except json.JSONDecodeError as error:
        raise document.error(error.lineno, f"the JSON is malformed: {error.msg}") from error
    except KeyError as error:
        raise document.error(0, f"this JSON is not in the OBO Graphs format: it lacks {error}") from error
    except (AttributeError, TypeError, ValueError, RecursionError) as error:
        raise document.error(0, "this JSON is not in the OBO Graphs format: a value has the wrong type") from error


class _Reader:
    def __init__(self, text: str, document: Document) -> None:
        self.document = document
        self.ids = Memo[str, str](lambda name: document.ids[name] if is_iri(_text(name)) else name)
        counter = LineCounter(text)
        self.lines = {
            match[1] or match.group(2, 3): counter.at(match.start()) for match in _NODE_OR_EDGE.finditer(text)
        }

    def add(self, graph: Json) -> None:
        document, ids = self.document, self.ids
        document.iri = document.iri or _text(graph.get("id") or "")
        nodes = graph.get("nodes") or ()
        others = {node["id"] for node in nodes if (node.get("type") or "CLASS") != "CLASS"}
        for node in nodes:
            if node["id"] not in others and ("type" in node or "lbl" in node):  # a subset has neither
                self._add_node(node)
        for edge in graph.get("edges") or ():
            if edge["pred"] in _IS_A and (child := edge.get("sub") or edge["subj"]) not in others:
                line = self.lines.get((child, edge["obj"])) or self.lines.get(child, 0)
                document.add_parent(ids[child], Edge(ids[edge["obj"]], line, _annotations(edge.get("meta") or {})))
        for axiom in graph.get("logicalDefinitionAxioms") or ():
            child = axiom["definedClassId"]
            for genus in axiom.get("genusIds") or ():
                document.add_parent(ids[child], Edge(ids[genus], self.lines.get(child, 0), genus=True))

    def _add_node(self, node: Json) -> None:
        term_id, meta, fields = self.ids[node["id"]], node.get("meta") or {}, self.document.fields
        self.document.declare(term_id, self.lines.get(node["id"], 0))
        if label := node.get("lbl"):
            fields["label"][term_id].append((_text(label), ""))
        if definition := (meta.get("definition") or {}).get("val"):
            fields["definition"][term_id].append((_text(definition), ""))
        if meta.get("deprecated"):
            fields["deprecated"][term_id].append((str(meta["deprecated"]), ""))
        for comment in meta.get("comments") or ():
            fields["comment"][term_id].append((_text(comment), ""))
        for synonym in meta.get("synonyms") or ():
            field = "exact_synonym" if synonym.get("pred", "").endswith("hasExactSynonym") else "synonym"
            fields[field][term_id].append((_text(synonym.get("val", "")), ""))
        for pair in meta.get("basicPropertyValues") or ():
            self.document.annotate(term_id, pair["pred"], str(pair.get("val", "")))


def _annotations(meta: Json) -> tuple[Annotation, ...]:
    pairs = [(OBO_IN_OWL + "hasDbXref", xref["val"]) for xref in meta.get("xrefs") or ()]
    pairs += [(pair["pred"], pair["val"]) for pair in meta.get("basicPropertyValues") or ()]
    return tuple(sorted(Annotation(_text(name), str(value)) for name, value in pairs))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    value.encode()  # JSON can escape half a character, which no output could hold
    return value
