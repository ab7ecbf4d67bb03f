"""An ontology as rama-obo sees it: immutable terms and their is_a graph."""

import copy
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
    label_language: str = ""  # the tag in lower case, such as "en"
    definition_language: str = ""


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


# Gives the annotations of a term, which it may parse only then.
AnnotationSource = Callable[[str], Iterable[Annotation] | None]


class Ontology(Mapping[str, Term]):
    """Terms by ID, obsolete ones included. A parent that the file never declares is in no entry of its own."""

    def __init__(
        self,
        terms: Iterable[Term],
        source: Source | None = None,
        *,
        other_ids: Mapping[str, str] | None = None,
        relations: Mapping[str, str] | None = None,
        annotation_properties: Mapping[str, str] | None = None,
        shorthands: Mapping[str, str] | None = None,
        disjoint_sets: Iterable[tuple[str, ...]] = (),
        rivals: Iterable[Rivals] = (),
        mentioned: Iterable[str] = (),
        annotation_sources: Iterable[AnnotationSource] = (),
    ) -> None:
        self._terms = {term.id: term for term in terms}
        self.source = source or Source()
        # What each ID names that is not a class: a "relation", an "individual", a "datatype", an "annotation property",
        # a "data property" or, where the file does not tell, a "property". It may name a class as well.
        self.other_ids = other_ids or {}
        self.relations = relations or {}  # the labels of object properties, by ID; some are empty
        self.annotation_properties = annotation_properties or {}  # their labels, by the IRI that annotations have
        self.shorthands = shorthands or {}  # OBO's names for properties, such as part_of, by ID
        self.disjoint_sets = tuple(disjoint_sets)  # of classes, no two of which share a member
        self.rivals = tuple(rivals)
        self._mentioned = tuple(mentioned)
        self._annotation_sources = tuple(annotation_sources)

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

    def with_terms(self, terms: Iterable[Term]) -> "Ontology":
        """The same ontology, with these terms in the place of its own."""
        changed = copy.copy(self)
        for name, member in vars(Ontology).items():
            if isinstance(member, cached_property):
                vars(changed).pop(name, None)
        changed._terms = {term.id: term for term in terms}
        return changed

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
        """Every ID that is not free: whatever it names, and even if it was merged away or is only referred to."""
        parents = (parent for term in self._terms.values() for parent in term.parents)
        return frozenset([*self._terms, *self.alt_id_owners, *parents, *self.other_ids, *self._mentioned])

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

    def disjoint_pair(self, parents: Iterable[str]) -> tuple[str, str] | None:
        """Two disjoint classes that a term with these parents would be under, or None if the parents can be had."""
        classes = set(parents)
        members: dict[int, str] = {}  # of each disjoint set, the first that was met
        for term_id in sorted(classes | reachable(classes, self.parents)):
            for number in self._disjoint_sets_of.get(term_id, ()):
                if members.setdefault(number, term_id) != term_id:
                    return members[number], term_id
        return None

    def annotations(self, term_id: str) -> tuple[Annotation, ...]:
        """A term's annotations, exactly, but for those that its fields hold under OBO's usual properties.

        So a date is here, and a definition is if its property is not IAO:0000115.
        """
        return tuple(sorted({found for source in self._annotation_sources for found in source(term_id) or ()}))

    @cached_property
    def _disjoint_sets_of(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, members in enumerate(self.disjoint_sets):
            for member in members:
                numbers[member].append(number)
        return numbers

    @cached_property
    def _own_spaces(self) -> list[str]:
        stated = {i: term.parents for i, term in self._terms.items() if not term.from_import}
        is_shell = not any(stated.values())  # an edit file may import all of its terms from components
        return own_spaces(self.source.iri, {i: term.parents for i, term in self.items()} if is_shell else stated)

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
