"""What is wrong with a change to an ontology, or with a whole ontology."""

import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

from rama_obo.checker import doubts, git, ids, names, structure
from rama_obo.checker.change import Change
from rama_obo.checker.findings import Finding, IncompleteCheck, Suggested, in_order
from rama_obo.checker.models import Models
from rama_obo.errors import RamaError, RamaWarning, warn
from rama_obo.ontology import Ontology, Term
from rama_obo.readers import load_ontology
from rama_obo.values.ranking import Ranking

__all__ = ["Finding", "IncompleteCheck", "Suggested", "check"]

AUDIT_DOUBTS = 50


def check(
    ontology: object,
    base: object = None,
    *,
    use_model: bool = True,
    most_doubts: int | None = None,
    model: str | os.PathLike[str] | None = None,
    encoder: str | None = None,
    device: str | None = None,
    judge: str | None = None,
) -> list[Finding]:
    """The faults that `ontology` has and `base` had not, errors first. With no base, all of its faults.

    base: a git ref, or anything that `load_ontology` reads. Models learn from it alone, and load only if needed.
    use_model: False leaves out the models' doubts and suggestions, and the duplicates that only they find.
    most_doubts: how many doubtful edges to list. By default all of a change's, and an audit's 50 most doubtful.
    judge: a language model at OPENAI_BASE_URL, which is sent the terms of uncertain edges and their candidates.
    """
    if judge is not None and not use_model:
        raise RamaError("a judge chooses among the model's candidates, so it cannot go with --no-model")
    head = load_ontology(ontology)
    change = Change(head, None if base is None else _load_base(base, head.source.path))
    findings = [*ids.faults(change), *structure.faults(change), *names.duplicates(change)]
    if use_model:
        most = AUDIT_DOUBTS if most_doubts is None and change.is_audit else most_doubts
        models = Models(change.teacher, model, encoder, device)
        try:
            findings = _consult(change, findings, models, most, judge)
        except RamaError as error:
            raise IncompleteCheck(str(error), in_order(findings)) from error
    return in_order(findings)


def _consult(
    change: Change, faults: list[Finding], models: Models, most: int | None, judge: str | None
) -> list[Finding]:
    """The rankings that judge the new edges also tell which new terms may exist already."""
    rankings: dict[str, Ranking] = {}
    judging = None
    if judge is not None:
        from rama_obo.checker.judging import Judging

        judging = Judging(judge, change, models, most)

    def review(terms: Sequence[Term], ranked: Mapping[str, Ranking]) -> dict[str, Ranking]:
        rankings.update(judging.review(terms, ranked) if judging else ranked)
        return rankings

    findings = doubts.consult(change, faults, models, most, review)
    return [*(map(judging.explained, findings) if judging else findings), *names.suspected(change, faults, rankings)]


def _load_base(base: object, path: Path | None) -> Ontology:
    """Text that names no file is a git ref, where the ontology is a file."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RamaWarning)  # what is amiss in the base is not the change's
        if not path or not isinstance(base, str) or (os.path.lexists(base) and not Path(base).is_dir()):
            return load_ontology(base)
        if earlier := git.read_at(base, path):
            return earlier
    warn(f"{path} is not in {base}, so all of it counts as new")
    return Ontology([])
