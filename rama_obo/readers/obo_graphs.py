"""OBO Graphs JSON."""

import json
import re
from typing import Any

from rama_obo.identifiers import OBO_IN_OWL, RDFS, is_iri, to_iri
from rama_obo.ontology import Annotation, Edge
from rama_obo.readers.document import Document, LineCounter, Memo, decode
from rama_obo.readers.vocabulary import ANNOTATION_PROPERTY, DATA_PROPERTY, INDIVIDUAL, PROPERTY, RELATION

Json = dict[str, Any]

_IS_A = {"is_a", "subClassOf", "rdfs:subClassOf", RDFS + "subClassOf"}
_NO_RELATIONS = {"type", "subPropertyOf", "inverseOf"}  # the other predicates of edges that are built in
_PROPERTY_KINDS = {"OBJECT": RELATION, "DATA": DATA_PROPERTY, "ANNOTATION": ANNOTATION_PROPERTY}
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
        self.document.iri = self.document.iri or _text(graph.get("id") or "")
        nodes, edges = graph.get("nodes") or (), graph.get("edges") or ()
        others = {node["id"] for node in nodes if (node.get("type") or "CLASS") != "CLASS"}
        # Where nodes have types, one that has a label alone is a synonym type, unless it is in the hierarchy.
        presumed = {node["id"] for node in nodes if "lbl" in node}
        if any("type" in node for node in nodes):
            presumed &= {edge.get(end) for edge in edges if edge["pred"] in _IS_A for end in ("sub", "subj", "obj")}
        for node in nodes:
            self._add_entity(node, node.get("type") or ("CLASS" if node["id"] in presumed else ""))
            self._add_texts(self.ids[node["id"]], node, node.get("meta") or {})
        for edge in edges:
            if (subject := edge.get("sub") or edge["subj"]) not in others:
                self._add_edge(subject, edge)
        for axiom in graph.get("logicalDefinitionAxioms") or ():
            self._add_logical_definition(axiom["definedClassId"], axiom)
        for axiom in graph.get("disjointClassExpressionsAxioms") or ():  # which OAK writes, and ROBOT does not
            self.document.disjoint_sets.append([self.ids[name] for name in axiom.get("classIds") or ()])

    def _add_entity(self, node: Json, kind: str) -> None:
        term_id = self.ids[node["id"]]
        if kind == "CLASS":
            self.document.declare(term_id, self.lines.get(node["id"], 0))
        elif kind == "PROPERTY" and node.get("propertyType") in _PROPERTY_KINDS:
            self.document.entities[term_id] = _PROPERTY_KINDS[node["propertyType"]]
        elif kind:
            self.document.mention(to_iri(term_id), INDIVIDUAL if kind == "INDIVIDUAL" else PROPERTY)

    def _add_texts(self, term_id: str, node: Json, meta: Json) -> None:
        fields = self.document.fields
        if label := node.get("lbl"):
            fields["label"][term_id].append((_text(label), ""))
        if definition := (meta.get("definition") or {}).get("val"):
            fields["definition"][term_id].append((_text(definition), ""))
        if meta.get("deprecated"):
            fields["deprecated"][term_id].append((str(meta["deprecated"]), ""))
        for synonym in meta.get("synonyms") or ():
            field = "exact_synonym" if synonym.get("pred", "").endswith("hasExactSynonym") else "synonym"
            fields[field][term_id].append((_text(synonym.get("val", "")), ""))
        for xref in meta.get("xrefs") or ():
            fields["xref"][term_id].append((_text(xref.get("val", "")), ""))
        for comment in meta.get("comments") or ():
            self.document.annotate(term_id, RDFS + "comment", _text(comment))
        for subset in meta.get("subsets") or ():
            self.document.annotate(term_id, OBO_IN_OWL + "inSubset", _text(subset), is_iri=True)
        for pair in meta.get("basicPropertyValues") or ():
            value = _text(str(pair.get("val", "")))  # the format does not tell an IRI from a text
            self.document.annotate(term_id, _text(pair["pred"]), value, is_iri=is_iri(value) and " " not in value)

    def _add_edge(self, subject: str, edge: Json) -> None:
        ids, predicate = self.ids, edge["pred"]
        if predicate in _IS_A:
            line = self.lines.get((subject, edge["obj"])) or self.lines.get(subject, 0)
            self.document.add_parent(ids[subject], Edge(ids[edge["obj"]], line, _annotations(edge.get("meta") or {})))
        elif predicate not in _NO_RELATIONS:
            self.document.relate(ids[subject], ids[predicate], ids[edge["obj"]])

    def _add_logical_definition(self, child: str, axiom: Json) -> None:
        ids = self.ids
        for genus in axiom.get("genusIds") or ():
            self.document.add_parent(ids[child], Edge(ids[genus], self.lines.get(child, 0), genus=True))
        for restriction in axiom.get("restrictions") or ():
            if restriction and restriction.get("propertyId") and restriction.get("fillerId"):
                self.document.relate(ids[child], ids[restriction["propertyId"]], ids[restriction["fillerId"]], True)


def _annotations(meta: Json) -> tuple[Annotation, ...]:
    pairs = [(OBO_IN_OWL + "hasDbXref", xref["val"]) for xref in meta.get("xrefs") or ()]
    pairs += [(pair["pred"], pair["val"]) for pair in meta.get("basicPropertyValues") or ()]
    return tuple(sorted(Annotation(_text(name), str(value)) for name, value in pairs))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    value.encode()  # JSON can escape half a character, which no output could hold
    return value
