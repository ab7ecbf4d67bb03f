"""Whether an ID that a table gives looks like the ontology's own: in prefix, letter case and width."""

import re
from collections import Counter

from rama_obo.identifiers import id_space
from rama_obo.ontology import Ontology
from rama_obo.values.suggestions import is_temporary

_NUMBERED = re.compile(r":?[A-Za-z_]*\d+")


def stem_and_number(term_id: str) -> tuple[str, int]:
    """What IDs share if they differ only in case and padding. The number is -1 where there is none."""
    stem = term_id.rstrip("0123456789")
    digits = term_id[len(stem) :]
    return (stem.lower(), int(digits)) if 0 < len(digits) < 30 else (term_id.lower(), -1)


class IdForms:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        own = {term_id: _form(term_id) for term_id in ontology if ontology.is_own(term_id)}
        self._alike = {stem_and_number(term_id): term_id for term_id in own}
        self._forms = Counter(own.values())
        usual = max(self._forms, key=self._forms.__getitem__, default="")
        self._example = next((term_id for term_id, form in own.items() if form == usual), "")
        self._are_names = usual == id_space(self._example)  # and not numbers, so that only the ID space counts

    def objection(self, text: str) -> str:
        """Why a new term's ID may be a slip, if it may."""
        ontology, term_id = self.ontology, self.ontology.to_id(text)
        if is_temporary(term_id) or not self._example:
            return ""
        if term_id in ontology.used_ids:
            return f"the ontology already refers to {text}, without saying what it is"
        if other := self._alike.get(stem_and_number(term_id)):
            return f"the ID {text} differs only in case or padding from {other} ({ontology.label(other)})"
        form = _form(term_id)
        if ontology.is_own(term_id) if self._are_names else form in self._forms and form != id_space(term_id):
            return ""
        return f"the ID {text} is unlike the ontology's own, such as {ontology.curie(self._example)}"


def _form(term_id: str) -> str:
    """The ID with zeros for its digits, or just its ID space if it is a name."""
    space = id_space(term_id)
    local = term_id[len(space) :]
    return space + re.sub(r"\d", "0", local) if _NUMBERED.fullmatch(local) else space
