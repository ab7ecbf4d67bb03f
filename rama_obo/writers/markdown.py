"""suggestions.md: the results as one table, to paste into an issue or a pull request."""

from rama_obo.values.suggestions import Suggestion, Suggestions
from rama_obo.writers import gfm, imports

NAME = "suggestions.md"
HEADER = "| Term | Status | Accepted parent | Other candidates | Notes |"
ALTERNATIVES = 2


def render(result: Suggestions) -> str:
    lines = [HEADER, "|---|---|---|---|---|"]
    lines += ["| " + " | ".join(map(gfm.plain, _cells(result, entry))) + " |" for entry in result]
    if result.imports:
        lines += ["", "To import:", "", *(f"- {gfm.plain(imports.line(each))}" for each in result.imports)]
    lines += ["", "Figures in brackets are rama-obo's confidence that a term is a direct parent."]
    if result.rough:
        lines.append("They are rough: the ontology is too small to calibrate them on.")
    return "\n".join(lines) + "\n"


def _cells(result: Suggestions, entry: Suggestion) -> list[str]:
    confidence = {candidate.parent_id: f", {candidate.confidence:.2f}" for candidate in entry.candidates}

    def show(parent_id: str) -> str:
        name = "new term" if parent_id in result.new else parent_id
        return f"{result.label(parent_id)} ({name}{confidence.get(parent_id, '')})"

    others = [parent_id for parent_id in confidence if parent_id not in entry.accepted]
    notes = [*entry.notes, *(f"{result.label(child)} ({child}) moves under it" for child in entry.moved)]
    shown = others[: ALTERNATIVES if entry.accepted else ALTERNATIVES + 1]
    return [
        entry.label,
        entry.status,
        "; ".join(map(show, entry.accepted)),
        "; ".join(map(show, shown)),
        "; ".join(notes),
    ]
