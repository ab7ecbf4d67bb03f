"""PMIDs, DOIs and links, which requests write into their definitions and synonyms."""

import re

from rama_obo.readers.requests.wording import CHAT, LINK, plain
from rama_obo.readers.tables.cells import URL
from rama_obo.readers.tables.splitting import split_values

CITATION = re.compile(rf"\b(?:(?i:PMID|PubMed)(?: ID)?:? ?(\d+)|PMC\d+|(?i:doi): ?10\.\d+/[^\s,\]]*[^\s,\].)]|{URL})")
AROUND_CITATIONS = re.compile(r"(?i:\b(?:see|also|and|from|source|refs?|adapted|modified)\b|[\s,;:.()\[\]-])*")
BRACKETED = re.compile(r"(?<!\]) ?(?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\](?!\())")
CITING_SENTENCE = re.compile(r"(?<=[.”\"]) (?=\[|http|PM|Pub|[Dd][Oo][Ii]|See\b|Adapted|Modified|From)")
XREFS = re.compile(r'(?<=[."”]) ?\[((?:[\w.-]+:[^\[\]]+)?|[A-Z]+)\]\.?(?: \{[^{}]*\})?$')  # as a stanza has them


def split_citations(text: str) -> tuple[str, list[str]]:
    """A text without the citations in its brackets, in sentences of their own and at its ends, and those."""
    sources: list[str] = []

    def cut(part: str) -> str:
        bare = _without_link_texts(part)
        if not CITATION.search(bare) or not AROUND_CITATIONS.fullmatch(CITATION.sub("", bare)):
            return part
        sources.extend(_identifiers(bare))
        return ""

    xrefs = XREFS.search(text)
    text = BRACKETED.sub(lambda part: cut(part[0]), text[: xrefs.start()] if xrefs else text)
    text = " ".join(filter(None, map(cut, CITING_SENTENCE.split(text))))
    spans = [found.span() for found in CITATION.finditer(LINK.sub(lambda link: "_" * len(link[0]), text))]
    end = len(text)
    while spans and AROUND_CITATIONS.fullmatch(text, spans[-1][1], end):
        end = spans.pop()[0]
    if end < len(text):
        text = text[:end].rstrip(" ,;:-(") + cut(text[end:])
    if spans and spans[0][0] == 0:
        text = cut(text[: spans[0][1]]) + text[spans[0][1] :].lstrip(" :-")
    sources += map(_closed_up, re.findall(r"(?<![^\s,])[\w.-]+: ?[^\s,]+", xrefs[1])) if xrefs else []
    return re.sub(r"(?<!\.)\.\.$", ".", text), sources


def read_references(text: str, heading: str) -> list[str]:
    """Identifiers where there are any, or else the citations as written."""
    if re.search(r"(?i)PMID|PubMed", heading) and re.fullmatch(r"(?i)(?:PMIDs?:?)?[\d ,;]+", text):
        return [f"PMID:{number}" for number in re.findall(r"\d+", text)]
    references = []
    for value in split_values(_without_link_texts(text), None, citations=True):
        references += _identifiers(value) or ([] if CHAT.search(value) else [_closed_up(plain(value))])
    return references


def _identifiers(text: str) -> list[str]:
    return [f"PMID:{found[1]}" if found[1] else _closed_up(found[0]) for found in CITATION.finditer(text)]


def _without_link_texts(text: str) -> str:
    """A link stands for its URL, unless its text is the citation."""
    return LINK.sub(lambda link: link[1] if CITATION.fullmatch(link[1]) else link[2], text)


def _closed_up(reference: str) -> str:
    return re.sub(r"^(\w+): (?=\S+$)", r"\1:", reference)
