"""Ontologies of pronto and owlready2, as they stand in memory. Neither library is imported here."""

import io
from typing import Any

from rama_obo.ontology import Edge
from rama_obo.readers.document import Document
from rama_obo.readers.obo_model import Typedefs, add_owl_axioms
from rama_obo.readers.obo_names import Names


def read_pronto(ontology: Any) -> list[Document]:
    """The ontology, and then what it imports."""
    document, imported = Document("the pronto ontology"), Document("an import of the pronto ontology")
    metadata = ontology.metadata
    document.prefixes = {prefix: url for prefix, (url, _) in metadata.idspaces.items()}
    names = Names(document)
    if metadata.ontology:
        document.iri = names.enter_ontology(metadata.ontology)
    typedefs = Typedefs(document, names)
    for typedef in ontology.relationships():
        xrefs = sorted(xref.id for xref in typedef.xrefs)
        typedefs.add(typedef.id, typedef.name or "", xrefs, typedef.metadata_tag, typedef.class_level)
    foreign = {term.id: other for other in ontology.imports.values() for term in other.terms()}
    for term in ontology.terms():
        home = imported if term.id in foreign else document
        _add_pronto_texts(term, foreign.get(term.id, ontology).metadata.default_namespace, home, names)
        _add_pronto_logic(term, home, names, typedefs)
    for text in metadata.owl_axioms:
        add_owl_axioms(text, 0, document)
    return [document, imported]


def _add_pronto_texts(term: Any, default_namespace: str | None, document: Document, names: Names) -> None:
    term_id = names.ids[term.id]
    data = term._data()  # the public properties raise where a synonym type or a class is not declared
    document.declare(term_id)
    values = [("label", data.name), ("definition", data.definition), ("deprecated", data.obsolete)]
    values += [("namespace", data.namespace or default_namespace), *(("xref", xref.id) for xref in data.xrefs)]
    values += [("exact_synonym" if s.scope == "EXACT" else "synonym", s.description) for s in data.synonyms]
    values += [*(("alt_id", i) for i in data.alternate_ids), *(("replaced_by", i) for i in data.replaced_by)]
    for field, value in values:
        if value:
            document.fields[field][term_id].append((str(value), ""))
    date = data.creation_date and data.creation_date.isoformat().replace("+00:00", "Z")
    tags = [("id", data.id), ("comment", data.comment), ("created_by", data.created_by), ("creation_date", date)]
    tags += [*(("subset", name) for name in data.subsets), *(("consider", i) for i in data.consider)]
    annotations = [names.tag_annotation(tag, value) for tag, value in tags if value]
    for pair in sorted(data.annotations, key=repr):
        value, datatype = (pair.literal, pair.datatype) if hasattr(pair, "literal") else (pair.resource, "")
        annotations.append(names.property_annotation(pair.property, value, datatype))
    for found in annotations:
        document.annotate(term_id, found.property, found.value, datatype=found.datatype, is_iri=found.is_iri)


def _add_pronto_logic(term: Any, document: Document, names: Names, typedefs: Typedefs) -> None:
    term_id, data = names.ids[term.id], term._data()
    for parent in term.superclasses(distance=1, with_self=False):
        document.add_parent(term_id, Edge(names.ids[parent.id]))
    for member in sorted(data.intersection_of, key=str):
        if isinstance(member, str):
            document.add_parent(term_id, Edge(names.ids[member], genus=True))
        else:
            typedefs.relate(document, term_id, member[0], member[1], defining=True)
    for relation, targets in data.relationships.items():
        for target in targets:
            typedefs.relate(document, term_id, relation, target, defining=False)
    document.disjoint_sets += [[term_id, names.ids[other]] for other in data.disjoint_from]


def read_owlready2(ontology: Any) -> list[Document]:
    """The ontology, and then what it imports."""
    from rama_obo.readers.turtle import read_triples

    documents = []
    for member in dict.fromkeys([ontology, *ontology.indirectly_imported_ontologies()]):
        triples = io.BytesIO()
        member.save(triples, format="ntriples")
        documents.append(Document(f"the owlready2 ontology {member.base_iri}"))
        documents[-1].syntax = "owl"
        read_triples(triples.getvalue(), documents[-1])
    return documents
