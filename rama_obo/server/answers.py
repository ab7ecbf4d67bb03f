"""What the tools that only read say: of existing terms, of suggestions and of a check."""

from collections.abc import Sequence

from rama_obo.checker import Finding
from rama_obo.ontology import Ontology, Term
from rama_obo.placement.references import References
from rama_obo.server.holds import held
from rama_obo.server.wording import Answer, all_named, brief, filled, matched, named, shortened, some, term_of
from rama_obo.values.match import Match
from rama_obo.values.suggestions import Candidate, Suggestion, Suggestions

FEW = 5  # children of a candidate, and synonyms of a term that was found
EXAMPLES = 4  # children of a shown term that come with their definitions and axioms
REASONS = 2  # for a candidate
MOST_FINDINGS = 50


def found(references: References, term_id: str, how: str) -> Answer:
    ontology = references.home_of(term_id)
    term = term_of(ontology, term_id)
    return filled(
        id=term_id,
        label=term.label,
        match=how,
        synonyms=some(term.synonyms, FEW),
        **brief(ontology, term_id),
        to_import_from=_reference(references, term_id),
    )


def _reference(references: References, term_id: str) -> str:
    term = references.get(term_id)
    return term.reference if term and term_id not in references.ontology.used_ids else ""


def neighbourhood(references: References, term_id: str, limit: int) -> Answer:
    ontology = references.home_of(term_id)
    term, children = term_of(ontology, term_id), ontology.children(term_id)
    siblings = dict.fromkeys(each for parent in term.parents for each in ontology.children(parent) if each != term_id)
    disjoint = dict.fromkeys(i for group in ontology.disjoint_sets if term_id in group for i in group if i != term_id)
    examples = [ontology[child] for child in children if ontology[child].definition][-EXAMPLES:]
    return filled(
        id=term_id,
        label=term.label,
        **brief(ontology, term_id) | {"definition": term.definition},
        exact_synonyms=term.exact_synonyms,
        other_synonyms=some([each for each in term.synonyms if each not in term.exact_synonyms], limit),
        xrefs=some(term.xrefs, limit),
        imported=ontology is references.ontology and ontology.is_imported(term_id),
        to_import_from=_reference(references, term_id),
        **_axioms(ontology, term),
        disjoint_with=some(all_named(ontology, disjoint), limit),
        further_ancestors=some(all_named(ontology, _further_ancestors(ontology, term_id)), limit),
        children=some(all_named(ontology, children), limit),
        example_children=[
            filled(label=each.label, definition=shortened(each.definition), **_axioms(ontology, each))
            for each in examples
        ],
        siblings=some(all_named(ontology, siblings), limit),
    )


def _axioms(ontology: Ontology, term: Term) -> Answer:
    """Spelled as the tools take them."""
    found: Answer = {}
    for relation, target, defining in term.relationships:
        text = f"'{ontology.relations.get(relation) or relation}' some {named(ontology, target)}"
        found.setdefault("in_its_logical_definition" if defining else "relationships", []).append(text)
    return found


def _further_ancestors(ontology: Ontology, term_id: str) -> list[str]:
    """Nearest first."""
    queue, seen = list(ontology.parents(term_id)), {term_id, *ontology.parents(term_id)}
    for each in queue:  # grows meanwhile
        queue += [parent for parent in ontology.parents(each) if parent not in seen]
        seen.update(ontology.parents(each))
    return queue[len(ontology.parents(term_id)) :]


def suggestion(result: Suggestions, entry: Suggestion) -> Answer:
    """A namesake is a match. Listed as a candidate too, it would read as advice to put a term under itself."""
    namesakes = {match.id for match in entry.matches if match.kind == "label"}
    return filled(
        label=entry.label,
        status=entry.status,
        matches=[_match(result, match) for match in entry.matches],
        holds=held(entry),
        notes=[note for note in (*entry.notes, entry.shortfall) if note and note not in entry.holds],
        candidates=[
            _candidate(result, each) for each in entry.candidates if each.given or each.parent_id not in namesakes
        ],
    )


def _match(result: Suggestions, match: Match) -> Answer:
    term_id = None if match.id in result.new else match.id
    return filled(kind=match.kind, id=term_id, label=match.label, **matched(result, match.id))


def _candidate(result: Suggestions, candidate: Candidate) -> Answer:
    """A term of the same call goes by its label, as its temporary ID changes when it is reworded."""
    ontology, parent = result.ontology, candidate.parent_id
    return filled(
        parent_id=None if parent in result.new else parent,
        parent_label=candidate.parent_label,
        new_term=parent in result.new,
        confidence=round(candidate.confidence, 3),
        note=candidate.note,
        reasons=candidate.reasons[:REASONS],
        **brief(ontology, parent),
        children=some([ontology.label(each) or each for each in ontology.children(parent)], FEW),
        may_move_under_the_new_term=all_named(ontology, (child.id for child in candidate.children if child.proposed)),
    )


def checked(findings: Sequence[Finding]) -> Answer:
    errors = sum(finding.severity == "error" for finding in findings)
    listed = [
        filled(
            severity=finding.severity,
            kind=finding.kind,
            message=finding.message,
            line=finding.line or None,
            suggestions=[each._replace(confidence=round(each.confidence, 3))._asdict() for each in finding.suggestions],
        )
        for finding in findings
    ]
    return {"errors": errors, "findings": some(listed, MOST_FINDINGS)}
