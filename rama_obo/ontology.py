"""An ontology as rama-obo sees it: immutable terms and their is_a graph."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rama_obo.identifiers import id_space
from rama_obo.values.id_spaces import Prefixes, own_spaces

ROOT = "owl:Thing"


class Annotation(NamedTuple):
    """An annotation on a term or an axiom, exact enough to write it again.

    `property` and `datatype` are full IRIs, and a plain or language-tagged string has no `datatype`.
    """

    property: str
    value: str
    datatype: str = ""
    language: str = ""
    is_iri: bool = False
    annotations: tuple["Annotation", ...] = ()  # on this annotation of an axiom


class Edge(NamedTuple):
    """One statement of a parent in the source file."""

    parent: str  # as stated, so possibly an alternative ID of the term in `Term.parents`
    line: int = 0
    annotations: tuple[Annotation, ...] = ()
    genus: bool = False  # from a logical definition, so there is no SubClassOf axiom to remove


class Relationship(NamedTuple):
    """`relation some target`, stated of a term. The genus of a logical definition is a parent, and never one."""

    relation: str
    target: str
    defining: bool = False  # a differentia of the term's logical definition


class Term(NamedTuple):
    """A class. IDs are CURIEs where the IRI follows the OBO pattern, else full IRIs."""

    id: str
    label: str = ""
    definition: str = ""
    synonyms: tuple[str, ...] = ()  # of every scope
    parents: tuple[str, ...] = ()
    obsolete: bool = False
    exact_synonyms: tuple[str, ...] = ()
    alt_ids: tuple[str, ...] = ()
    replaced_by: tuple[str, ...] = ()
    created: str = ""  # YYYY-MM-DD, where the file dates the term
    from_import: bool = False  # from an imported file; the main file gives it neither label nor parent
    line: int = 0  # in the main file; 0 where unknown
    edges: tuple[Edge, ...] = ()  # how the main file states `parents`
    relationships: tuple[Relationship, ...] = ()
    xrefs: tuple[str, ...] = ()
    namespace: str = ""


class Source(NamedTuple):
    """Where an ontology was read from."""

    path: Path | None = None
    syntax: str = ""  # ROBOT's name for it: obo, owl (RDF/XML), ofn, owx, omn, ttl or json
    imports: tuple[str, ...] = ()
    iri: str = ""
    prefixes: tuple[tuple[str, str], ...] = ()  # (prefix, namespace), as the main file declares them
    missing_imports: tuple[str, ...] = ()  # the IRIs of those that could not be read, direct or not
    imported_files: tuple[Path, ...] = ()  # absolute, like the catalog's path
    catalog: Path | None = None  # where one was read, which is only for imports


class Rivals(NamedTuple):
    """Several labels, or definitions, that the main file gives one term in one language. Untagged text is English."""

    id: str
    field: str  # "label" or "definition"
    texts: tuple[str, ...]  # in file order


def reachable(start: Iterable[str], step: Callable[[str], Iterable[str]]) -> set[str]:
    """Everything one or more steps from `start`. Cycles and depth do no harm."""
    found: set[str] = set()
    stack = list(start)
    while stack:
        for next_id in step(stack.pop()):
            if next_id not in found:
                found.add(next_id)
                stack.append(next_id)
    return found


class Ontology(Mapping[str, Term]):
    """Terms by ID, obsolete ones included. A parent that the file never declares is in no entry of its own."""

    def __init__(self, terms: Iterable[Term], source: Source | None = None, *, rivals: Iterable[Rivals] = ()) -> None:
        self._terms = {term.id: term for term in terms}
        self.source = source or Source()
        self.rivals = tuple(rivals)

    def __getitem__(self, term_id: str) -> Term:
        return self._terms[term_id]

    def __contains__(self, term_id: object) -> bool:
        return term_id in self._terms

    def __iter__(self) -> Iterator[str]:
        return iter(self._terms)

    def __len__(self) -> int:
        return len(self._terms)

    def __repr__(self) -> str:
        return f"<Ontology of {len(self)} terms>"

    @cached_property
    def live(self) -> tuple[Term, ...]:
        return tuple(term for term in self._terms.values() if not term.obsolete)

    @property
    def prefix(self) -> str:
        """The ontology's own ID space: the one that its IRI names, or else the commonest in its main file.

        As with `id_space`, that is a namespace where IRIs are not OBO's. `curie` tells the prefix that people type.
        """
        return self._own_spaces[0] if self._own_spaces else ""

    @cached_property
    def alt_id_owners(self) -> dict[str, str]:
        """For each ID that was merged away, the term that it went into."""
        return {alt_id: term.id for term in self._terms.values() for alt_id in term.alt_ids}

    @cached_property
    def used_ids(self) -> frozenset[str]:
        """Every ID that is not free: those of terms, those merged away, and those of undeclared parents."""
        parents = (parent for term in self._terms.values() for parent in term.parents)
        return frozenset([*self._terms, *self.alt_id_owners, *parents])

    def to_id(self, text: str) -> str:
        """The ID that a typed IRI or CURIE means here. A CURIE is expanded as the ontology's own IDs are."""
        if text in self:
            return text
        return self._prefixes.expand(text.replace("https://purl.obolibrary.", "http://purl.obolibrary."))

    def curie(self, term_id: str) -> str:
        """The CURIE that `to_id` turns into this ID, which may be a new one. An IRI that has none stays as it is."""
        return self._prefixes.contract(term_id)

    def is_own(self, term_id: str) -> bool:
        """Whether the ID, be it in use or not, is one for this ontology to give out."""
        return id_space(term_id) in self._own_spaces

    def is_imported(self, term_id: str) -> bool:
        """Whether another ontology or file owns the term: it may be a parent, and is never edited."""
        return term_id not in self or self[term_id].from_import or not self.is_own(term_id)

    def can_be_parent(self, term_id: str) -> bool:
        """True of live terms, and of undeclared ones that already have children."""
        return not self[term_id].obsolete if term_id in self else bool(self.children(term_id))

    def label(self, term_id: str) -> str:
        return self._terms[term_id].label if term_id in self._terms else ""

    def parents(self, term_id: str) -> tuple[str, ...]:
        return self._terms[term_id].parents if term_id in self._terms else ()

    def children(self, term_id: str) -> tuple[str, ...]:
        """Live direct children, in file order."""
        return self._children.get(term_id, ())

    def ancestors(self, term_id: str) -> set[str]:
        return reachable([term_id], self.parents)

    def descendants(self, term_id: str) -> set[str]:
        return reachable([term_id], self.children)

    @cached_property
    def _own_spaces(self) -> list[str]:
        return own_spaces(self.source.iri, {i: t.parents for i, t in self._terms.items() if not t.from_import})

    @cached_property
    def _prefixes(self) -> Prefixes:
        return Prefixes(self.used_ids, dict(self.source.prefixes))

    @cached_property
    def _children(self) -> dict[str, tuple[str, ...]]:
        children = defaultdict(list)
        for term in self.live:
            for parent in term.parents:
                children[parent].append(term.id)
        return {parent: tuple(ids) for parent, ids in children.items()}
