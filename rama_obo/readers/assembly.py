"""From the documents of an ontology and its imports to an `Ontology`, with warnings about the whole."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

from rama_obo.identifiers import to_iri
from rama_obo.ontology import Ontology, Rivals, Source, Term
from rama_obo.readers.document import Document, Text
from rama_obo.readers.statements import Statements, preference
from rama_obo.readers.vocabulary import ANNOTATION_PROPERTY, RELATION


def assemble(documents: Sequence[Document], source: Source | None = None) -> Ontology:
    """The ontology of a document and then its imports."""
    main, statements = documents[0], Statements(documents)
    terms = statements.terms()
    if not terms:
        raise main.error(0, _why_empty(main))
    ontology = Ontology(
        terms,
        source or main.source(),
        other_ids=statements.other_ids,
        relations=statements.names_of(RELATION),
        annotation_properties={to_iri(i): name for i, name in statements.names_of(ANNOTATION_PROPERTY).items()},
        shorthands=statements.shorthands,
        disjoint_sets=statements.disjoint_sets(),
        rivals=_rivals(main),
        mentioned=statements.mentioned(),
        annotation_sources=[found for document in documents for found in document.annotation_sources],
    )
    _note_rival_texts(ontology, main)
    _note_cycles(terms, main)
    for document in documents:
        document.warn()
    if main.syntax in ("", "obo"):
        return ontology
    return ontology.with_terms(term for term in terms if not _is_stub(term, ontology))


def _why_empty(main: Document) -> str:
    if any(namespace.endswith("IAO_0000597") for namespace in main.prefixes.values()):  # "allocated to"
        return "this file allots ID ranges and has no classes; give the ontology itself, such as its -edit file"
    missing = (
        f"; its imports need a catalog-v001.xml that maps them to files ({main.imports[0]})" if main.imports else ""
    )
    return f"there are no classes in this ontology{missing}"


def _is_stub(term: Term, ontology: Ontology) -> bool:
    """OWL declares every foreign class that it mentions, where OBO has no stanza."""
    return not (term.label or term.definition or term.parents or term.obsolete) and not ontology.is_own(term.id)


def _rivals(main: Document) -> Iterator[Rivals]:
    for field in ("label", "definition"):
        for i, texts in main.fields[field].items():
            if len(texts) > 1 and i in main.lines:
                by_language: dict[str, dict[str, None]] = defaultdict(dict)
                for value, language in (text for text in texts if text[0].strip()):
                    by_language[language.lower() or "en"][value.strip()] = None
                yield from (Rivals(i, field, tuple(values)) for values in by_language.values() if len(values) > 1)


def _note_rival_texts(ontology: Ontology, main: Document) -> None:
    """Only of the ontology's own terms, which its curators can mend."""
    for field in ("label", "definition"):
        for i, texts in main.fields[field].items():
            if len(texts) > 1 and _is_ambiguous(texts) and not ontology.is_imported(i):
                place = f"{i} (line {line})" if (line := ontology[i].line) else i
                main.note(f"several {field}s, of which the first is used", place)


def _is_ambiguous(texts: list[Text]) -> bool:
    best = min(map(preference, texts))
    return len({text[0].strip() for text in texts if preference(text) == best}) > 1


def _note_cycles(terms: list[Term], main: Document) -> None:
    inner = {parent for term in terms for parent in term.parents}  # a leaf is in no cycle
    try:
        TopologicalSorter({term.id: term.parents for term in terms if term.id in inner}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        main.note("is_a runs in a cycle", " -> ".join(cycle if len(cycle) < 12 else [*cycle[:10], "...", cycle[-1]]))
