"""What a curator wants done with one term."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Decision:
    """A term's parents, and the existing terms that move under it. With neither, the term is left out.

    A term on which nobody has decided has None instead.
    """

    parents: tuple[str, ...] = ()
    moves: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        """Callers may give a list, or one name alone."""
        for field, names in vars(self).items():
            object.__setattr__(self, field, (names,) if isinstance(names, str) else tuple(dict.fromkeys(names)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Decision) and self._sets() == other._sets()

    def __hash__(self) -> int:
        return hash(self._sets())

    def _sets(self) -> tuple[frozenset[str], frozenset[str]]:
        return frozenset(self.parents), frozenset(self.moves)

    def edges(self, term_id: str) -> list[tuple[str, str]]:
        """The (child, parent) pairs that it asks for."""
        return [*((term_id, parent) for parent in self.parents), *((child, term_id) for child in self.moves)]


LEFT_OUT = Decision()
