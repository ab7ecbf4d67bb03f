"""An ontology's is_a graph with a batch's edges laid over it."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from rama_obo.ontology import ROOT, Ontology
from rama_obo.values.reference_term import ReferenceTerm


class Hierarchy:
    def __init__(self, ontology: Ontology, reference_terms: Iterable[ReferenceTerm] = ()) -> None:
        """`reference_terms` lie where they will once they are imported."""
        self.ontology = ontology
        self._parents: dict[str, dict[str, None]] = defaultdict(dict)
        self._children: dict[str, dict[str, None]] = defaultdict(dict)
        for term in reference_terms:
            for ancestor in term.below:
                self.add(term.id, ancestor)

    def parents(self, term_id: str) -> Iterable[str]:
        return chain(self._parents.get(term_id, ()), self.ontology.parents(term_id))

    def children(self, term_id: str) -> Iterable[str]:
        return chain(self._children.get(term_id, ()), self.ontology.children(term_id))

    def has_added(self, child: str, parent: str) -> bool:
        return parent in self._parents.get(child, ())

    def add(self, child: str, parent: str) -> None:
        self._parents[child][parent] = self._children[parent][child] = None

    def add_unless_cycle(self, child: str, parent: str) -> bool:
        if self.is_within(parent, child):
            return False
        self.add(child, parent)
        return True

    def remove(self, child: str, parent: str) -> None:
        del self._parents[child][parent], self._children[parent][child]

    def is_within(self, term_id: str, other: str) -> bool:
        """Whether a term is `other` or lies below it.

        Searching from both ends in step costs only the smaller side, so a long chain of rows is not quadratic.
        """
        steps = zip(_walk(term_id, self.parents), _walk(other, self.children), strict=False)
        return other == ROOT or any(above == other or below == term_id for (above, _), (below, _) in steps)

    def implies(self, child: str, parent: str) -> bool:
        """Whether the ontology has this edge, or the child is below the parent by another way."""
        others = (other for other in self.parents(child) if other != parent)
        return parent in self.ontology.parents(child) or any(self.is_within(other, parent) for other in others)

    def path(self, term_id: str, ancestor: str) -> list[tuple[str, str]]:
        """The (child, parent) edges of a shortest way up from a term to one of its ancestors."""
        reached_from = {}
        for parent, child in _walk(term_id, self.parents):
            reached_from[parent] = child
            if parent == ancestor:
                break
        edges = []
        while ancestor != term_id:
            edges.append((reached_from[ancestor], ancestor))
            ancestor = reached_from[ancestor]
        return edges[::-1]


def _walk(start: str, step: Callable[[str], Iterable[str]]) -> Iterator[tuple[str, str]]:
    """Each term that can be reached, nearest first and as soon as it is seen, with the term it was reached from."""
    yield start, start
    seen, queue = {start}, deque([start])
    while queue:
        current = queue.popleft()
        for found in step(current):
            if found not in seen:
                seen.add(found)
                queue.append(found)
                yield found, current
