"""What a term gains only once its parents are accepted, by `suggest` or in a review."""

from collections import Counter
from dataclasses import replace
from functools import cache, cached_property

from rama_obo.completion.columns import NAMESPACE
from rama_obo.completion.style import Style
from rama_obo.errors import RamaError, warn
from rama_obo.placement.duplicates import DuplicateFinder
from rama_obo.placement.identity import identify
from rama_obo.placement.names import Names
from rama_obo.values.expression import renamed
from rama_obo.values.new_term import Cell, NewTerm
from rama_obo.values.patch import Addition, Patch
from rama_obo.values.suggestions import Suggestions


def finish(patch: Patch, result: Suggestions) -> Patch:
    """Give each new term the namespace of its place, and its axioms the IDs that their terms have by now."""
    finisher = _Finisher(patch, result)
    additions = (
        each._replace(term=finisher.term(each.id, each.term)) if each.term else each for each in patch.additions
    )
    return replace(patch, additions=tuple(additions))


class _Finisher:
    def __init__(self, patch: Patch, result: Suggestions) -> None:
        self.ontology, self.result = patch.ontology, result
        self.style = Style(patch.ontology)
        self.new: dict[str, Addition] = {each.id: each for each in patch.additions if each.term}
        self.namespaces = {i: each.term.namespace for i, each in self.new.items() if each.term and each.term.namespace}
        self._votes = cache(self._votes_under)

    def term(self, term_id: str, term: NewTerm) -> NewTerm:
        for problem in term.left_out:
            warn(f"{term.label} is added without what cannot be read: {problem}")
        if term.axioms:
            axioms = (
                axiom._replace(expression=renamed(axiom.expression, lambda i: self._class(term, i), str))
                for axiom in term.axioms
            )
            term = replace(term, axioms=tuple(axioms))
        if term.namespace and (around := self._votes_for(term_id)) and term.namespace not in around and all(around):
            warn(f"{term.label} keeps its namespace {term.namespace}, although its parent is in {next(iter(around))}")
        if term.inherits_namespace and self.style.namespaces and (namespace := self._namespace(term_id)):
            return replace(term, namespace=namespace, cells=(*term.cells, Cell("Namespace", NAMESPACE, namespace)))
        return term

    def _class(self, term: NewTerm, term_id: str) -> str:
        if term_id in self.result.reference_terms:
            return term_id
        ontology, term_id = self.ontology, self.ontology.to_id(term_id)
        if term_id in self.new:
            return term_id
        term_id = self._names.twin(term_id) or term_id
        if term_id in ontology and ontology[term_id].obsolete:
            raise RamaError(
                f"{term.label}: cannot be accepted: one of its axioms names {term_id}, which is obsolete by now; "
                "correct the term table and run `suggest` again"
            )
        return term_id if term_id in ontology else ontology.alt_id_owners.get(term_id, term_id)

    @cached_property
    def _names(self) -> Names:
        finder = DuplicateFinder(self.ontology)
        return Names(finder, identify(finder, [entry.term for entry in self.result if not entry.accepted]))

    def _namespace(self, term_id: str) -> str:
        """New parents come first, without recursion, as a chain of rows may be long. They form no cycle."""
        stack = [term_id]
        while term_id not in self.namespaces:
            parents = [parent.id for parent in self.new[stack[-1]].parents]
            if waiting := [parent for parent in parents if parent in self.new and parent not in self.namespaces]:
                stack += waiting
            else:
                votes = self._votes_for(stack[-1])
                self.namespaces[stack.pop()] = max(votes, key=votes.__getitem__) if votes else self.style.namespace
        return self.namespaces[term_id]

    def _votes_for(self, term_id: str) -> Counter[str]:
        return sum((self._votes(parent.id) for parent in self.new[term_id].parents), Counter[str]())

    def _votes_under(self, parent: str) -> Counter[str]:
        """The namespaces of a parent and its children. The parent's comes first, and so settles a tie."""
        if parent in self.new:
            return Counter([self._namespace(parent)])
        family = (parent, *self.ontology.children(parent))
        return Counter(self.ontology[each].namespace for each in family if not self.ontology.is_imported(each))
