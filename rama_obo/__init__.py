"""Find the is_a parents of new ontology terms."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rama_obo.api.result import Result as Result
    from rama_obo.api.reviewing import load_review as load_review
    from rama_obo.api.suggester import Suggester as Suggester
    from rama_obo.api.suggester import suggest as suggest
    from rama_obo.api.trainer import train as train
    from rama_obo.checker import check as check
    from rama_obo.errors import RamaError as RamaError
    from rama_obo.errors import RamaWarning as RamaWarning
    from rama_obo.evaluation import evaluate as evaluate
    from rama_obo.evaluation.report import Evaluation as Evaluation
    from rama_obo.ontology import Ontology as Ontology
    from rama_obo.ontology import Term as Term
    from rama_obo.readers import load_ontology as load_ontology
    from rama_obo.readers.idranges import load_id_range as load_id_range
    from rama_obo.readers.terms import load_terms as load_terms
    from rama_obo.values.decision import Decision as Decision
    from rama_obo.values.match import Match as Match
    from rama_obo.values.new_term import NewTerm as NewTerm
    from rama_obo.values.suggestions import Candidate as Candidate
    from rama_obo.values.suggestions import Child as Child
    from rama_obo.values.suggestions import Suggestion as Suggestion
    from rama_obo.verifier import verify as verify

# Each name is imported when it is first used, so that `rama-obo --help` waits for none of them.
_MODULES = {
    "api.result": ["Result"],
    "api.reviewing": ["load_review"],
    "api.suggester": ["Suggester", "suggest"],
    "api.trainer": ["train"],
    "checker": ["check"],
    "errors": ["RamaError", "RamaWarning"],
    "evaluation": ["evaluate"],
    "evaluation.report": ["Evaluation"],
    "ontology": ["Ontology", "Term"],
    "readers": ["load_ontology"],
    "readers.idranges": ["load_id_range"],
    "readers.terms": ["load_terms"],
    "values.decision": ["Decision"],
    "values.match": ["Match"],
    "values.new_term": ["NewTerm"],
    "values.suggestions": ["Candidate", "Child", "Suggestion"],
    "verifier": ["verify"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
