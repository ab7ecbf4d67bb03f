"""The keys of a request: a table's headings, and the looser wordings of forms."""

import re
from typing import NamedTuple

from rama_obo.readers.requests.wording import CHAT, HINT, LINK, QUOTED, is_sentence
from rama_obo.readers.tables.cells import PLAIN_ID
from rama_obo.readers.tables.headings import meaning_of

LONGEST_KEY = 500  # characters, with its hint
_TERM = r"(?:term|class|concept)"
# Searched for in a key that no table would have. The first match wins, and "" is a key that is kept as a note.
WORDINGS = [
    ("", r"\b(?:current|old|existing|not|gene product)\b"),
    ("scope", r"synonym (?:type|scope)"),
    ("children", r"\bchild(?:ren)?\b(?! (?:\w+ )?of)|\bsubclasses\b"),
    ("contributor", r"orcid|attribution|contributor|term editor|created by|creator"),
    ("part of", r"(?:^|\b(?:is|a|it|suggested) )part of\b|anatomical (?:structure|location)"),
    ("logical definition", r"logical def|equivalen|^eq$"),
    ("intersection", r"^intersection of$"),
    ("relationship", r"^relation(?:ship)?s?$"),
    ("xref", r"cross.?ref|xref"),
    ("definition source", r"(?:^|def\w* )sources?\b|references|^ref(?:erence)?(?:$|\W\W)|publication|citation|pubmed"),
    *((f"{scope} synonym", rf"\b{scope}\w* syn") for scope in ("exact", "broad", "narrow")),
    ("related synonym", r"synonym|abbreviation|acronym|also known|^aka$|alternat\w+ (?:term|name|label)"),
    (
        "parent",
        r"\bparents?\b(?! (?:material|rock))|super ?class|sub ?class|^is a$|\bchild (?:\w+ )?of|hierarchy|placement",
    ),
    ("definition", r"\bdef(?:inition|n|'n)?s?\b"),
    ("label", rf"^(?:what\b|(?:new|preferred|suggested|proposed|{_TERM}|disease|cell type) ).*\b(?:label|name)s?\b"),
    ("label", rf"^ntrs?$|^(?:\w+ ){{0,2}}(?:new|preferred) (?:\w+ )?{_TERM}(?:e?s)?(?: requests?| requested)?$"),
]
HINTS = re.compile(rf"{LINK.pattern}|\((?:[^()]|\([^()]*\))*\)|https?://\S+")
COLON = re.compile(rf"(?:{HINTS.pattern})|(?P<colon> ?[:：](?!//))")
WITHOUT_COLON = re.compile(
    rf"(?P<key>[A-Za-z_ ]{{2,30}}?)(?: [=–—-] | ?= ?| (?={QUOTED}))"
    r"|(?P<relation>is_a|[Ss]ub[Cc]lass ?[Oo]f|[Cc]hild of|[Pp]art[_ ]of"
    rf"|(?:[Ii]s a|[a-z]+(?:_[a-z]+)+)(?= {PLAIN_ID})) (?!:)"
)


class Key(NamedTuple):
    heading: str
    meaning: str  # as `meaning_of` or WORDINGS has it
    value: str  # on the same line


def split_key(text: str, stressed: str = "") -> Key | None:
    """The key that a line begins with, if it has a colon, is in bold, or is all that the line says."""
    if struck := re.fullmatch(r"~~([^:~]+): ([^~]+)~~", text):
        text = f"{struck[1]}: ~~{struck[2]}~~"
    colon = _colon(text[:LONGEST_KEY])
    if stressed and not (colon and colon.end() < len(stressed) and _key(text[: colon.start()], "").meaning):
        return _key(stressed, _after_hint(text[len(stressed) :]), marked=True)
    typed = WITHOUT_COLON.match(text)
    if typed and (typed["relation"] or meaning_of(typed["key"]) or "_" in typed[0]):
        return _key(typed["key"] or typed["relation"], text[typed.end() :])
    if re.match(r"(?i)(?:PMID|PubMed):? ?\d", text):
        return Key("PMID", "definition source", text) if len(text) < 20 else None
    if colon:
        key = _key(text[: colon.start()], text[colon.end() :])
        if key.meaning or (key.heading.count(" ") < 12 and not CHAT.search(key.heading)):
            return key
    if text.endswith("?") and text.startswith("What "):
        return _key(text, "", marked=True)
    return _key(text, "") if len(text) < LONGEST_KEY and meaning_of(HINTS.sub("", text)) else None


def _colon(text: str) -> re.Match[str] | None:
    """The first that may end a key: none in a hint, a URL or an ID."""
    colons = (found for found in COLON.finditer(text) if found["colon"])
    return next((c for c in colons if text[c.end() : c.end() + 1] in ("", " ") or meaning_of(text[: c.start()])), None)


def _key(heading: str, value: str, *, marked: bool = False) -> Key:
    """A key that is not `marked` as one is read loosely only if it is short, since it may be a sentence."""
    heading = re.sub(r"^\d+[.)] ", "", heading[:LONGEST_KEY]).strip(" :*")
    words = " ".join(re.split(r"[?:]", HINTS.sub("", heading))[0].replace("_", " ").split()).strip(" *.")
    meaning = meaning_of(words)
    if not meaning and (marked or (words.count(" ") < 6 and not is_sentence(words.replace("Your ", "")))):
        meaning = next((meaning for meaning, wording in WORDINGS if re.search(wording, words.lower())), "")
        if meaning != "definition" and re.match(r" *An?y? \w+ \w", value):  # "child care: A service that..."
            meaning = ""
    return Key(words or heading, "parent" if "parent" in meaning else meaning, value.strip())


def _after_hint(text: str) -> str:
    """What follows a bold key, without the hint that forms put beside it."""
    text = text.lstrip(" :")
    if hint := re.match(r"\((?:[^()]|\([^()]*\))*\)", text):
        text = text[hint.end() :]
    if HINT.match(text := text.strip()) and "?" in text:
        text = text.partition("?")[2]
    return re.sub(r"^(?:[:=]|[–—-] )", "", text.strip()).strip()
