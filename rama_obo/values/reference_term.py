"""A term that the ontology lacks and a reference has."""

from typing import NamedTuple


class ReferenceTerm(NamedTuple):
    """All that is needed of it once the reference is out of reach."""

    id: str
    label: str
    definition: str
    reference: str  # the name of its file
    below: tuple[str, ...] = ()  # its nearest ancestors that the ontology has


class Import(NamedTuple):
    """A reference's term that is to be imported, with the labels of the new terms that call for it."""

    term: ReferenceTerm
    needed_by: tuple[str, ...]  # as a parent, or in an axiom
    instead_of: tuple[str, ...]  # which it may be the same as
    in_patch: bool
