"""How to tell a label from a sentence, a greeting or a form's own hint."""

import re
from itertools import takewhile

from rama_obo.readers.tables.cells import unless_placeholder

LINK = re.compile(r"\[([^\[\]]*)\]\(((?:[^\s()]|\([^\s()]*\))+)\)")
GREETING = re.compile(
    r"(?:Hi|hi|Hey|(?i:hello|dear|greetings|good (?:morning|afternoon|evening|day)))"
    r"(?:(?: [^\s,!.:]+){0,6} ?[,!.:](?: |$)|(?: (?:all|team|there|everyone|folks|[@A-Z]\S*)){0,4}$)"
)
FAREWELL = re.compile(
    r"(?:(?:many )?thanks|thank you|thx|(?:(?:best|kind|warm) )?regards|best wishes|sincerely)\b"
    r"|(?:best|cheers)(?:[,!]|$)",
    re.IGNORECASE,
)
CHAT = re.compile(  # words to the editors, which no label or definition has
    r"\b(?:[Pp]lease|[Ww]e|[Yy]our?|[Oo]ur|[Tt]hanks|[Nn]ot sure|would like|I['’](?:d|m|ve|ll)"
    r"|I (?:would|am|have|need|think|want|was|can|could|do|did|suggest|propose|request))\b"
    r"|(?:^| )@\w|^(?:[Ss]ee|cc:?|I(?= [a-z]+ed\b)) "
)
CLAUSE = re.compile(r"\b(?:[Ii]s|[Aa]re|was|were|[Ss]hould|would|could|[Nn]eeded|[Tt]his|[Tt]hese)\b(?!-)")
NOT_IN_LABELS = re.compile(r"://|:$|[A-Za-z]:\d{4}|\w some [\w'(]")
ABBREVIATED = re.compile(r"\b(?:spp?|var|etc|al|inc|nos|[a-z])\.$", re.IGNORECASE)
SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\b[A-Za-z]\.)(?<!\b(?:sp|cf|vs|al|St)\.) (?=[^a-z])")
HINT = re.compile(  # which runs to the end of its line
    r"\(?(?:e\.g\.|ex\.|for example\b|example:|if (?:you|applicable|known)\b|should any\b|can also provide\b)"
    r"|\((?:required|optional)\b|no response\W*$"
    r"|(?:please|enter|provide|specify|describe) (?!(?:put|place|add|make)\b)"
    r"|.{0,80}\b(?:please (?:provide|give|list|indicate)|definition (?:should be|that you)|name of the term)\b"
    r"|(?:see|as) (?:above|below|attached|title)\b"  # a pointer to what cannot be read here
    r"|.{0,80}\b(?:attached (?:excel|file|document|\w*sheet|table|list)|in (?:the )?(?:document|spreadsheet))\b"
    r"|<(?!https?:)[^<>]*>$|\{[^{}]*\}$|\[(?=[^\[\]]*\]$).*\b(?:here|label|name|term)\b",  # a blank to fill in
    re.IGNORECASE,
)
NO_ANSWER = re.compile(r"(?:not? (?:sure|known|applicable|idea)|unsure|none \w+|no|x{3,}|test)\W*|\W*", re.IGNORECASE)
ABOUT_THE_REQUEST = re.compile(  # words of a heading or a title that is no term's label
    r"\b(?:terms|classes|NTRs?|requested|requests|new (?:\w+ )?(?:term|class)|(?:term|bulk|feature) request|to-?do)\b"
    r"|^(?:(?:term|class|request|proposal)(?: #?\d+)?|background|motivation|rationale|reasons?|justification|context"
    r"|summary|details?|use cases?|notes?|purpose|edit|update|question|problem|solution|why|required|optional"
    r"|checklist|links?|(?:additional|other|general) (?:info\w*|notes?|context))\W*$",
    re.IGNORECASE,
)
ARTICLE = re.compile(r"[\"“]?(?:[Aa]n?|[Aa]ny|[Tt]he) \S+ \S")  # with which definitions begin
QUOTED = r"""(?:"[^"]{1,200}"|“[^”]{1,200}”|`[^`]{1,200}`|‘[^’]{1,200}’|(?<!\w)'[^']{1,200}'(?!\w))"""
ENUMERATION = re.compile(r"[,;] (?:and )?| and ")
ENCLOSED = re.compile(rf"{QUOTED}|\[[^\[\]]+\]")


def is_sentence(text: str) -> bool:
    ends = text.endswith((".", "?", "!")) and text.count(" ") >= 3 and not ABBREVIATED.search(text[-8:])
    return ends or bool(CHAT.search(text))


def is_courtesy(text: str) -> bool:
    return bool(GREETING.fullmatch(text) or FAREWELL.match(text))


def sentences(text: str) -> list[str]:
    return SENTENCE_END.split(text)


def before_chat(text: str) -> str:
    """The sentences up to the first that speaks to the editors."""
    return " ".join(takewhile(lambda sentence: not CHAT.search(sentence), sentences(text)))


def without_hints(text: str) -> str:
    """What a person wrote on a line of a form, or "" for its hint, its example, or a way of saying nothing."""
    text = " ".join(takewhile(lambda sentence: not HINT.match(sentence), sentences(text)))
    return "" if NO_ANSWER.fullmatch(text) or not unless_placeholder(text.rstrip(".")) else text


def plain(text: str) -> str:
    """Without links, code marks, or the quotes or brackets around all of it."""
    text = LINK.sub(r"\1", text).strip(" ,;")
    enclosed = ENCLOSED.fullmatch(text.removesuffix("."))
    return (enclosed[0][1:-1] if enclosed else text).replace("`", "").strip()


def as_label(text: str, *, keyed: bool = False) -> str:
    """The label that a text is, or "" if it is something else. What is `keyed` as one may have a verb."""
    label = plain(without_hints(text))
    label = label if ABBREVIATED.search(label[-8:]) else label.removesuffix(".")
    if len(label) > 250 or not re.search(r"[^\W\d_]", label) or NOT_IN_LABELS.search(label):
        return ""
    return "" if is_sentence(label) or is_courtesy(label) or (not keyed and CLAUSE.search(label)) else label
