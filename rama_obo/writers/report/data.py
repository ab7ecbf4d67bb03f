"""A result as the page's scripts read it. Terms and repeated texts stand once, and are referred to by number."""

from typing import Any

from rama_obo.ontology import ROOT
from rama_obo.values.suggestions import Candidate, Suggestion, Suggestions
from rama_obo.writers import review


class Numbers(dict[str, int]):
    """Numbers each text when it is first asked for."""

    def __missing__(self, text: str) -> int:
        self[text] = len(self)
        return self[text]


def page_data(result: Suggestions) -> dict[str, Any]:
    """The whole taxonomy is included, so that any term can be chosen; definitions only for terms that are offered."""
    ontology = result.ontology
    nodes, texts = Numbers(), Numbers()
    parents = {nodes[term.id]: term.parents for term in ontology.live}
    parent_nodes = [[nodes[each] for each in ids if each != ROOT] for ids in parents.values()]
    entries = [_entry(result, entry, nodes, texts) for entry in result]
    offered = {candidate.parent_id: None for entry in result for candidate in entry.candidates}
    return {
        "ontology": ontology.source.path.name if ontology.source.path else "",
        "rough": result.rough,
        "ids": list(nodes),
        "labels": [result.label(term_id) for term_id in nodes],
        "parents": parent_nodes,
        "obsolete": [node for term_id, node in nodes.items() if term_id in ontology and ontology[term_id].obsolete],
        "definitions": {nodes[term_id]: _definition(result, term_id) for term_id in offered},
        "entries": entries,
        "columns": review.Row._fields,
        "texts": list(texts),
    }


def _entry(result: Suggestions, entry: Suggestion, nodes: Numbers, texts: Numbers) -> dict[str, Any]:
    """Given parents follow the best candidate, so that the two can be compared at a glance."""
    matches = {str(match): _definition(result, match.id) for match in entry.matches}
    best, others = entry.candidates[:1], sorted(entry.candidates[1:], key=lambda each: not each.given)
    return {
        "id": entry.id,
        "node": None if entry.barred else nodes[entry.id],
        "label": entry.label,
        "definition": entry.term.definition or (_definition(result, entry.id) if entry.existing else ""),
        "synonyms": entry.term.synonyms,
        "status": entry.status,
        "existing": entry.existing,
        "notes": [[note, matches.get(note, "")] for note in dict.fromkeys([*matches, *entry.notes])],
        "candidates": [_candidate(candidate, nodes, texts) for candidate in (*best, *others)],
        "accepted": [nodes[term_id] for term_id in entry.accepted],
        "moved": [nodes[term_id] for term_id in entry.moved],
        "rows": [[texts[review.cell(value)] for value in row] for row in review.rows(result, entry)],
    }


def _candidate(candidate: Candidate, nodes: Numbers, texts: Numbers) -> list[Any]:
    """In the order in which taxonomy.js unpacks it."""
    return [
        nodes[candidate.parent_id],
        _percent(candidate.confidence),
        candidate.note,
        [texts[reason] for reason in candidate.reasons],
        [number for start, end, weight in candidate.attention for number in (start, end, _percent(weight))],
        [[nodes[child.id], _percent(child.confidence), child.imported] for child in candidate.children],
    ]


def _percent(share: float) -> int:
    return round(share * 100)


def _definition(result: Suggestions, term_id: str) -> str:
    if term_id in result.new:
        return result.new[term_id].term.definition
    return result.ontology[term_id].definition if term_id in result.ontology else ""
