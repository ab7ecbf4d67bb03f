"""The answers in a form's fields, as the values that a term table would have under its headings."""

import re
from collections.abc import Iterator, Sequence

from rama_obo.readers.requests.citations import read_references, split_citations
from rama_obo.readers.requests.fields import Field
from rama_obo.readers.requests.parents import read_parents, restriction
from rama_obo.readers.requests.wording import CHAT, QUOTED, before_chat, is_sentence, plain
from rama_obo.readers.tables.cells import BARE_IDENTIFIER
from rama_obo.readers.tables.headings import meaning_of
from rama_obo.readers.tables.splitting import split_values

Values = Iterator[tuple[str, str]]  # (heading, value); a value under "hold" is a reason to wait for review

ORCID = re.compile(r"\b\d{4}-\d{4}-\d{4}-\d{3}[\dX]\b")
SCOPE = re.compile(  # "(exact)", "exact:", "- exact", EXACT
    r"(?i:(?:[(\[]|^| - )(exact|broad|narrow|related)(?: syn\w*)?(?:[)\]:]|$))|\b(EXACT|BROAD|NARROW|RELATED)\b"
)
BETWEEN_SYNONYMS = re.compile(r", (?!(?:type|and|or|with|without) |\w$)(?![^()]{0,80}\))")
STRUCK = re.compile(r"~~[^~]+~~")


def read_answers(fields: Sequence[Field], label: str) -> Values:
    answered = {field.meaning: field for field in fields if field.lines}
    scope = _scope(answered["scope"].texts[0]) if "scope" in answered else ""
    for field in fields:
        meaning, texts = field.meaning, list(map(_unstruck, field.texts))
        if not texts or meaning in ("label", "scope", "intersection"):
            continue
        if meaning == "definition" or (meaning == "description" and "definition" not in answered):
            yield from _definition(field, texts)
        elif meaning == "parent":
            yield from _parents(texts, meaning_of(field.heading))
        elif meaning.endswith("synonym"):
            commas = len(texts) == 1 and ", " not in label
            yield from (value for text in texts for value in _synonyms(text, scope or meaning, commas=commas))
        elif meaning in ("definition source", "xref"):
            yield from ((meaning, value) for text in texts for value in read_references(text, field.start.text[:200]))
        elif meaning == "contributor":
            yield from ((meaning, value) for value in _contributors(texts))
        elif meaning == "id":  # and not a placeholder
            yield from ((meaning, text) for text in texts[:1] if re.fullmatch(r"\S+[:_][A-Z]?\d+", text))
        elif meaning == "relationship":
            yield from (restriction(text) or (field.heading, text) for text in texts)
        elif meaning in ("comment", "editor note", "example", "logical definition"):
            yield meaning, " ".join(texts).replace("`", "")
        else:
            heading = meaning if meaning in ("part of", "children") else field.heading
            yield from ((heading, plain(text) if re.fullmatch(QUOTED, text) else text) for text in texts)
    yield from _intersection([text for field in fields if field.meaning == "intersection" for text in field.texts])


def _unstruck(text: str) -> str:
    """Struck text gives way to its correction. With none it stays, and holds the term."""
    rest = " ".join(STRUCK.sub("", text).split())
    return rest if re.search(r"\w", rest) else text


def _definition(field: Field, texts: Sequence[str]) -> Values:
    """The first paragraph, up to any remark to the editors. Citations become its sources wherever they stand."""
    kept: list[str] = []
    ended = False
    for line, whole in zip(field.lines, texts, strict=True):
        text, sources = split_citations(whole)
        yield from (("definition source", source) for source in sources)
        ended = ended or (bool(kept) and (line.parted or text.startswith("(")))
        said = "" if ended else before_chat(text)
        kept += [said] if said else []
        if rest := text[len(said) :].strip():
            ended = True
            yield "notes", rest
    definition = plain(" ".join(kept))
    yield "definition", definition[1:-1] if re.fullmatch(r'".*"|“.*”', definition) else definition


def _parents(texts: Sequence[str], meaning: str) -> Values:
    """A parent's ID and its label under two keys stay apart, for the table's reader to pair."""
    values = list(read_parents(texts))
    for heading, value in values:
        yield meaning if heading == "parent" and "parent" in meaning else heading, value
    if {"parent", "notes"} <= {heading for heading, _ in values}:
        yield "hold", "the request says more of the parent than could be read"


def _intersection(texts: Sequence[str]) -> Values:
    """A stanza's intersection_of lines. The genus is a parent too."""
    parts = [text.partition(" !")[0] for text in texts]
    yield from (("parent", text) for text, part in zip(texts, parts, strict=True) if " " not in part)
    if parts:
        operands = (part if " some " in part else part.replace(" ", " some ", 1) for part in parts)
        yield "logical definition", " and ".join(operands)


def _synonyms(text: str, heading: str, *, commas: bool) -> Values:
    if stanza := re.fullmatch(r'"(.+)" ([A-Z]+\b.*|\[.*)', text):
        yield _scope(stanza[2]) or heading, stanza[1]
        return
    if CHAT.search(text):
        yield "notes", text
        return
    values = split_values(split_citations(text)[0], None)
    for value in BETWEEN_SYNONYMS.split(values[0]) if commas and len(values) == 1 else values:
        heading = _scope(value) if SCOPE.match(value) else heading  # "exact: a, b"
        if (synonym := plain(SCOPE.sub("", value).strip(" :-"))) and not BARE_IDENTIFIER.fullmatch(synonym):
            yield _scope(value) or heading, synonym


def _scope(text: str) -> str:
    """The heading for the synonyms of the scope that a text names, or ""."""
    scope = SCOPE.search(text)
    return f"{(scope[1] or scope[2]).lower()} synonym" if scope else ""


def _contributors(texts: Sequence[str]) -> list[str]:
    orcids = [f"https://orcid.org/{orcid}" for text in texts for orcid in ORCID.findall(text)]
    return orcids or [plain(text) for text in texts[:1] if not is_sentence(text)]
