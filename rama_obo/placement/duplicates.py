"""Does a term exist already? Look-ups by name, in time linear in the terms asked about and in the ontology."""

import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from rama_obo.ontology import Ontology, Term
from rama_obo.placement.id_forms import IdForms
from rama_obo.values.match import Kind, Match
from rama_obo.values.new_term import NewTerm

MOST_MATCHES = 5  # a term; this also keeps many terms of one name from costing quadratic time
TYPO_LENGTHS = range(6, 40)  # shorter words are one letter from too many others

_CLOSEST_FIRST = ("label", "synonym", "row", "spelling", "meaning", "definition", "obsolete")
_WORD = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)*|[+']")
_PLAIN_WORD = re.compile(r"\b[A-Za-z][a-z]+\b")  # symbols such as vanXY and XVII have no typos to find
_OBSOLETE = re.compile(r"^obsolete[\s_:.-]+", re.IGNORECASE)
_OF = re.compile(r"[\W_](?i:of)[\W_](?:(?:[Tt]he|an?) )?")
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"[\u0300-\u036f]|['’]s\b", ""),  # accents and possessives
        (r"ies\b(?<=\w{5})", "y"),
        (r"(ch|sh|ss|x)es\b", r"\1"),
        (r"s\b(?<=[a-z]{2}[a-rt-z]s)", ""),
        (r"[ao]e(?=[a-z]{2})", "e"),  # British spellings, from here on
        (r"our\b(?<=[a-z]{6})", "or"),
        (r"is(?=(e|ed|er|ing|ation)\b)", "iz"),
        (r"re\b(?<=[a-z]{2}[bt]re)", "er"),
        (r"sulph", "sulf"),
    ]
]


def same_name(name: str) -> str:
    """A key under which names are equal whatever their case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _same_definition(definition: str) -> str:
    return same_name(definition).rstrip(".")


def _near_names(names: Sequence[str]) -> list[str]:
    """Keys that also ignore punctuation, accents, plurals and British spelling, but never a number or a sign.

    The names are folded as one text, which is several times faster than one by one.
    """
    text = unicodedata.normalize("NFKD", "\0".join(name.replace("\0", " ") for name in names))
    text = re.sub(r"S(?<=[a-z]S)", "SS", text).casefold()  # vanS is no plural
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    text = re.sub(r"(?<=\d)[\W_](?<!\0)(?=\d)", ".", text)
    return ["".join(_WORD.findall(name)) for name in text.split("\0")] if names else []


def _keys(names: Sequence[str]) -> list[str]:
    """Near names, with "tuft cell of the gland" turned into "gland tuft cell"."""
    return _near_names([" ".join(reversed(_OF.split(name))) for name in names])


def _one_edit_from(word: str) -> Iterator[str]:
    for cut in range(1, len(word) + 1):  # a first letter is seldom mistyped, and often the whole difference
        head, tail = word[:cut], word[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in string.ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]


class _Name(NamedTuple):
    term: Term | NewTerm
    text: str
    is_label: bool

    @property
    def is_loose(self) -> bool:
        """A synonym that is broader, narrower or only related."""
        return not self.is_label and isinstance(self.term, Term) and self.text not in self.term.exact_synonyms


class _Index:
    """The names of some terms, by their keys."""

    def __init__(self, terms: Iterable[Term | NewTerm]) -> None:
        terms = list(terms)
        names = [_Name(term, _bare_label(term), True) for term in terms]
        names += [_Name(term, synonym, False) for term in terms for synonym in term.synonyms]
        self._names: dict[str, list[_Name]] = defaultdict(list)
        for key, name in zip(_keys([name.text for name in names]), names, strict=True):
            if key:
                self._names[key].append(name)
        self._crowded: dict[str, dict[str, list[_Name]]] = {}

    def closest(self, key: str, text: str) -> list[_Name]:
        """Where many names have the key, the best of those that are this very text, and the best of all."""
        names = self._names.get(key, [])
        if len(names) <= MOST_MATCHES:
            return names
        if key not in self._crowded:
            best: dict[str, dict[int, _Name]] = defaultdict(dict)  # one name for each term
            for name in sorted(names, key=lambda name: (_is_obsolete(name.term), name.is_loose)):
                for spelling in (same_name(name.text), ""):
                    best[spelling].setdefault(id(name.term), name)
            self._crowded[key] = {spelling: [*own.values()][: MOST_MATCHES + 1] for spelling, own in best.items()}
        return [*self._crowded[key].get(same_name(text), ()), *self._crowded[key][""]]


def _is_obsolete(term: Term | NewTerm) -> bool:
    return isinstance(term, Term) and term.obsolete


def _bare_label(term: Term | NewTerm) -> str:
    return _OBSOLETE.sub("", term.label) if _is_obsolete(term) else term.label


def _kind(name: _Name, text: str) -> Kind:
    if _is_obsolete(name.term):
        return "obsolete"
    if same_name(name.text) == same_name(text):
        return "synonym"
    return "spelling" if len(_OF.findall(name.text)) == len(_OF.findall(text)) else "meaning"


class DuplicateFinder:
    """Built once for an ontology, and asked any number of times."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology

    @cached_property
    def id_forms(self) -> IdForms:
        """Which new IDs may be slips for existing ones."""
        return IdForms(self.ontology)

    def labelled(self, label: str) -> Sequence[Term]:
        """The live terms with this label."""
        return self._labels.get(same_name(label), ())

    def twins(self, term: NewTerm) -> list[Term]:
        """The namesakes that are the same term, and no homonyms: defined alike, or the only one and not told apart."""
        namesakes = self.labelled(term.label)
        if len(namesakes) == 1 and not (term.definition and namesakes[0].definition):
            return list(namesakes)
        definition = _same_definition(term.definition)
        return [each for each in namesakes if definition and _same_definition(each.definition) == definition]

    def defined_as(self, definition: str) -> Sequence[Term]:
        """The live terms with this definition, apart from case, spacing and a full stop."""
        key = _same_definition(definition)
        return self._definitions.get(key, ()) if key else ()

    def find(self, terms: Sequence[Term | NewTerm]) -> list[tuple[Match, ...]]:
        """For each term, what it matches in the ontology and among the others, closest first; never its own ID."""
        rows = _Index(terms)
        return [self._matches(term, rows) for term in terms]

    def _matches(self, term: Term | NewTerm, rows: _Index) -> tuple[Match, ...]:
        found: dict[str, Match] = {}
        distances: dict[str, list[tuple[bool, int]]] = defaultdict(list)
        for match, is_loose in self._search(term, rows):
            if match.id != term.id or not term.id:
                found.setdefault(match.id, match)
                distances[match.id].append((is_loose, _CLOSEST_FIRST.index(match.kind)))
        return tuple(sorted(found.values(), key=lambda match: min(distances[match.id]))[:MOST_MATCHES])

    def _search(self, term: Term | NewTerm, rows: _Index) -> Iterator[tuple[Match, bool]]:
        """Each match, and whether it is with a loose synonym."""
        for other in self.labelled(term.label)[: MOST_MATCHES + 1]:
            yield Match("label", other.id, other.label, other.label), False
        names = [term.label, *term.synonyms]
        for number, key in enumerate(_keys([*names, *self._corrections(term.label)])):
            is_synonym = 0 < number < len(names)
            text = names[number] if is_synonym else term.label
            for name in self._names.closest(key, text):
                if name.is_label or not is_synonym:  # two terms often share a loose synonym or an abbreviation
                    yield Match(_kind(name, text), name.term.id, name.term.label, name.text), name.is_loose
            for name in rows.closest(key, text):
                if name.term is not term and (name.is_label or not is_synonym):
                    yield Match("row", name.term.id, name.term.label, name.text), name.is_loose
        for other in self.defined_as(term.definition)[: MOST_MATCHES + 1]:
            yield Match("definition", other.id, other.label, other.label), False

    def _corrections(self, label: str) -> list[str]:
        """The label with its one unknown word changed by a letter into a word that the ontology uses.

        Words that the ontology knows are left alone: macroalgae is no slip for microalgae.
        """
        words = [word for word in _PLAIN_WORD.finditer(label) if len(word[0]) in TYPO_LENGTHS]
        unknown = [word for word in words if word[0].lower() not in self._vocabulary]
        if len(unknown) != 1:
            return []
        (word,) = unknown
        known = sorted(self._vocabulary.intersection(_one_edit_from(word[0].lower())))
        return [label[: word.start()] + other + label[word.end() :] for other in known]

    @cached_property
    def _labels(self) -> dict[str, list[Term]]:
        labels = defaultdict(list)
        for term in self.ontology.live:
            if term.label:
                labels[same_name(term.label)].append(term)
        return labels

    @cached_property
    def _definitions(self) -> dict[str, list[Term]]:
        definitions = defaultdict(list)
        for term in self.ontology.live:
            definitions[_same_definition(term.definition)].append(term)
        return definitions

    @cached_property
    def _names(self) -> _Index:
        return _Index(self.ontology.values())

    @cached_property
    def _vocabulary(self) -> set[str]:
        text = " ".join(name for term in self.ontology.values() for name in (term.label, *term.synonyms))
        return set(re.findall(r"[a-z]+", text.lower()))
