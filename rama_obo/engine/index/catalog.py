"""An ontology's live terms, numbered for the engine."""

import hashlib
from collections.abc import Iterable
from functools import cached_property

import torch
from torch import Tensor

from rama_obo import ontology as model
from rama_obo.engine.index.graph import ROOT_NODE
from rama_obo.engine.ragged import Ragged
from rama_obo.engine.text.encodings import content_key
from rama_obo.engine.text.wording import Wordings
from rama_obo.errors import RamaError


class Catalog:
    """Number 0 is the pseudo root. Parents that the file never declares come last, with no text."""

    def __init__(self, ontology: model.Ontology) -> None:
        declared = sorted(term for term in ontology.live if term.id != model.ROOT)
        if not any(term.label for term in declared):
            raise RamaError(
                f"{ontology.source.path or 'the ontology'}: no live term with a label, so nothing to learn from"
            )
        undeclared = {parent for term in declared for parent in term.parents if parent not in ontology}
        self.terms = [model.Term(model.ROOT), *declared, *map(model.Term, sorted(undeclared - {model.ROOT}))]
        self.ontology, self.wordings = ontology, Wordings(self.terms)
        self.numbers = {term.id: number for number, term in enumerate(self.terms)}
        self.parents = [(), *(self._parents(term) for term in self.terms[1:])]
        # What relationships point at is numbered as the terms are, and on from them where it is none of them.
        foreign = {each.target for term in declared for each in term.relationships}.difference(self.numbers)
        self.target_numbers = self.numbers | {target: n for n, target in enumerate(sorted(foreign), len(self.terms))}

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def targets(self) -> Ragged:
        """Of each term's relationships."""
        return Ragged.of([[self.target_numbers[each.target] for each in term.relationships] for term in self.terms])

    @cached_property
    def differentiae(self) -> Ragged:
        """The targets in each term's logical definition."""
        defining = torch.tensor([each.defining for term in self.terms for each in term.relationships], dtype=torch.bool)
        return Ragged.grouped(self.targets.owners[defining], self.targets.values[defining], len(self))

    @cached_property
    def own(self) -> list[int]:
        """The labelled terms that are not imported."""
        return [n for n, term in enumerate(self.terms) if term.label and not self.ontology.is_imported(term.id)]

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.terms]
        for child, parents in enumerate(self.parents):
            for parent in parents:
                children[parent].append(child)
        return children

    @cached_property
    def hashes(self) -> Tensor:
        """[terms, 2]: of each term's ID, and of all that training learns from it."""
        contents = (
            "\0".join(
                (
                    t.id,
                    t.label,
                    t.definition,
                    t.created,
                    *t.synonyms,
                    "",
                    *t.parents,
                    *(each.target for each in t.relationships),
                )
            )
            for t in self.terms
        )
        return torch.stack([_hashes(term.id for term in self.terms), _hashes(contents)], 1)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that is kept of the ontology."""
        besides = repr((self.own, [term.namespace for term in self.terms])).encode(errors="replace")
        return hashlib.sha256(self.hashes.numpy(force=True).tobytes() + besides).hexdigest()

    @cached_property
    def known_ids(self) -> Tensor:
        """Hashes of the IDs of all terms, obsolete ones included."""
        return torch.cat([self.hashes[:, 0], _hashes(term.id for term in self.ontology.values() if term.obsolete)])

    def _parents(self, term: model.Term) -> tuple[int, ...]:
        live = {self.numbers[parent] for parent in term.parents if parent in self.numbers and parent != term.id}
        return tuple(sorted(live)) or (ROOT_NODE,)


def _hashes(texts: Iterable[str]) -> Tensor:
    return torch.tensor(list(map(content_key, texts)), dtype=torch.long)
