"""A result as the page's scripts read it. Terms and repeated texts stand once, and are referred to by number."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from rama_obo.identifiers import is_iri
from rama_obo.ontology import ROOT
from rama_obo.values.decision import Decision
from rama_obo.values.suggestions import JUDGES_CHOICE, Candidate, Suggestion, Suggestions, fingerprints
from rama_obo.writers import review


class Numbers(dict[str, int]):
    """Numbers each text when it is first asked for."""

    def __missing__(self, text: str) -> int:
        self[text] = len(self)
        return self[text]


def page_data(result: Suggestions, folder: Path, overwrites: int) -> dict[str, Any]:
    """The whole taxonomy is included, so that any term can be found, judged and chosen."""
    ontology, path = result.ontology, result.ontology.source.path
    nodes, texts = Numbers(), Numbers()
    parents = {nodes[term.id]: term.parents for term in ontology.live}
    parent_nodes = [[nodes[each] for each in ids] for ids in parents.values()]
    unimported = [[nodes[i], term.reference] for i, term in result.reference_terms.items() if result.is_unimported(i)]
    places = {entry.id: place for place, entry in enumerate(result)}
    entries = [
        {"key": key, "needs": [places[each] for each in entry.needs], **_entry(result, entry, nodes, texts)}
        for entry, key in zip(result, fingerprints(result), strict=True)
    ]
    return {
        "ontology": path.name if path else "",
        "ontologyPath": _relative_url(path, folder) if path else "",
        "rough": result.rough,
        "run": result.run,
        "overwrites": overwrites,
        "root": nodes[ROOT],
        "ids": list(nodes),
        "labels": [result.label(term_id) for term_id in nodes],
        "definitions": [result.definition(term_id) for term_id in nodes],
        "otherNames": [_other_names(result, term_id) for term_id in nodes],
        "parents": parent_nodes,
        "obsolete": [node for term_id, node in nodes.items() if term_id in ontology and ontology[term_id].obsolete],
        "imported": [node for term_id, node in nodes.items() if ontology.is_imported(term_id)],
        "unimported": unimported,
        "entries": entries,
        "columns": review.Row._fields,
        "texts": list(texts),
    }


def _entry(result: Suggestions, entry: Suggestion, nodes: Numbers, texts: Numbers) -> dict[str, Any]:
    """Given parents follow the best candidate, so that the two can be compared at a glance.

    Obstacles are not among the notes: they change with the decisions, so the page works them out.
    """
    matches = {str(match): result.definition(match.id) for match in entry.matches}
    twins = sorted((match.id for match in entry.matches if match.kind == "label"), key=result.ontology.is_imported)
    best, others = entry.candidates[:1], sorted(entry.candidates[1:], key=lambda each: not each.given)
    lasting = replace(entry, notes=tuple(note for note in entry.notes if note not in entry.obstacles))
    return {
        "id": entry.id,
        "node": None if entry.barred else nodes[entry.id],
        "label": entry.label,
        "definition": entry.term.definition or (result.definition(entry.id) if entry.existing else ""),
        "synonyms": entry.term.synonyms,
        "status": entry.status,
        "existing": entry.existing,
        "given": bool(entry.term.parents),
        "twin": nodes[twins[0]] if twins else None,
        "holds": entry.holds,
        "shortfall": texts[entry.shortfall],
        "notes": [[note, matches.get(note, "")] for note in dict.fromkeys([*matches, *lasting.notes])],
        "candidates": [_candidate(entry, candidate, nodes, texts) for candidate in (*best, *others)],
        "unranked": [nodes[each] for each in entry.unranked],
        "inAxioms": [nodes[each] for each in entry.term.classes if result.is_unimported(each) and not entry.existing],
        "proposal": _decision(entry.proposal, nodes),
        "decision": entry.decision and _decision(entry.decision, nodes),
        "rows": [[texts[review.cell(value)] for value in row] for row in review.rows(result, entry)],
        "lastingNote": texts[review.cell(next(review.rows(result, lasting)).note)],
    }


def _decision(decision: Decision, nodes: Numbers) -> dict[str, list[int]]:
    return {field: [nodes[term_id] for term_id in ids] for field, ids in vars(decision).items()}


def _candidate(entry: Suggestion, candidate: Candidate, nodes: Numbers, texts: Numbers) -> list[Any]:
    """In the order in which taxonomy.js unpacks it."""
    spans = [(start, end, _percent(weight)) for start, end, weight in candidate.attention]
    judgement = entry.judgement if entry.judgement and entry.judgement.parent_id == candidate.parent_id else None
    note = candidate.note.removesuffix(judgement.saying(JUDGES_CHOICE)) if judgement else candidate.note
    return [
        nodes[candidate.parent_id],
        _percent(candidate.confidence),
        note.removesuffix("; "),
        [texts[reason] for reason in candidate.reasons],
        [number for span in spans if span[2] > 0 for number in span],
        [[nodes[child.id], _percent(child.confidence)] for child in candidate.children],
        *([judgement.reason] if judgement else []),
    ]


def _percent(share: float) -> int:
    return round(share * 100)


def _other_names(result: Suggestions, term_id: str) -> list[str]:
    """Synonyms, former IDs, and the CURIE of an ID that is an IRI."""
    if term_id in result.new:
        return list(result.new[term_id].term.synonyms)
    term, curie = result.ontology.get(term_id), result.ontology.curie(term_id) if is_iri(term_id) else term_id
    return [*((*term.synonyms, *term.alt_ids) if term else ()), *([curie] if curie != term_id else [])]


def _relative_url(path: Path, folder: Path) -> str:
    """The page knows where it lies, so its command works from anywhere, and the file shows no more of the disk."""
    if path.absolute().anchor != folder.absolute().anchor:
        return path.absolute().as_uri()
    return quote(os.fsencode(Path(os.path.relpath(path, folder)).as_posix()))
