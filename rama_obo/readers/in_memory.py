"""Ontologies of pronto and owlready2, as they stand in memory. Neither library is imported here."""

import io
from typing import Any

from rama_obo.ontology import Edge
from rama_obo.readers.document import Document
from rama_obo.readers.obo_names import Names


def read_pronto(ontology: Any) -> list[Document]:
    """The ontology, and then what it imports."""
    document, imported = Document("the pronto ontology"), Document("an import of the pronto ontology")
    document.prefixes = {prefix: url for prefix, (url, _) in ontology.metadata.idspaces.items()}
    names = Names(document)
    if ontology.metadata.ontology:
        document.iri = names.enter_ontology(ontology.metadata.ontology)
    foreign = {term.id for other in ontology.imports.values() for term in other.terms()}
    for term in ontology.terms():
        _add_pronto_term(term, imported if term.id in foreign else document, names)
    return [document, imported]


def _add_pronto_term(term: Any, document: Document, names: Names) -> None:
    term_id = names.ids[term.id]
    data = term._data()  # the public properties raise where a synonym type or a class is not declared
    document.declare(term_id)
    values = [("label", term.name), ("definition", term.definition), ("deprecated", term.obsolete)]
    values += [("created", term.creation_date), *(("alt_id", alt_id) for alt_id in term.alternate_ids)]
    values += [("exact_synonym" if s.scope == "EXACT" else "synonym", s.description) for s in data.synonyms]
    values += [("replaced_by", successor) for successor in term.replaced_by.ids]
    for pair in sorted(term.annotations, key=repr):
        values.append((names.fields[pair.property], pair.literal if hasattr(pair, "literal") else pair.resource))
    for field, value in values:
        if field and value:
            document.fields[field][term_id].append((str(value), ""))
    for parent in term.superclasses(distance=1, with_self=False):
        document.add_parent(term_id, Edge(names.ids[parent.id]))
    for genus in sorted(member for member in data.intersection_of if isinstance(member, str)):
        document.add_parent(term_id, Edge(names.ids[genus], genus=True))


def read_owlready2(ontology: Any) -> list[Document]:
    """The ontology, and then what it imports."""
    from rama_obo.readers.rdf import read_turtle

    documents = []
    for member in dict.fromkeys([ontology, *ontology.indirectly_imported_ontologies()]):
        triples = io.BytesIO()
        member.save(triples, format="ntriples")
        documents.append(Document(f"the owlready2 ontology {member.base_iri}"))
        read_turtle(triples.getvalue(), documents[-1])
    for document in documents:
        document.syntax = "owl"
        document.lines = dict.fromkeys(document.lines, 0)
        document.edges = {i: [edge._replace(line=0) for edge in edges] for i, edges in document.edges.items()}
    return documents
