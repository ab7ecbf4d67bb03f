"""An ontology as rama-obo sees it: immutable terms and their is_a graph."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rama_obo.identifiers import OBO_BASE, is_iri, to_id

ROOT = "owl:Thing"


class Annotation(NamedTuple):
    """An annotation on an axiom, exact enough to write the axiom again.

    `property` and `datatype` are full IRIs, and a plain or language-tagged string has no `datatype`.
    """

    property: str
    value: str
    datatype: str = ""
    language: str = ""
    is_iri: bool = False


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

    def __init__(self, terms: Iterable[Term], source: Source | None = None) -> None:
        self._terms = {term.id: term for term in terms}
        self.source = source or Source()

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

    @cached_property
    def prefix(self) -> str:
        """The ontology's own ID space: the one that its IRI names, or else the commonest in its main file."""
        spaces = Counter(id_space(term.id) for term in self._terms.values() if not term.from_import)
        name = re.split(r"[/.#-]", self.source.iri.removeprefix(OBO_BASE))[0].lower()
        stem = re.sub(r"(/[^/]*)?\.(owl|rdf|ttl)$|[/#]$", "", self.source.iri)
        named = [space for space in spaces if space.lower() == name or space.rstrip("/#") in (stem, self.source.iri)]
        return max(named or spaces, key=spaces.__getitem__, default="")

    @cached_property
    def alt_id_owners(self) -> dict[str, str]:
        """For each ID that was merged away, the term that it went into."""
        return {alt_id: term.id for term in self._terms.values() for alt_id in term.alt_ids}

    def to_id(self, text: str) -> str:
        """The ID that a typed IRI or CURIE means here, where the file's own prefixes count too."""
        if text in self:
            return text
        return to_id(text.replace("https://purl.obolibrary.", "http://purl.obolibrary."), dict(self.source.prefixes))

    def is_imported(self, term_id: str) -> bool:
        """Whether another ontology owns the term: it may be a parent, and is never edited."""
        return term_id not in self or self[term_id].from_import or id_space(term_id) != self.prefix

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
    def _children(self) -> dict[str, tuple[str, ...]]:
        children = defaultdict(list)
        for term in self.live:
            for parent in term.parents:
                children[parent].append(term.id)
        return {parent: tuple(ids) for parent, ids in children.items()}


def id_space(term_id: str) -> str:
    """A CURIE's prefix, or an IRI's namespace."""
    if is_iri(term_id):
        return term_id[: max(map(term_id.rfind, "#/:")) + 1]
    return term_id.partition(":")[0]
