"""A short answer in Markdown to whoever requested the terms."""

import re
from collections.abc import Iterable, Iterator

from rama_obo.values.suggestions import Candidate, Suggestion, Suggestions
from rama_obo.writers import gfm, imports

MOST_TERMS = 20
MOST_IMPORTS = 10
MOST_ITEMS = 3  # of a term's matches, parents and notes, and of a parent's reasons
MOST_CHARACTERS = 250  # of one name or sentence
MOST_BYTES = 60_000  # GitHub refuses a comment of over 65,536 characters
LIKELY = 0.05  # the confidence from which a parent other than the best is worth naming
_SOURCE = re.compile("xref|cross.reference|IAO.0000119|source", re.IGNORECASE)  # in a template string


def render(result: Suggestions) -> str:
    to_import = _imports(result)
    sections, room = [], MOST_BYTES - len(to_import.encode())
    for entry in result[:MOST_TERMS]:
        section = "\n\n".join(filter(None, _paragraphs(result, entry)))
        if (room := room - len(section.encode())) < 0:
            break
        sections.append(section)
    if len(sections) < len(result):
        sections.append(f"This answers the first {len(sections)} of {len(result):,} terms.")
    closing = "These are rama-obo's suggestions, and the ontology's editors decide."
    if result.rough:
        closing += " Percentages are rough, as the ontology is small."
    return "\n\n".join(filter(None, [*sections, to_import, "---", closing])) + "\n"


def _imports(result: Suggestions) -> str:
    items = (
        f"{_name(result, each.term.id, each.term.label)} {_text(imports.purpose(each))}." for each in result.imports
    )
    more = len(result.imports) - MOST_IMPORTS
    return _list("### To import", items, MOST_IMPORTS) + f"\n- And {more:,} more." * (more > 0)


def _paragraphs(result: Suggestions, entry: Suggestion) -> Iterator[str]:
    yield f"### {_text(entry.label)}"
    twins = [(match.id, match.label) for match in entry.matches if match.kind == "label"]
    if entry.existing or (twins and entry.status == "duplicate"):
        term_id, label = (entry.id, entry.label) if entry.existing else twins[0]
        yield f"This term exists already: {_name(result, term_id, label)}."
        if term_id in result.ontology and (definition := result.ontology[term_id].definition):
            yield f"> {_text(definition)}"
        if not (entry.existing and entry.term.parents):  # which asks for a new parent
            return
    matches = list(map(str, entry.matches))
    yield _list("It may exist already:", (f"It {_text(match)}." for match in matches))
    parents = [each for each in entry.candidates if each.rank == 1 or (each.rank and each.confidence >= LIKELY)]
    lead = "Likely parents:" if entry.status == "confident" else "Possible parents, for an editor to judge:"
    yield _list(lead, (_parent(result, candidate) for candidate in parents))
    yield _list("Also:", (_text(note) for note in entry.notes if note not in matches))
    if lacking := _lacking(entry):
        yield f"The request lacks {' and '.join(lacking)}."


def _parent(result: Suggestions, candidate: Candidate) -> str:
    name = _name(result, candidate.parent_id, candidate.parent_label)
    reasons = "; ".join(map(_text, candidate.reasons[:MOST_ITEMS]))
    chance = f"{min(max(candidate.confidence, 0.01), 0.99):.0%}"  # never "certain" or "impossible" by rounding
    return f"{name}, {chance}{', as requested' * candidate.given}{f': {reasons}' if reasons else ''}."


def _lacking(entry: Suggestion) -> list[str]:
    term = entry.term
    has_source = any(cell.value and _SOURCE.search(cell.template) for cell in term.cells)
    lacks = {
        "a definition with its source": not term.definition,
        "a source for the definition (such as a PMID or DOI)": term.definition and not has_source,
        "a suggested parent": not term.parents,
    }
    return [] if entry.existing else [what for what, is_lacking in lacks.items() if is_lacking]


def _name(result: Suggestions, term_id: str, label: str) -> str:
    where = "(also requested here)" if term_id in result.new else gfm.code(_cut(result.ontology.curie(term_id)))
    return f"**{_text(label)}** {where}" if label else where


def _list(lead: str, items: Iterable[str], most: int = MOST_ITEMS) -> str:
    lines = [f"- {item}" for item in items][:most]
    return "\n".join([lead, "", *lines]) if lines else ""


def _text(text: str) -> str:
    return gfm.plain(_cut(text))


def _cut(text: str) -> str:
    return text if len(text) <= MOST_CHARACTERS else f"{text[:MOST_CHARACTERS]}…"
