"""A rama-obo reader for OAK selectors."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import Any

from rama_obo.errors import RamaError
from rama_obo.identifiers import OBO_BASE, OBO_IN_OWL, OWL, RDFS, is_iri, to_id, to_iri
from rama_obo.ontology import Edge
from rama_obo.readers import Document
from rama_obo.readers.rdf import Graph
from rama_obo.readers.vocabulary import ANNOTATION_PROPERTY, DATA_PROPERTY, INDIVIDUAL, RELATION

_BATCH = 500  # IDs in one query
_DEFINITION = OBO_BASE + "IAO_0000115"
_KINDS = {
    "owl:ObjectProperty": RELATION,
    "owl:DatatypeProperty": DATA_PROPERTY,
    "owl:AnnotationProperty": ANNOTATION_PROPERTY,
    "owl:NamedIndividual": INDIVIDUAL,
}


def read(selector: str) -> object:
    from oaklib import get_adapter

    document = Document(f"oak:{selector}")
    try:
        adapter = get_adapter(selector)
        if held := _held_by(adapter):
            return held
        copy = _copy_statements if type(adapter).__name__ == "SqlImplementation" else _copy_answers
        copy(adapter, document)
    except RamaError:
        raise
    except Exception as error:  # each adapter fails in ways of its own
        raise document.error(0, f"OAK could not read this: {str(error) or type(error).__name__}") from error
    return document


def _held_by(adapter: Any) -> object:
    """What an adapter wraps, where its own answers fall short: on undeclared synonym types, or unknown prefixes."""
    match type(adapter).__name__:
        case "ProntoImplementation":
            return adapter.wrapped_ontology
        case "FunOwlImplementation" | "OboGraphImplementation" | "SimpleOboImplementation":
            return adapter.resource.local_path
    return None


def _copy_statements(adapter: Any, document: Document) -> None:
    """A semantic-sql database holds the ontology's triples."""
    from sqlalchemy import text

    graph, iri = Graph(document), cache(partial(_iri, adapter))
    query = text("SELECT subject, predicate, object, value, language, datatype FROM statements")
    for subject, predicate, target, value, language, datatype in adapter.session.execute(query):
        if value is not None:
            graph.add_text(iri(subject), iri(predicate), str(value), language or "", iri(datatype or "xsd:string"))
        elif target:
            graph.add_link(iri(subject), iri(predicate), iri(target))
    graph.finish()
    document.syntax = "owl"


def _copy_answers(adapter: Any, document: Document) -> None:
    """What OAK's interfaces tell, which is neither datatypes nor languages."""
    iri = cache(partial(_iri, adapter))
    ids = cache(lambda name: document.ids[iri(name)])
    classes, others = _entities(adapter, "owl:Class"), []
    for name in classes:
        document.declare(ids(name))
    for owl_type, kind in _KINDS.items():
        others += (names := _entities(adapter, owl_type))
        document.entities |= dict.fromkeys(map(ids, names), kind)
    for name in adapter.obsoletes():
        document.annotate(ids(name), OWL + "deprecated", "true")
    for batch in _batches(classes + others):
        for name, property_iri, value in _annotations(adapter, batch, iri):
            if value:
                document.annotate(ids(name), property_iri, str(value))
    for batch in _batches(classes):
        _copy_logic(adapter, batch, ids, document)


def _copy_logic(adapter: Any, names: list[str], ids: Callable[[str], str], document: Document) -> None:
    for subject, predicate, target in adapter.relationships(subjects=names):
        if target.startswith("_:"):
            continue
        if predicate == "rdfs:subClassOf":
            document.add_parent(ids(subject), Edge(ids(target)))
        elif not predicate.startswith(("rdf:", "rdfs:", "owl:")):
            document.relate(ids(subject), ids(predicate), ids(target))
    for axiom in _where_supported(adapter, "logical_definitions", names):
        for genus in axiom.genusIds:
            document.add_parent(ids(axiom.definedClassId), Edge(ids(genus), genus=True))
        for part in axiom.restrictions:
            document.relate(ids(axiom.definedClassId), ids(part.propertyId), ids(part.fillerId), defining=True)
    document.disjoint_sets += [list(map(ids, pair)) for pair in _where_supported(adapter, "disjoint_pairs", names)]


def _entities(adapter: Any, owl_type: str) -> list[str]:
    return sorted(name for name in adapter.entities(filter_obsoletes=False, owl_type=owl_type) if name[0] != "_")


def _batches(names: list[str]) -> Iterator[list[str]]:
    return (names[start : start + _BATCH] for start in range(0, len(names), _BATCH))


def _iri(adapter: Any, name: str) -> str:
    if name.startswith("_:"):
        return name
    if name.startswith("oio:"):
        return OBO_IN_OWL + name.removeprefix("oio:")
    known = ":" in name and not is_iri(name) and adapter.curie_to_uri(name)
    return known or to_iri(to_id(name))


def _annotations(adapter: Any, names: list[str], iri: Callable[[str], str]) -> Iterator[tuple[str, str, object]]:
    yield from ((name, RDFS + "label", label) for name, label in adapter.labels(names))
    yield from ((name, _DEFINITION, definition) for name, definition, *_ in adapter.definitions(names))
    for name in names:
        values = dict(_where_supported(adapter, "entity_metadata_map", name)) | dict(adapter.entity_alias_map(name))
        for key, texts in values.items():
            if ":" in key and iri(key) not in (RDFS + "label", _DEFINITION):
                yield from ((name, iri(key), text) for text in (texts if isinstance(texts, list) else [texts]))


def _where_supported(adapter: Any, method: str, argument: object) -> Iterable[Any]:
    try:
        answer = getattr(adapter, method)(argument) if hasattr(adapter, method) else ()
        return answer.items() if isinstance(answer, dict) else list(answer)
    except NotImplementedError:
        return ()
