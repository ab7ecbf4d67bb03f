"""The IDs that one editor may give out."""

from collections.abc import Iterator
from typing import NamedTuple

from rama_obo.identifiers import to_id


class IdRange(NamedTuple):
    number: str
    owner: str
    stem: str  # the IRI up to the digits
    digits: int
    first: int
    last: int
    overlaps: tuple["IdRange", ...] = ()  # the ranges of other owners that have some of its numbers too

    def __str__(self) -> str:
        return f"{self.number} ({self.owner})"

    @property
    def numbers(self) -> range:
        return range(self.first, self.last + 1)

    def id(self, number: int) -> str:
        return to_id(f"{self.stem}{number:0{self.digits}}")

    def ids(self) -> Iterator[str]:
        """Every ID of the range in order, taken or not."""
        return map(self.id, self.numbers)
