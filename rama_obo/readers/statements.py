"""What the statements of an ontology's documents mean is decided here, for all readers."""

import re
import sys
from collections import ChainMap
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from rama_obo.identifiers import OBO_BASE, id_space, is_iri
from rama_obo.ontology import ROOT, Relationship, Term
from rama_obo.plumbing import limits
from rama_obo.readers.document import Document, Text, Value
from rama_obo.readers.vocabulary import DATA_PROPERTY, OBSOLETE_CLASS, TERMS_MERGED
from rama_obo.values.id_spaces import Prefixes

_Sortable = TypeVar("_Sortable", str, Relationship, tuple[str, ...])

_NO_TERMS = {ROOT, "owl:Nothing", OBSOLETE_CLASS}
_NO_TEXT = ("", "")
_DATE = re.compile(r"\b(\d{4})[-/](0[1-9]|1[0-2])[-/](0[1-9]|[12]\d|3[01])")
_WORD_BREAK = re.compile(r"_+|(?<=[a-z])(?=[A-Z])")


class Statements:
    """Each field by ID, over all documents. The main file wins where a field takes one value.

    Lists are sorted, so that nothing depends on the syntax.
    """

    def __init__(self, documents: Sequence[Document]) -> None:
        self.main = documents[0]
        self.documents = documents
        self.ids = dict.fromkeys(i for document in self.documents for i in document.lines if i not in _NO_TERMS)
        limits.enforce(len(self.ids), limits.MAX_TERMS, "terms", self.main.name)
        self.prefixes = Prefixes(self.ids, self.main.prefixes)
        self.labels = self._best("preferred_label") | self._best("label")
        self.parents, self.replaced_by = self._parents(), self._references("replaced_by")
        deprecated = self._all("deprecated")
        self.obsolete = {i for i, flags in deprecated.items() if {"true", "1"} & set(map(str.lower, flags))}
        self.obsolete.update(i for i, parents in self.parents.items() if OBSOLETE_CLASS in parents)
        self.alt_ids = self._alt_ids()
        self.owners = {alt: i for i, alts in self.alt_ids.items() for alt in alts if self._is_merged(alt, i)}

    def terms(self) -> list[Term]:
        labels, definitions, owners = self.labels, self._definitions(), self.owners
        exact_synonyms = self._all("exact_synonym")
        synonyms = exact_synonyms | {i: _sorted(s + exact_synonyms.get(i, ())) for i, s in self._all("synonym").items()}
        created = self._dates("date") | self._dates("created")
        relationships, xrefs, namespaces = self._relationships(), self._all("xref"), self._best("namespace")
        parents, lines, edges, imported = self.parents.copy(), self.main.lines, self.main.edges.copy(), self._imported()
        irregular = {*owners, *_NO_TERMS}
        for i in [i for i, stated in parents.items() if not irregular.isdisjoint(stated)]:
            parents[i] = _sorted([owners.get(parent, parent) for parent in parents[i] if parent not in _NO_TERMS])
            edges[i] = [edge for edge in edges.get(i, ()) if edge.parent not in _NO_TERMS]
        return [
            Term(
                i,
                (label := labels.get(i, _NO_TEXT))[0] or _name_in_iri(i),
                (definition := definitions.get(i, _NO_TEXT))[0],
                synonyms.get(i, ()),
                parents.get(i, ()),
                i in self.obsolete,
                exact_synonyms.get(i, ()),
                self.alt_ids.get(i, ()),
                self.replaced_by.get(i, ()),
                created.get(i, ""),
                i in imported,
                lines.get(i, 0),
                tuple(edges.get(i, ())),
                relationships.get(i, ()),
                xrefs.get(i, ()),
                sys.intern(namespaces.get(i, _NO_TEXT)[0]),
                label[1],
                definition[1],
            )
            for i in self.ids
            if i not in owners
        ]

    @cached_property
    def other_ids(self) -> dict[str, str]:
        """A declaration counts for more than a use."""
        tables = [*(document.entities for document in self.documents), *map(Document.mentions, self.documents)]
        return dict(sorted(ChainMap(*tables).items()))

    @cached_property
    def shorthands(self) -> dict[str, str]:
        """OBO's name for a property that has no ID ends its IRI."""
        local = {i: i.partition("#")[2] for i in self.other_ids if i.startswith(OBO_BASE) and "#" in i}
        return local | {i: text[0] for i, text in self._best("shorthand").items()}

    def names_of(self, kind: str) -> dict[str, str]:
        ids = [i for i, found in self.other_ids.items() if found == kind]
        return {i: self.labels.get(i, _NO_TEXT)[0] or _name_in_iri(i) for i in ids}

    def disjoint_sets(self) -> tuple[tuple[str, ...], ...]:
        stated = (members for document in self.documents for members in document.disjoint_sets)
        sets = (_sorted(self.owners.get(i, i) for i in members) for members in stated)
        return _sorted(members for members in sets if len(members) > 1)

    def mentioned(self) -> set[str]:
        """The IDs in the documents that are not surely those of terms."""
        found = (i for document in self.documents for i in (*document.ids.values(), *document.undeclared))
        return {i for i in found if i not in self.ids or i not in self.labels}

    def _relationships(self) -> dict[str, tuple[Relationship, ...]]:
        found = _joined([document.relationships for document in self.documents])
        data, owners = {i for i, kind in self.other_ids.items() if kind == DATA_PROPERTY}, self.owners
        for i, stated in found.items():
            if any(relation in data or target in owners for relation, target, _ in stated):
                found[i] = [r._replace(target=owners.get(r.target, r.target)) for r in stated if r.relation not in data]
        return {i: _sorted(stated) for i, stated in found.items()}

    def _imported(self) -> set[str]:
        """OWL also declares the imported classes that the main file only mentions."""
        declared = {i for document in self.documents[1:] for i in document.lines}
        return declared - self.main.edges.keys() - self.main.fields["label"].keys()

    def _definitions(self) -> dict[str, Text]:
        """Outside OBO, an ontology that uses no property for definitions has them in its comments."""
        found = self._best("description") | self._best("definition")
        if any(i in self.ids for i in found):
            return found
        return {i: text for i, text in self._best("comment").items() if is_iri(i)}

    def _parents(self) -> dict[str, tuple[str, ...]]:
        edges = _joined([document.edges for document in self.documents])
        return {i: (e[0].parent,) if len(e) == 1 else _sorted([edge.parent for edge in e]) for i, e in edges.items()}

    def _alt_ids(self) -> dict[str, tuple[str, ...]]:
        """OWL also writes an alt_id as a nameless obsolete class, whose reason is that terms were merged."""
        alt_ids = {i: set(ids) for i, ids in self._references("alt_id").items()}
        for i, reasons in self._references("obsolescence_reason").items():
            owner = self.replaced_by.get(i, ("",))[0]
            if TERMS_MERGED in reasons and self._is_nameless_obsolete(i) and owner in self.ids:
                alt_ids.setdefault(owner, set()).add(i)
        return {i: _sorted(ids) for i, ids in alt_ids.items()}

    def _is_merged(self, alt_id: str, owner: str) -> bool:
        """An alt_id that is also a term in its own right stays one."""
        return alt_id not in self.ids or (alt_id != owner and self._is_nameless_obsolete(alt_id))

    def _is_nameless_obsolete(self, term_id: str) -> bool:
        return term_id in self.obsolete and term_id not in self.labels

    def _dates(self, field: str) -> dict[str, str]:
        matches = {i: _DATE.search(" ".join(values)) for i, values in self._all(field).items()}
        return {i: "-".join(match.groups()) for i, match in matches.items() if match}

    def _references(self, field: str) -> dict[str, tuple[str, ...]]:
        return {i: _sorted(map(self.prefixes.expand, values)) for i, values in self._all(field).items()}

    def _all(self, field: str) -> dict[str, tuple[str, ...]]:
        found = {}
        for i, texts in self._texts(field).items():
            values = [texts[0][0].strip()] if len(texts) == 1 else sorted({value.strip() for value, _ in texts})
            if values[-1] and i in self.ids:
                found[i] = tuple(values if values[0] else values[1:])
        return found

    def _best(self, field: str) -> dict[str, Text]:
        found = {}
        for i, texts in self._texts(field).items():
            value, language = texts[0] if len(texts) == 1 else min(texts, key=preference)
            if value := value.strip():
                found[i] = value, language.lower()
        return found

    def _texts(self, field: str) -> dict[str, list[Text]]:
        return _joined([document.fields[field] for document in self.documents])


def _joined(tables: Sequence[dict[str, list[Value]]]) -> dict[str, list[Value]]:
    joined = dict(tables[0])
    for table in tables[1:]:
        joined |= {i: joined.get(i, []) + values for i, values in table.items()}
    return joined


def _sorted(values: Iterable[_Sortable]) -> tuple[_Sortable, ...]:
    return tuple(sorted(set(values)))


def preference(text: Text) -> tuple[bool, int, str]:
    """English, then untagged, then a regional English, then the same other language for every term."""
    value, language = text[0].strip(), text[1].lower()
    return not value, {"en": 0, "": 1}.get(language, 2 if language.startswith("en-") else 3), language


def _name_in_iri(term_id: str) -> str:
    """Outside OBO, many ontologies have no labels and name classes `...#WaterBody`."""
    name = term_id.removeprefix(id_space(term_id)) if is_iri(term_id) else ""
    is_code = re.search(r"\d{3}", name) or (term_id.startswith(OBO_BASE) and "#" not in term_id)
    return "" if is_code else _WORD_BREAK.sub(" ", name).strip()
