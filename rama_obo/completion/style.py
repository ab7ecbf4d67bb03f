"""How an ontology writes its terms: what most of its recent ones do."""

import heapq
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, cached_property
from itertools import islice
from typing import TypeVar

from rama_obo.identifiers import OBO_BASE
from rama_obo.ontology import Annotation, Ontology, Term

Choice = TypeVar("Choice", bound=Hashable)

RECENT = 5_000  # terms, among which the voters are looked for
VOTERS = 100  # the newest of those that have a say
HALF_LIFE = 20  # a vote counts half after so many newer voters, and also after a year
UNDATED_YEARS = 2  # by which a term with no date counts as older than the dated ones

DEFINITION = f"{OBO_BASE}IAO_0000115"
# Searched for in a property's IRI, and in a template string.
PROPERTIES = {
    "contributor": re.compile(r"(?:created_by|creator|contributor|IAO[:_]0000117|term editor)\b"),
    "date": re.compile(r"(?:creation_date|(?:dc\w*[:_-]|terms[/:_]|/1\.1/)(?:date|created)|createdOn)\b"),
    "tracker item": re.compile(r"IAO[:_]0000233|term[ _]tracker[ _]item"),
}
ORCID = re.compile(r"\b(000\d)[- ]?(\d{4})[- ]?(\d{4})[- ]?(\d{3}[\dXx])\b")
URL = re.compile(r'https?://[^\s<>"{}|\\^`]+')
_ISSUE = re.compile(r"https?://\S+/issues/\d+")


def is_link(value: str) -> bool:
    return bool(URL.fullmatch(value) or ORCID.search(value))


class Style:
    """Each question is looked into once, and only when it is asked."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.forms = cache(self._forms)
        self.language_of = cache(self._language_of)
        self._annotations = cache(ontology.annotations)

    @cached_property
    def label_language(self) -> str:
        return self._commonest(lambda term: [term.label_language] * bool(term.label), "")

    @cached_property
    def definition(self) -> Annotation:
        return self._commonest(self._definition_forms, Annotation(DEFINITION, "", language=self.label_language))

    @cached_property
    def namespace(self) -> str:
        return self._commonest(lambda term: [term.namespace], "")

    @cached_property
    def namespaces(self) -> set[str]:
        return {term.namespace for term in self.ontology.live} - {""}

    @cached_property
    def orcid_stems(self) -> list[str]:
        """What stands before an ORCID, such as http://orcid.org/."""

        def stems(term: Term) -> Iterator[str]:
            values = (annotation.value for annotation in self._of_kind(term, "contributor"))
            return (value[: found.start()] for value in values if (found := ORCID.search(value)))

        return self._ranked(stems)

    def _forms(self, kind: str, links: bool | None = None) -> list[Annotation]:
        """The ways to write a kind of PROPERTIES, commonest first: of links, of other text, or of both."""

        def forms(term: Term) -> Iterator[Annotation]:
            found = self._of_kind(term, kind)
            return (each._replace(value="") for each in found if links in (None, is_link(each.value)))

        return self._ranked(forms)

    def _language_of(self, property_iri: str) -> str:
        def languages(term: Term) -> Iterator[str]:
            return (each.language for each in self._annotations(term.id) if each.property == property_iri)

        tagged = self.label_language or self.definition.language
        return tagged and self._commonest(languages, self.definition.language)

    def _definition_forms(self, term: Term) -> list[Annotation]:
        if not term.definition:
            return []
        stating = [each.property for each in self._annotations(term.id) if each.value.strip() == term.definition]
        is_usual = not stating or term.id.startswith(OBO_BASE) or "://" not in term.id
        return [Annotation(DEFINITION if is_usual else stating[0], "", language=term.definition_language)]

    def _of_kind(self, term: Term, kind: str) -> Iterator[Annotation]:
        for annotation in self._annotations(term.id):
            links_issue = kind == "tracker item" and "seeAlso" in annotation.property and _ISSUE.match(annotation.value)
            if links_issue or PROPERTIES[kind].search(annotation.property):
                yield annotation

    def _commonest(self, choices: Callable[[Term], Iterable[Choice]], default: Choice) -> Choice:
        return next(iter(self._ranked(choices)), default)

    def _ranked(self, choices: Callable[[Term], Iterable[Choice]]) -> list[Choice]:
        voters = ((chosen, year) for term, year in self._recent if (chosen := dict.fromkeys(choices(term))))
        votes: dict[Choice, float] = defaultdict(float)
        newest = None
        for place, (chosen, year) in enumerate(islice(voters, VOTERS)):
            newest = year if newest is None else newest
            for choice in chosen:
                votes[choice] += 0.5 ** (place / HALF_LIFE + newest - year)
        return sorted(votes, key=votes.__getitem__, reverse=True)

    @cached_property
    def _recent(self) -> list[tuple[Term, int]]:
        """Own terms with their year, newest first. Those with no date follow, by falling ID."""
        own = (term for term in self.ontology.live if not self.ontology.is_imported(term.id))
        terms = heapq.nlargest(RECENT, own, key=lambda term: (term.created, len(term.id), term.id))
        undated = min((int(term.created[:4]) for term in terms if term.created), default=0) - UNDATED_YEARS
        return [(term, int(term.created[:4] or undated)) for term in terms]
