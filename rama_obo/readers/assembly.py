"""From the documents of an ontology and its imports to terms. What statements mean is decided here, for all readers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

from rama_obo.identifiers import OBO_BASE, id_space, is_iri, to_id
from rama_obo.ontology import ROOT, Ontology, Rivals, Source, Term
from rama_obo.plumbing import limits
from rama_obo.readers.document import Document, Text, Value
from rama_obo.readers.vocabulary import OBSOLETE_CLASS, TERMS_MERGED

_NO_TERMS = {ROOT, "owl:Nothing", OBSOLETE_CLASS}
_DATE = re.compile(r"\b(\d{4})[-/](0[1-9]|1[0-2])[-/](0[1-9]|[12]\d|3[01])")
_WORD_BREAK = re.compile(r"_+|(?<=[a-z])(?=[A-Z])")


def assemble(documents: Sequence[Document], source: Source | None = None) -> Ontology:
    """The ontology of a document and then its imports. Lists are sorted, so that no term depends on the syntax."""
    main = documents[0]
    source = source or main.source()
    terms = _Statements(documents).terms()
    if not terms:
        raise main.error(0, _why_empty(main))
    ontology = Ontology(terms, source, rivals=_rivals(main))
    _note_rival_texts(ontology, main)
    _note_cycles(terms, main)
    for document in documents:
        document.warn()
    if main.syntax in ("", "obo"):
        return ontology
    return Ontology([term for term in terms if not _is_stub(term, ontology)], source, rivals=ontology.rivals)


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


class _Statements:
    """Each field by term ID, over all documents. The main file wins where a field takes one value."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.main = documents[0]
        self.documents = documents
        self.ids = dict.fromkeys(i for document in self.documents for i in document.lines if i not in _NO_TERMS)
        limits.enforce(len(self.ids), limits.MAX_TERMS, "terms", self.main.name)

    def terms(self) -> list[Term]:
        labels, definitions = self._best("preferred_label") | self._best("label"), self._definitions()
        exact_synonyms = self._all("exact_synonym")
        synonyms = exact_synonyms | {i: _sorted(s + exact_synonyms.get(i, ())) for i, s in self._all("synonym").items()}
        parents, replaced_by = self._parents(), self._references("replaced_by")
        obsolete = {i for i, flags in self._all("deprecated").items() if {"true", "1"} & set(map(str.lower, flags))}
        obsolete.update(i for i in parents if OBSOLETE_CLASS in parents[i])
        alt_ids = self._alt_ids(obsolete - labels.keys(), replaced_by)
        owners = {alt: i for i in alt_ids for alt in alt_ids[i] if self._is_merged(alt, i, labels, obsolete)}
        created = self._dates("date") | self._dates("created")
        lines, edges, imported = self.main.lines, self.main.edges.copy(), self._imported()
        irregular = {*owners, *_NO_TERMS}
        for i in [i for i, stated in parents.items() if not irregular.isdisjoint(stated)]:
            parents[i] = _sorted([owners.get(parent, parent) for parent in parents[i] if parent not in _NO_TERMS])
            edges[i] = [edge for edge in edges.get(i, ()) if edge.parent not in _NO_TERMS]
        return [
            Term(
                i,
                labels.get(i) or _name_in_iri(i),
                definitions.get(i, ""),
                synonyms.get(i, ()),
                parents.get(i, ()),
                i in obsolete,
                exact_synonyms.get(i, ()),
                alt_ids.get(i, ()),
                replaced_by.get(i, ()),
                created.get(i, ""),
                i in imported,
                lines.get(i, 0),
                tuple(edges.get(i, ())),
            )
            for i in self.ids
            if i not in owners
        ]

    def _imported(self) -> set[str]:
        """OWL also declares the imported classes that the main file only mentions."""
        declared = {i for document in self.documents[1:] for i in document.lines}
        return declared - self.main.edges.keys() - self.main.fields["label"].keys()

    def _definitions(self) -> dict[str, str]:
        """Outside OBO, an ontology that uses no property for definitions has them in its comments."""
        found = self._best("description") | self._best("definition")
        return found or {i: text for i, text in self._best("comment").items() if is_iri(i)}

    def _parents(self) -> dict[str, tuple[str, ...]]:
        edges = _joined([document.edges for document in self.documents])
        return {i: (e[0].parent,) if len(e) == 1 else _sorted([edge.parent for edge in e]) for i, e in edges.items()}

    def _alt_ids(self, nameless: set[str], replaced_by: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        """OWL also writes an alt_id as a nameless obsolete class, whose reason is that terms were merged."""
        alt_ids = {i: set(ids) for i, ids in self._references("alt_id").items()}
        for i, reasons in self._references("obsolescence_reason").items():
            if TERMS_MERGED in reasons and i in nameless and i in replaced_by and replaced_by[i][0] in self.ids:
                alt_ids.setdefault(replaced_by[i][0], set()).add(i)
        return {i: _sorted(ids) for i, ids in alt_ids.items()}

    def _is_merged(self, alt_id: str, owner: str, labels: dict[str, str], obsolete: set[str]) -> bool:
        """An alt_id that is also a term in its own right stays one."""
        return alt_id not in self.ids or (alt_id != owner and alt_id in obsolete and alt_id not in labels)

    def _dates(self, field: str) -> dict[str, str]:
        matches = {i: _DATE.search(" ".join(values)) for i, values in self._all(field).items()}
        return {i: "-".join(match.groups()) for i, match in matches.items() if match}

    def _references(self, field: str) -> dict[str, tuple[str, ...]]:
        prefixes = self.main.prefixes
        return {i: _sorted(to_id(v, prefixes) for v in values) for i, values in self._all(field).items()}

    def _all(self, field: str) -> dict[str, tuple[str, ...]]:
        found = {i: {value.strip() for value, _ in texts} for i, texts in self._texts(field).items()}
        return {i: _sorted(values - {""}) for i, values in found.items() if i in self.ids and any(values)}

    def _best(self, field: str) -> dict[str, str]:
        return {
            i: best
            for i, texts in self._texts(field).items()
            if (best := (texts[0] if len(texts) == 1 else min(texts, key=_preference))[0].strip()) and i in self.ids
        }

    def _texts(self, field: str) -> dict[str, list[Text]]:
        return _joined([document.fields[field] for document in self.documents])


def _joined(tables: Sequence[dict[str, list[Value]]]) -> dict[str, list[Value]]:
    joined = dict(tables[0])
    for table in tables[1:]:
        joined |= {i: joined.get(i, []) + values for i, values in table.items()}
    return joined


def _sorted(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(values)))


def _preference(text: Text) -> tuple[bool, int, str]:
    """English, then untagged, then a regional English, then the same other language for every term."""
    value, language = text[0].strip(), text[1].lower()
    return not value, {"en": 0, "": 1}.get(language, 2 if language.startswith("en-") else 3), language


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
    best = min(map(_preference, texts))
    return len({text[0].strip() for text in texts if _preference(text) == best}) > 1


def _name_in_iri(term_id: str) -> str:
    """Outside OBO, many ontologies have no labels and name classes `...#WaterBody`."""
    name = term_id.removeprefix(id_space(term_id)) if is_iri(term_id) else ""
    is_code = re.search(r"\d{3}", name) or (term_id.startswith(OBO_BASE) and "#" not in term_id)
    return "" if is_code else _WORD_BREAK.sub(" ", name).strip()


def _note_cycles(terms: list[Term], main: Document) -> None:
    inner = {parent for term in terms for parent in term.parents}  # a leaf is in no cycle
    try:
        TopologicalSorter({term.id: term.parents for term in terms if term.id in inner}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        main.note("is_a runs in a cycle", " -> ".join(cycle if len(cycle) < 12 else [*cycle[:10], "...", cycle[-1]]))
