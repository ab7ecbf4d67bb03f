"""Words of labels and definitions, and the phrase in which a definition names its genus."""

import re
import unicodedata
import zlib
from collections.abc import Iterator
from functools import lru_cache

MAX_CHARACTERS = 600  # what a definition says later is seldom about its parent

# Letters and digits part, so that "OXA-48" and "OXA48" agree. Each Chinese or Japanese character is a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+|\d+")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_CLAUSE = r"that|which|who|whose|where|wherein|whereby|when"
_SUBJECT = re.compile(rf"((?:(?!\b(?:{_CLAUSE})\b|[.;] ).){{1,120}}?) (?:is|are|refers to|means) ", re.I)
_FILLER = re.compile(r"\W*(?:(?:an?|the|any|to|one of|(?:type|kind|form|subtype|sort|variety) of) )*", re.I)
_PREPOSITION = r"in|into|with|within|without|for|from|by|to|on|at|as|during|through|throughout|across|between|against"
_PARTICIPLE = r"\w+(?:ed|ing)|made|found|built|worn|held|known|grown|taken|given|due|capable|able|responsible|suitable"
_GENUS_END = re.compile(
    rf"[,;:.](?: |$)| \(| (?:{_CLAUSE}|{_PREPOSITION}|has|is|involving|containing|affecting|characterized"
    r"|has_\w+|\w+_(?:in|by|from|to|of)"  # relations, as DOID writes them
    rf"|(?:\w+ly )?(?:{_PARTICIPLE}) (?:{_PREPOSITION}|of|up|an?|the|\w+ly))\b",
    re.I,
)
_HEAD_END = re.compile(r" (?:of|in|for|from|with|without|by|to|on|at|due) |, | \(", re.I)
_NUMBERING = re.compile(r"(?:[ ,-]+(?:sub)?type)?(?:[ -]?(?<!\d)\d[\w.]{0,5}| [IVX]{1,4}[a-zA-Z]?| [A-Z])$")


def words(text: str) -> list[int]:
    """A hash for each word, blind to case, accents and plurals."""
    return list(map(word_hash, split(text)))


def split(text: str) -> list[str]:
    """The words themselves, in lower case and without accents."""
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.casefold())


def spans_of_words(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Where the words of `split` stand, from `start` on."""
    return (word.span() for word in _WORD.finditer(_ACCENT.sub("a", text), start))


def body_of(label: str, definition: str) -> str:
    """A definition from its genus on: "A tarn is a small lake that..." gives "small lake that..."."""
    definition = definition[:MAX_CHARACTERS]
    subject = _SUBJECT.match(definition)
    if subject and not set(words(subject[1])).isdisjoint(words(label)):
        definition = definition[subject.end() :]
    return _FILLER.sub("", definition, count=1)


def genus_of(body: str) -> str:
    """The noun phrase that opens a definition's body, in at most ten words."""
    end = _GENUS_END.search(body, body.partition(" ")[0].rfind(",") + 1)  # a first comma parts adjectives
    return " ".join(body[: end.start() if end else None].split()[:10])


def stem_of(label: str) -> str:
    """A label without the number or letter that makes it a subtype: "long QT syndrome type 2A" loses "type 2A"."""
    return _NUMBERING.sub("", label[:MAX_CHARACTERS])


def head_of(phrase: str) -> str:
    """A noun phrase up to the noun that says what it is: "warm body of water" gives "warm body"."""
    return stem_of(_HEAD_END.split(phrase, maxsplit=1)[0])


@lru_cache(maxsize=1 << 17)
def word_hash(word: str) -> int:
    if len(word) > 3 and not word.endswith(("ss", "us", "is")):
        word = word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")
    return zlib.crc32(word.encode(errors="replace"))
