"""A rama-obo reader for OAK selectors."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import Any

from rama_obo.errors import RamaError
from rama_obo.identifiers import OBO_BASE, OBO_IN_OWL, OWL, RDFS, is_iri, to_id, to_iri
from rama_obo.ontology import Edge
from rama_obo.readers import Document

_BATCH = 500  # IDs in one query
_DEFINITION = OBO_BASE + "IAO_0000115"


def read(selector: str) -> object:
    from oaklib import get_adapter

    document = Document(f"oak:{selector}")
    try:
        adapter = get_adapter(selector)
        if held := _held_by(adapter):
            return held
        _copy(adapter, document)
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
        case "FunOwlImplementation" | "OboGraphImplementation":
            return adapter.resource.local_path
    return None


def _copy(adapter: Any, document: Document) -> None:
    iri = cache(partial(_iri, adapter))
    classes = sorted(name for name in adapter.entities(filter_obsoletes=False, owl_type="owl:Class") if name[0] != "_")
    for name in classes:
        document.declare(document.ids[iri(name)])
        if not is_iri(name) and iri(name) != to_iri(name):
            prefix, _, local = name.partition(":")
            document.prefixes[prefix] = iri(name).removesuffix(local)
    for name in adapter.obsoletes():
        document.annotate(document.ids[iri(name)], OWL + "deprecated", "true")
    for start in range(0, len(classes), _BATCH):
        batch = classes[start : start + _BATCH]
        for name, property_iri, value in _annotations(adapter, batch, iri):
            if value:
                document.annotate(document.ids[iri(name)], property_iri, str(value))
        for child, parent, genus in _parents(adapter, batch):
            if not parent.startswith("_:"):
                document.add_parent(document.ids[iri(child)], Edge(document.ids[iri(parent)], genus=genus))


def _iri(adapter: Any, name: str) -> str:
    if name.startswith("oio:"):
        return OBO_IN_OWL + name.removeprefix("oio:")
    known = ":" in name and not is_iri(name) and adapter.curie_to_uri(name)
    return known or to_iri(to_id(name))


def _annotations(adapter: Any, names: list[str], iri: Callable[[str], str]) -> Iterator[tuple[str, str, object]]:
    yield from ((name, RDFS + "label", label) for name, label in adapter.labels(names))
    yield from ((name, _DEFINITION, definition) for name, definition, *_ in adapter.definitions(names))
    for name in names:
        values = dict(_where_supported(adapter.entity_metadata_map, name)) | dict(adapter.entity_alias_map(name))
        for key, texts in values.items():
            if iri(key) not in (RDFS + "label", _DEFINITION):
                yield from ((name, iri(key), text) for text in (texts if isinstance(texts, list) else [texts]))


def _parents(adapter: Any, names: list[str]) -> Iterator[tuple[str, str, bool]]:
    """Child, parent, and whether the parent is the genus of a logical definition."""
    for child, _, parent in adapter.relationships(subjects=names, predicates=["rdfs:subClassOf"]):
        yield child, parent, False
    if hasattr(adapter, "logical_definitions"):
        for axiom in _where_supported(lambda: list(adapter.logical_definitions(names))):
            yield from ((axiom.definedClassId, genus, True) for genus in axiom.genusIds)


def _where_supported(ask: Callable[..., Iterable[Any]], *arguments: object) -> Iterable[Any]:
    try:
        return ask(*arguments)
    except NotImplementedError:
        return ()
