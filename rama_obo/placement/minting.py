"""New IDs from an editor's range. What is taken is skipped, and what cannot be known to be free is refused."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from rama_obo.errors import RamaError
from rama_obo.identifiers import OBO_BASE
from rama_obo.ontology import Ontology
from rama_obo.placement.duplicates import same_name
from rama_obo.placement.id_forms import stem_and_number
from rama_obo.values.id_range import IdRange

# Imports that hold no term of the ontology's own: the ODK's extracts of others, and the vocabularies of the web.
_FOREIGN = re.compile(
    r"/imports/|[_-]import\.\w+$|^https?://(www\.w3\.org|purl\.org/dc|xmlns\.com|protege\.stanford\.edu)/"
)


class Minter:
    """Mints for one table. `earlier` is (ID, label) for the terms of other batches, which may yet be merged."""

    def __init__(self, ontology: Ontology, id_range: IdRange, earlier: Iterable[tuple[str, str]] = ()) -> None:
        self.ontology, self.range = ontology, id_range
        sample = ontology.to_id(id_range.id(id_range.first))
        self._stem = stem_and_number(sample)[0]
        self._refuse_unknowns(sample)
        self._taken = set(map(self._number, ontology.used_ids))
        self._labels: dict[int, set[str]] = defaultdict(set)
        for term_id, label in earlier:
            if (number := self._number(ontology.to_id(term_id))) in id_range.numbers:
                self._labels[number].add(same_name(label))
        self._kept: dict[str, list[int]] = defaultdict(list)
        for number, (label, *rivals) in sorted(self._labels.items()):
            self._kept[label] += [] if rivals else [number]
        self._unseen = (number for number in id_range.numbers if number not in self._labels)

    def reserve(self, term_ids: Iterable[str]) -> None:
        self._taken.update(map(self._number, term_ids))

    def mint(self, label: str) -> str:
        """A term that an earlier batch had keeps its ID, so that running a table again changes none."""
        choices = chain(self._kept.get(same_name(label), ()), self._unseen)
        number = next((each for each in choices if each not in self._taken), None)
        if number is None:
            raise RamaError("the ID range has too few unused IDs for these terms; name another range")
        self._taken.add(number)
        term_id = self.range.id(number)
        for other in self.range.overlaps:
            if number in other.numbers:
                raise RamaError(
                    f"the ID ranges {self.range} and {other} overlap, so {term_id} may be in use; "
                    "correct the ranges file, or name another range"
                )
        return term_id

    def _number(self, term_id: str) -> int:
        """An ID's number in the range's ID space, however it is padded; or else -1."""
        stem, number = stem_and_number(term_id)
        return number if stem == self._stem else -1

    def _refuse_unknowns(self, sample: str) -> None:
        ontology = self.ontology
        if ontology.prefix and not ontology.is_own(sample):
            raise RamaError(
                f"the ID range gives IDs such as {sample}, and this ontology's own begin {ontology.prefix}; "
                "name its own ranges file"
            )
        own_names = ("", ontology.prefix.lower(), _obo_name(ontology.source.iri))
        for iri in ontology.source.missing_imports:
            if _obo_name(iri) in own_names and not _FOREIGN.search(iri):
                raise RamaError(
                    f"no ID can be known to be free, as the import {iri} was not read and may hold this ontology's "
                    "own terms; supply it through catalog-v001.xml, or leave out the ID range for temporary IDs"
                )


def _obo_name(iri: str) -> str:
    """Which OBO ontology an IRI belongs to. Empty for any other, which could be anyone's."""
    path = iri.replace("https:", "http:", 1)
    return re.split(r"[/.-]", path.removeprefix(OBO_BASE))[0].lower() if path.startswith(OBO_BASE) else ""
