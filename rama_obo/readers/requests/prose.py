"""What a request says in sentences: the labels that it asks for, a definition, a parent."""

import re
from collections.abc import Iterable, Iterator

from rama_obo.readers.requests.fields import PROSE, Field
from rama_obo.readers.requests.lines import Line
from rama_obo.readers.requests.parents import HEDGE, UNDER, up_to_end_of_name
from rama_obo.readers.requests.wording import CHAT, QUOTED, as_label, before_chat, sentences
from rama_obo.readers.tables.cells import PLAIN_ID

ASKING = re.compile(
    r"\b(?i:add(?:ing)?|request(?:ing)?|creat(?:e|ing)|propose|suggest|need|like|new)"
    r"(?: (?:an?|the|new|following|two|three|[A-Z]{2,6}|terms?|class(?:es)?|concept|for|called|named)){0,8}:? "
    rf"(?P<labels>{QUOTED}(?:(?:,|,? and) {QUOTED})*)"
)
PLACING = re.compile(
    rf"\b(?:{UNDER}|under(?= (?:{QUOTED}|\[|.{{0,80}}{PLAIN_ID}))|(?:go|goes|placed?|put|belongs?) (?:it )?under) "
)
DENYING = re.compile(r"(?:\bnot|n't|\bnever|rather than|instead of)\b(?! sure)")
SUPPOSING = re.compile(rf"{HEDGE.pattern}|\b(?:could|may|if|whether)\b(?! you| we)", re.IGNORECASE)
POLITE = re.compile(r"(?i)(?:could|can|would) (?:you|we)\b|.*\bwondering if")  # a question only in form
OPENS_DEFINITION = re.compile(r'["“]?An?y? (?![^.]*\b(?:new|terms?|request|definition|will)\b).*\.')
DEFINED_AS = re.compile(r"\b(?:defined? (?:it |this )?as|definition (?:\w+ )?(?:be|is)):? (?=[\"“]|[Aa]ny? |[Aa] )(.+)")


def asked_labels(fields: Iterable[Field]) -> Iterator[tuple[Line, str]]:
    """As in: please add a term "tarn"."""
    for line in _prose(fields):
        if asked := ASKING.search(line.text):
            yield from ((line, label) for label in map(as_label, re.findall(QUOTED, asked["labels"])) if label)


def stated(fields: Iterable[Field], label: str) -> Iterator[Field]:
    """The definitions and parents that the prose gives a term, as the fields that a form would have."""
    name = rf"(?i:(?:(?:an?|the) )?\W?{re.escape(label)}(?:e?s)?\W?)"
    defining = re.compile(rf"{name} (?:\([^()]*\) )?(?:is|are) (?!(?:a )?(?:child|subclass|missing|not|needed|used))")
    subject = re.compile(rf"(?:{name}|\b(?i:it|this|they|these|terms?|class|following))[ ,(]+(?:[a-z']+ ){{0,4}}$")
    for line in _prose(fields):
        if OPENS_DEFINITION.match(opening := before_chat(line.text)):
            yield Field.of("definition", line, opening)
        for sentence in sentences(line.text):
            if worded := DEFINED_AS.search(sentence):
                yield Field.of("definition", line, worded[1])
            elif defining.match(sentence) and not CHAT.search(sentence):
                yield Field.of("definition", line, sentence)
            if parent := _parent(sentence, subject):
                yield Field.of("parent", line, parent)


def _parent(sentence: str, subject: re.Pattern[str]) -> str:
    """With a question mark if the sentence doubts it, or may be about another term."""
    placing = PLACING.search(sentence)
    before = sentence[: placing.start()][-300:] if placing else ""
    if not placing or DENYING.search(before[-40:]):
        return ""
    about_it = before.count(" ") < 3 or subject.search(before)
    doubted = SUPPOSING.search(before) or (sentence.endswith("?") and not POLITE.match(sentence))
    return up_to_end_of_name(sentence[placing.end() :]) + ("?" if doubted or not about_it else "")


def _prose(fields: Iterable[Field]) -> Iterator[Line]:
    return (field.start for field in fields if field.meaning == PROSE or not (field.meaning or field.start.stressed))
