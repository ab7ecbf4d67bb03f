"""The answer to "which parent?", which may be a question, a choice, or no is_a parent at all."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rama_obo.readers.requests.wording import CLAUSE, QUOTED, is_sentence, plain
from rama_obo.readers.tables.cells import BARE_IDENTIFIER, LONGEST, one_line, read_parent
from rama_obo.readers.tables.splitting import split_values

UNDER = r"(?:is_a|[Ss]ub[Cc]lass ?[Oo]f|(?:child(?:ren)?|sub-?class(?:es)?|subtypes?)(?: terms?)? (?:of|to|under))"
HEDGE = re.compile(
    r"\b(?:maybe|perhaps|probably|possibly|presumably|not sure|unsure|might|either|I think|I guess|something like)\b,?",
    re.IGNORECASE,
)
LEAD_IN = re.compile(  # "please put this under", "the parent should be"
    r"(?:(?:please|yes|it|this|the|an?|as|is|parent|term|class|of|new|request|should|would|could|can|be|go|put|place"
    r"|I|we|suggest|propose)[ ,]+){0,14}?"
    rf"(?:{UNDER}|under|suggest|(?:should|would|could) be(?! (?:an?|under|placed|put) )):? ",
    re.IGNORECASE,
)
END_OF_NAME = re.compile(r"[,;.] | (?:because|since|but|which|with the|so|please)\b")
SPACED_ID = re.compile(r"\b([A-Z]{2,}): (?=\d{3})")
TEMPORARY_ID = re.compile(r"\(?\b[A-Za-z]+[:_]\d*(?:new|x{3,}|tbd|te?mp)\w*\)?(?: !)?", re.IGNORECASE)
RESTRICTION = re.compile(r"(.{2,60}?) some (.+)|(part[ _]of|[a-z]+(?:_[a-z]+)+(?= \S*[:_]\d)):? (.+)")
QUESTION = re.compile(r"\(\?\)|\?(?![\w%]+=)")  # and not a URL's query


def read_parents(texts: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Values under the headings "parent", "logical definition", a relation's, "notes", and "hold"."""
    for text in _joined(part for line in texts for part in split_values(SPACED_ID.sub(r"\1:", line), None)):
        bare = one_line(HEDGE.sub("", QUESTION.sub("", text)))
        found = list(_read(bare)) if len(text) < LONGEST else [("notes", text)]
        if all(heading == "notes" for heading, _ in found):
            yield from (("notes", text) for _ in found)
            continue
        yield from found
        if (bare != text or re.match(r"(?i)(?:or|not)\b", text)) and found[-1][0] != "hold":
            yield "hold", f"the request is unsure of the parent: {text:.120}"


def restriction(text: str) -> tuple[str, str] | None:
    """The heading and the value for `'part of' some lake` or `part_of EX:1`."""
    if not (found := RESTRICTION.fullmatch(text)):
        return None
    relation = plain(found[1] or found[3]).replace("_", " ")
    return relation if relation == "part of" else f"REL '{relation}'", found[2] or found[4]


def up_to_end_of_name(text: str) -> str:
    """The parent that a sentence's remainder begins with."""
    name = END_OF_NAME.split(text, maxsplit=1)[0].rstrip(".:?")
    return name.removesuffix(")") if name.count(")") > name.count("(") else name


def _joined(texts: Iterable[str]) -> list[str]:
    """An ID that stands alone belongs to the label before it, and so does "and part_of some lake"."""
    joined: list[str] = []
    for text in texts:
        is_open = joined and len(joined[-1]) < LONGEST
        is_id = BARE_IDENTIFIER.fullmatch(text.strip("()"))
        if is_open and (not _has_id(joined[-1]) if is_id else re.match("and .* some ", text)):
            joined[-1] += f" {text}"
        else:
            joined.append(text)
    return joined


def _read(text: str) -> Iterator[tuple[str, str]]:
    lead_in = LEAD_IN.match(text)
    text = TEMPORARY_ID.sub("", text[lead_in.end() :] if lead_in else text)
    text = re.sub(r"^(?:[Oo]r|and|an?|the) (?=\S)| ?\{.*\}", "", text.strip(" .,:"))
    text = plain(text) if re.fullmatch(QUOTED, text) and text[0] == "`" else text.replace("`", "'")
    genus, conjunction, differentia = text.partition(" and ")
    if conjunction and " some " in differentia:
        yield from [("logical definition", text), *_read(genus)]
    elif related := restriction(text):
        yield related
    elif _is_remark(text):
        yield "notes", text
    elif text:
        yield from _choices(text)


def _is_remark(text: str) -> bool:
    wordy = is_sentence(text) or CLAUSE.search(text) or text.count(" ") > 14 or text.startswith("that ")
    return bool(wordy) and not re.match(r"\S+ ! ", text)


def _choices(text: str) -> Iterator[tuple[str, str]]:
    """Labels hold "and", "or" and commas too. So those part only IDs, quoted labels, and a choice of plain labels."""
    parts = [text]
    if not _has_id(text):
        parts = [part for part in re.split(r",? (?:and/)?or ", text) if part]
        for between in (r",? (?:and/)?or |,? and |, ", r"(?<=\)) (?=\w)| (?=[A-Z]{2,}[:_]\d)", r"(?<=\d{4}) "):
            pieces = re.split(between, text)
            if len(pieces) > 1 and all(_has_id(piece) or re.fullmatch(QUOTED, piece) for piece in pieces):
                parts = pieces
                break
    yield from (("parent", part) for part in parts)
    if len(parts) > 1 and re.search(r"[ /]or ", text):
        yield "hold", f"the request leaves a choice of parents: {text:.120}"


def _has_id(text: str) -> bool:
    return bool(BARE_IDENTIFIER.fullmatch(read_parent(text).name))
