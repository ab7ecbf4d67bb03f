"""The decisions that `patch` took from outside the folder, such as from a download, for the next `suggest` to keep."""

import json
from pathlib import Path

from rama_obo.errors import RamaError
from rama_obo.values.decision import Decision
from rama_obo.values.suggestions import Suggestions
from rama_obo.writers import stored

NAME = "rama-obo-decisions.json"
FORMAT = "rama-obo decisions"
VERSION = 1


def render(result: Suggestions) -> str:
    terms = [(entry.id, entry.label, entry.decision) for entry in result]
    return json.dumps({"format": FORMAT, "version": VERSION, "terms": terms}, default=vars) + "\n"


def load(path: Path) -> dict[tuple[str, str], Decision | None]:
    """By the ID and label of their terms."""
    document = stored.read(path, FORMAT, VERSION)
    try:
        return {(term_id, label): each and stored.decision_in(each) for term_id, label, each in document["terms"]}
    except (KeyError, TypeError, ValueError) as error:
        raise RamaError(f"{path}: {stored.DAMAGED}") from error
