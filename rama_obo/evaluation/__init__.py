"""How well the suggestions work on one ontology."""

from dataclasses import replace

from rama_obo.api.suggester import Suggester
from rama_obo.evaluation.metrics import Answer, measure, precision_by_coverage
from rama_obo.evaluation.report import Evaluation, Group
from rama_obo.evaluation.splits import Split, added_later, hold_out
from rama_obo.readers import load_ontology
from rama_obo.values.suggestions import Suggestion

POSITIONS = 200


def evaluate(
    ontology: object,
    later: object | None = None,
    *,
    seed: int = 0,
    encoder: str | None = None,
    preset: str = "default",
    device: str | None = None,
    judge: str | None = None,
    reference: object = None,
) -> Evaluation:
    """Place a tenth of the terms again, or else the terms that the release `later` added. Training never sees them.

    With a `judge`, further groups have the figures for the same terms without it.
    """
    loaded = load_ontology(ontology)
    split = hold_out(loaded, seed) if later is None else added_later(loaded, load_ontology(later))
    suggester = Suggester(
        split.ontology, encoder=encoder, preset=preset, device=device, judge=judge, reference=reference
    )
    groups = [_group(suggester, split, True, "with definitions"), _group(suggester, split, False, "labels only")]
    protocol = "Held-out terms, each placed alone" if later is None else "Terms of the later release, as one batch"
    if judge is not None:
        alone = suggester.without_judge()
        groups += [_group(alone, split, True, "no judge, defined"), _group(alone, split, False, "no judge, labels")]
        protocol += f", with {judge} as judge"
    return Evaluation(protocol, tuple(group for group in groups if group))


def _group(suggester: Suggester, split: Split, defined: bool, name: str) -> Group | None:
    """All terms are asked for, since they may be each other's parents; with `defined`, only defined ones count."""
    from rama_obo.evaluation.rule import rule_parents

    terms = [case.term if defined else replace(case.term, definition="") for case in split.cases]
    counted = [row for row, term in enumerate(terms) if term.definition or not defined]
    if not counted:
        return None
    result = {entry.id: entry for entry in suggester.suggest(terms, independent=split.independent, positions=POSITIONS)}
    by_rule = rule_parents(suggester.ranker, terms, split.independent)
    cases = [split.cases[row] for row in counted]
    answers = [_answer(result[terms[row].id]) for row in counted]
    simple = [Answer(by_rule[row], [(parent, "") for parent in by_rule[row]]) for row in counted]
    return Group(
        name, len(cases), measure(cases, answers), measure(cases, simple), precision_by_coverage(cases, answers)
    )


def _answer(entry: Suggestion) -> Answer:
    return Answer(
        [candidate.parent_id for candidate in entry.candidates],
        [(position.parent_id, position.child_id) for position in entry.positions],
        entry.candidates[0].confidence if entry.candidates else 0.0,
        entry.status == "confident",
    )
