"""Which term each row is: a new one, one that the ontology has, or one whose ID cannot be used."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from rama_obo.identifiers import is_iri, to_id
from rama_obo.ontology import Ontology
from rama_obo.placement.duplicates import DuplicateFinder, same_name
from rama_obo.placement.minting import Minter
from rama_obo.values.new_term import NewTerm
from rama_obo.values.suggestions import TEMPORARY

_CURIE = re.compile(r"[A-Za-z][\w.-]*:[\w.+-]+")
_NOT_IN_IRI = re.compile(r'[\s<>"{}|\\^`]')


class Row(NamedTuple):
    term: NewTerm  # with its ID
    key: str  # its name in the batch's graph: the ID, unless that is barred
    existing: bool = False
    barred: str = ""
    same_as: str = ""  # the live term of which it is a duplicate
    has_given_id: bool = False


def identify(finder: DuplicateFinder, terms: Sequence[NewTerm], minter: Minter | None = None) -> list[Row]:
    """Check the IDs that were given, and make the others. Duplicates use up no ID of a range."""
    ontology = finder.ontology
    uses = Counter(ontology.to_id(term.id) for term in terms if term.id)
    if minter:
        minter.reserve(uses)
    temporary = _TemporaryIds(ontology, uses)
    rows = []
    for number, term in enumerate(terms):
        term_id = ontology.to_id(term.id)
        existing = term_id in ontology and _is_same_term(ontology, term_id, term.label)
        barred = _objection(ontology, term_id, existing, uses[term_id]) if term_id else ""
        twins = [] if existing else sorted((twin.id for twin in finder.labelled(term.label)), key=ontology.is_imported)
        if existing:
            term = replace(term, id=term_id)
        elif not term_id:
            term = replace(term, id=minter.mint(term.label) if minter and not twins else temporary.make(term))
        key = f"{TEMPORARY}row{number}" if barred else term.id
        rows.append(Row(term, key, existing, barred, twins[0] if twins else "", bool(term_id)))
    return rows


def _is_same_term(ontology: Ontology, term_id: str, label: str) -> bool:
    return not ontology[term_id].obsolete and same_name(ontology.label(term_id)) == same_name(label)


def _objection(ontology: Ontology, term_id: str, existing: bool, uses: int) -> str:
    if term_id in ontology and not existing:
        state = "obsolete " if ontology[term_id].obsolete else ""
        return f'the ID {term_id} belongs to the {state}term "{ontology.label(term_id)}"'
    if not existing and (kind := ontology.other_ids.get(term_id)):
        article = "an" if kind[0] in "aeiou" else "a"
        return f"the ID {term_id} belongs to {article} {kind}"
    if not existing and (owner := ontology.alt_id_owners.get(term_id)):
        return f"the ID {term_id} is an alternative ID of {owner} ({ontology.label(owner)})"
    if uses > 1:
        return f"the ID {term_id} is given to {uses} rows that differ in more than the parent"
    if existing and ontology.is_imported(term_id):
        return f"{term_id} is imported, and can be edited only in its own ontology"
    if not existing and (_NOT_IN_IRI.search(term_id) or not (is_iri(term_id) or _CURIE.fullmatch(term_id))):
        return f'the ID "{term_id}" is neither a CURIE nor an IRI'
    return ""


class _TemporaryIds:
    def __init__(self, ontology: Ontology, given: Collection[str]) -> None:
        self.ontology = ontology
        self.given = given
        self.made: Counter[str] = Counter()

    def make(self, term: NewTerm) -> str:
        """A hash of label and definition, numbered where that is taken."""
        stem = TEMPORARY + hashlib.sha256(f"{term.label}\0{term.definition}".encode()).hexdigest()[:12]
        while True:
            self.made[stem] += 1
            iri = stem if self.made[stem] == 1 else f"{stem}n{self.made[stem]}"
            if to_id(iri) not in self.given and to_id(iri) not in self.ontology:
                return iri
