"""What `suggest` answers: one immutable Suggestion a term, consistent as a batch."""

from __future__ import annotations

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, Protocol, overload

from rama_obo.identifiers import OBO_BASE, to_iri
from rama_obo.ontology import Ontology
from rama_obo.values.decision import LEFT_OUT, Decision
from rama_obo.values.match import Match
from rama_obo.values.new_term import NewTerm
from rama_obo.values.patch import Addition, Move, Parent, Patch
from rama_obo.values.ranking import Judgement, Position
from rama_obo.values.reference_term import Import, ReferenceTerm

Status = Literal["confident", "review", "duplicate"]
MOVE_FROM = 0.5  # the confidence from which a child is proposed for moving: more likely than not
JUDGES_CHOICE = "chose this"  # in a candidate's note
# A full IRI needs no --prefix flag in ROBOT, and this one keeps its mark in OBO format, as TEMP:...
TEMPORARY = f"{OBO_BASE}TEMP_"


def is_temporary(term_id: str) -> bool:
    return to_iri(term_id).startswith(TEMPORARY)


class Child(NamedTuple):
    """An existing term that may belong under the new one."""

    id: str
    label: str
    confidence: float
    imported: bool = False  # shown, and never moved

    @property
    def likely(self) -> bool:
        return self.confidence >= MOVE_FROM

    @property
    def proposed(self) -> bool:
        return self.likely and not self.imported


class Candidate(NamedTuple):
    """A possible parent: an existing term, or another term of the batch."""

    parent_id: str
    parent_label: str
    confidence: float  # the chance that this is a direct parent
    rank: int | None = None  # None past the best K, where only parents that the curator or the judge named are listed
    given: bool = False
    second: bool = False  # offered as a second parent, beside rank 1
    note: str = ""
    children: tuple[Child, ...] = ()  # if the term goes under this parent
    reasons: tuple[str, ...] = ()
    attention: tuple[tuple[int, int, float], ...] = ()  # (start, end, weight) over the definition, or else the label


@dataclass(frozen=True)
class Suggestion:
    term: NewTerm  # with its given, minted or temporary ID
    status: Status
    candidates: tuple[Candidate, ...]  # best first
    accepted: tuple[str, ...] = ()  # the parents that go into the patch
    moved: tuple[str, ...] = ()  # the existing terms that the patch puts under this one
    matches: tuple[Match, ...] = ()  # what it may be the same as, closest first
    notes: tuple[str, ...] = ()  # all that a curator should know of the term, its matches included
    positions: tuple[Position, ...] = ()
    existing: bool = False  # the ontology has this ID with this label, so the term can only gain a parent
    barred: str = ""  # why it can never enter a patch, such as an ID that belongs to another term
    holds: tuple[str, ...] = ()  # why it enters the patch only once a curator accepts it; each is among the notes
    proposal: Decision = LEFT_OUT  # what `suggest` would accept, for as long as nobody decides
    decision: Decision | None = None  # the curator's
    obstacles: tuple[str, ...] = ()  # why less is accepted than is wanted; each is among the notes
    shortfall: str = ""  # why the status is `review`, where no note tells
    needs: tuple[str, ...] = ()  # the IDs of the other new terms that its class expressions name
    judgement: Judgement | None = None  # a language model's, which is in the confidences and the notes already
    unranked: tuple[str, ...] = ()  # the given parents that only a reference has, which are no candidates
    reference_terms: tuple[ReferenceTerm, ...] = ()  # all that it names or matches

    @property
    def wanted(self) -> Decision:
        return self.decision or self.proposal

    @property
    def id(self) -> str:
        return self.term.id

    @property
    def label(self) -> str:
        return self.term.label


def lasting_ids(entries: Iterable[Suggestion]) -> dict[str, str]:
    """The labels of a batch's new terms, accepted or not, by the IDs that were given or minted for them."""
    return {
        entry.id: entry.label for entry in entries if not (entry.existing or entry.barred or is_temporary(entry.id))
    }


def _named_by(entry: Suggestion) -> Iterable[str]:
    """The terms that an entry brings into the patch, or would if it were accepted."""
    if not entry.wanted.parents and (entry.decision or entry.barred or entry.status == "duplicate"):
        return ()
    parents = entry.accepted or entry.wanted.parents or entry.unranked
    return dict.fromkeys([*parents, *(() if entry.existing else entry.term.classes)])


class _Identified(Protocol):
    @property
    def term(self) -> NewTerm: ...
    @property
    def existing(self) -> bool: ...


def fingerprints(entries: Sequence[_Identified]) -> list[str]:
    """What each term is known by from run to run. Its ID counts only to tell it from one that is otherwise alike."""
    found = [
        _hash([each.term.label, each.term.definition, sorted(each.term.parents), each.existing]) for each in entries
    ]
    uses = Counter(found)
    return [mark if uses[mark] == 1 else _hash([mark, each.term.id]) for mark, each in zip(found, entries, strict=True)]


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=vars).encode()).hexdigest()[:16]


class Origin(NamedTuple):
    """The files from which a result took its decisions. Writing the result may replace those, and no others."""

    folder: Path | None = None  # that `suggest` wrote
    digests: frozenset[str] = frozenset()
    is_edited: bool = False  # whether a review file held a decision that `suggest` had not written into it
    is_unfiled: bool = False  # whether the result has decisions that the folder's own review file lacks
    is_partial: bool = False  # whether the files may hold something of the curator's that the result does not


@dataclass(frozen=True)
class Suggestions(Sequence[Suggestion]):
    """The suggestions for a batch, in input order."""

    ontology: Ontology = field(compare=False)
    suggestions: tuple[Suggestion, ...]
    rough: bool = False  # the ontology was too small to calibrate confidences on
    origin: Origin = field(default=Origin(), compare=False)

    @overload
    def __getitem__(self, index: int) -> Suggestion: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Suggestion, ...]: ...
    def __getitem__(self, index: int | slice) -> Suggestion | tuple[Suggestion, ...]:
        return self.suggestions[index]

    def __len__(self) -> int:
        return len(self.suggestions)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} for {len(self)} terms>"

    @cached_property
    def new(self) -> dict[str, Suggestion]:
        """The suggestions that add a term, by ID. A parent that is not among them is one of the ontology's."""
        return {entry.id: entry for entry in self.suggestions if not entry.existing and not entry.barred}

    @cached_property
    def run(self) -> str:
        """A short name, shared by the runs that have the same terms, proposals and decisions."""
        return _hash([fingerprints(self), [(entry.id, entry.proposal, entry.decision) for entry in self]])[:8]

    @cached_property
    def reference_terms(self) -> dict[str, ReferenceTerm]:
        """By ID, those that neither the ontology nor the batch has."""
        terms = (term for entry in self for term in entry.reference_terms)
        return {term.id: term for term in terms if term.id not in self.ontology and term.id not in self.new}

    def label(self, term_id: str) -> str:
        """The label of a term of the batch, of the ontology or of a reference."""
        term = self.new.get(term_id) or self.reference_terms.get(term_id)
        return term.label if term else self.ontology.label(term_id)

    def definition(self, term_id: str) -> str:
        entry = self.new.get(term_id)
        term = entry.term if entry else self.reference_terms.get(term_id) or self.ontology.get(term_id)
        return term.definition if term else ""

    def is_unimported(self, term_id: str) -> bool:
        """Whether this is a reference's term to which the ontology does not refer yet."""
        return term_id in self.reference_terms and term_id not in self.ontology.used_ids

    @cached_property
    def imports(self) -> tuple[Import, ...]:
        """What the patch needs, and then what the terms that are not in it need, or may be the same as."""
        needed_by, instead_of = defaultdict(list), defaultdict(list)
        for entry in sorted(self, key=lambda entry: not entry.accepted):
            for term_id in _named_by(entry):
                needed_by[term_id].append(entry.label)
            for match in () if entry.wanted.parents else entry.matches:
                instead_of[match.id].append(entry.label)
        return tuple(
            Import(self.reference_terms[i], tuple(needed_by[i]), tuple(instead_of[i]), i in self._borrowed)
            for i in filter(self.is_unimported, [*needed_by | instead_of])
        )

    @cached_property
    def _borrowed(self) -> dict[str, str]:
        named = (term_id for entry in self if entry.accepted for term_id in _named_by(entry))
        return {term_id: self.label(term_id) for term_id in named if term_id in self.reference_terms}

    @cached_property
    def patch(self) -> Patch:
        """The accepted changes alone."""
        moves = [Move(child, self.ontology.to_id(entry.id)) for entry in self for child in entry.moved]
        additions = tuple(self._addition(entry) for entry in self if entry.accepted)
        return Patch(self.ontology, additions, tuple(moves), self._borrowed)

    def _addition(self, entry: Suggestion) -> Addition:
        confidence = {candidate.parent_id: candidate.confidence for candidate in entry.candidates}
        parents = tuple(
            Parent(
                parent if parent in self.reference_terms else self.ontology.to_id(parent),
                self.label(parent),
                confidence.get(parent),
                tuple(cell for annotated, cell in entry.term.parent_cells if annotated == parent),
            )
            for parent in entry.accepted
        )
        return Addition(self.ontology.to_id(entry.id), None if entry.existing else entry.term, parents, entry.status)
