"""What a new term may be the same as."""

from typing import Literal, NamedTuple

Kind = Literal["label", "synonym", "obsolete", "spelling", "definition", "meaning", "judge", "row", "reference"]
_DESCRIPTIONS = {
    "label": "already exists as {id} ({label})",
    "synonym": 'shares the name "{name}" with {id} ({label})',
    "obsolete": "matches the obsolete term {id} ({label})",
    "spelling": 'is spelled nearly like "{name}", a name of {id}',
    "definition": "has the same definition as {id} ({label})",
    "meaning": "seems to mean the same as {id} ({label})",
    "judge": "is taken by the judge for {id} ({label})",
    "row": 'matches another new term, "{label}"',
    "reference": "exists in a reference as {id} ({label}), which can be imported",
}


class Match(NamedTuple):
    """A term that another may be the same as. Only the kind `label`, a live term's label, makes that certain."""

    kind: Kind
    id: str
    label: str
    name: str  # its label or synonym that matched

    def __str__(self) -> str:
        return _DESCRIPTIONS[self.kind].format_map(self._asdict())
