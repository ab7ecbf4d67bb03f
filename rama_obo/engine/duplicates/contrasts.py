"""Numbers, sides and opposites, which tell two terms apart however alike the rest of their words."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise, product

from rama_obo.engine.text.phrases import MAX_CHARACTERS, split
from rama_obo.engine.text.wording import Wording

_COUNTS = (
    "one first primary i, two second secondary ii, three third tertiary iii, four fourth quaternary iv, five fifth v, "
    "six sixth vi, seven seventh vii, eight eighth viii, nine ninth ix, ten tenth x, eleven eleventh xi, "
    "twelve twelfth xii"
)
_GREEK = {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεζηθκμω"} | {"λ": "lambda"}
# What marks out a term even where the other name has nothing in its place, each under one spelling.
_MARKS = {
    **{word: str(number) for number, group in enumerate(_COUNTS.split(","), 1) for word in group.split()},
    **_GREEK,
    **{word: word for word in (*_GREEK.values(), "left", "right", "positive", "negative", "anti")},
    **dict.fromkeys(("no", "non", "not", "without"), "not"),
}
# A line is a scale, and commas part the words for its different points.
_SCALES = """
    increased increase increasing elevated high higher hyper, decreased decrease decreasing reduced low lower hypo
    upper superior top above over supra super, lower inferior bottom below under infra sub, middle mid
    anterior front fore rostral cranial, posterior back rear hind caudal
    dorsal, ventral, lateral, medial
    proximal, distal
    apical apex, basal base
    inner internal interior inside intra endo, outer external exterior outside extra exo ecto, inter
    superficial shallow, deep
    central, peripheral
    afferent, efferent
    ascending, descending
    flexor flexion, extensor extension
    abductor abduction, adductor adduction
    male paternal man, female maternal woman
    large big major greater macro, small little minor lesser micro
    long, short
    wide broad thick, narrow thin
    maximum maximal max, minimum minimal min, mean average, median
    early before pre, late after post
    start beginning initiation onset, end stop termination
    fast rapid, slow
    hot warm, cold cool
    wet, dry
    hard, soft
    light, dark, heavy
    open, closed
    acute, chronic
    benign, malignant
    dominant, recessive
    present presence, absent absence
    gain, loss
    activation activator agonist excitatory, inhibition inhibitor antagonist inhibitory
    import influx input, export efflux output
    up upstream, down downstream
    forward, reverse backward
    donor, acceptor
    north northern, south southern, east eastern, west western
    homo, hetero
    mono uni single, di bi double, tri triple, tetra, poly multi multiple
    cis, trans
    to into, from
"""
_POINTS = [[set(point.split()) for point in line.split(",")] for line in _SCALES.strip().splitlines()]
_OPPOSITES = {pair for line in _POINTS for a, b in product(line, line) if a is not b for pair in product(a, b)}
_NEGATING = {"a", "ab", "an", "anti", "de", "dis", "il", "im", "in", "ir", "non", "un"}
_DIRECTED = {"to", "into", "from", "by", "per", "than", "over", "before", "after"}
_SIGN = re.compile(r"(?<=[\w)])(\+|[-−](?=$|[,/)]| (?!and |or )))")
_NO_MARK = re.compile(r"(?:^|(?<=\. ))A (?=[a-z])|\ba (?=\w)|['’]s\b|(?<=\d)(?:st|nd|rd|th)\b|\b(?:e\.g|i\.e)\.")
_SYMBOL_END = re.compile(r"(?<=[a-z])(?=[A-Z]\b)")
# The encoder is English, and to it the words of another script may all look the same.
_NUMBER_OR_LETTER = re.compile(r"\d+|[a-z]|[ivx]+|[^a-z]+")
SHORTEST_STEM = 4


def contrast(query: Wording, term: Wording) -> bool:
    return (
        _is_defined_as_a_kind_of(query, term)
        or _labels_contrast(_words(query.label), _words(term.label))
        or _definitions_contrast(_words(query.definition), _words(term.definition))
    )


def _is_defined_as_a_kind_of(query: Wording, term: Wording) -> bool:
    """Unless the term's own definition opens with its label too."""
    return split(query.genus) == split(term.label) != split(term.genus)


def _labels_contrast(ours: list[str], theirs: list[str]) -> bool:
    return not ours or _marked_apart(ours, theirs) or _opposed(ours, theirs) or _reversed(ours, theirs)


def _definitions_contrast(ours: list[str], theirs: list[str]) -> bool:
    """A definition may leave out what another mentions, so each must have its own number, side or opposite."""
    our_marks, their_marks = ({mark for _, mark in _marks(words)} for words in (ours, theirs))
    return bool(our_marks - their_marks and their_marks - our_marks) or _opposed(ours, theirs)


def _words(text: str) -> list[str]:
    """Signs are words too, and so is the capital that ends a symbol such as vanA."""
    text = _SYMBOL_END.sub(" ", _NO_MARK.sub("", text[:MAX_CHARACTERS]))
    return split(_SIGN.sub(lambda sign: " positive " if sign[0] == "+" else " negative ", text))


def _marks(words: list[str]) -> list[tuple[str, str]]:
    """Each number, letter, side and negation, after the word before it."""
    return [
        (before, _MARKS.get(word, word))
        for before, word in pairwise(["", *words])
        if word in _MARKS or _NUMBER_OR_LETTER.fullmatch(word)
    ]


def _marked_apart(ours: list[str], theirs: list[str]) -> bool:
    """Several marks must be in the same order, or stay with their words: "digit 2 phalanx 1" is no "digit 1 ..."."""
    mine, its = _marks(ours), _marks(theirs)
    return [mark for _, mark in mine] != [mark for _, mark in its] and Counter(mine) != Counter(its)


def _opposed(ours: list[str], theirs: list[str]) -> bool:
    return any(_are_opposites(a, b) for a, b in product(set(ours) - set(theirs), set(theirs) - set(ours)))


def _are_opposites(one: str, other: str) -> bool:
    """As words, or by what comes before a common stem: hyperactive, hypoactive, inactive, active."""
    if (one, other) in _OPPOSITES:
        return True
    for stem in range(SHORTEST_STEM, min(len(one), len(other)) + 1):
        if one[-stem:] != other[-stem:]:
            break
        prefixes = one[:-stem], other[:-stem]
        if prefixes in _OPPOSITES or (not all(prefixes) and max(prefixes) in _NEGATING):
            return True
    return False


def _reversed(ours: list[str], theirs: list[str]) -> bool:
    """Whether words have changed sides both ways, as in "ice to water" and "water to ice", or opposites have."""
    shared = set(ours) & set(theirs)
    for a, b in _OPPOSITES.intersection(product(shared, shared)):
        if ours.index(a) < ours.index(b) and theirs.index(a) > theirs.index(b):
            return True
    for word in _DIRECTED & shared:
        (before, after), (its_before, its_after) = (
            (set(words[: words.index(word)]), set(words[words.index(word) + 1 :])) for words in (ours, theirs)
        )
        if (before - after) & (its_after - its_before) and (after - before) & (its_before - its_after):
            return True
    return False
