"""A term's axioms as OBO states them, for patch.obo and for pronto."""

from typing import NamedTuple

from rama_obo.values.expression import Compound, as_existential, conjuncts
from rama_obo.values.new_term import Axiom
from rama_obo.values.patch import Patch

MOST_NAMED = 10  # terms in a warning


class Clause(NamedTuple):
    tag: str
    target: str
    relation: str = ""


def clauses_of(axiom: Axiom) -> list[Clause]:
    """None unless they say all that the axiom does: a logical definition that lacks a part is wrong."""
    match axiom:
        case Axiom(Compound("or", members), True) if all(isinstance(member, str) for member in members):
            return [Clause("union_of", str(member)) for member in members]
    clauses = []
    for part in dict.fromkeys(conjuncts(axiom.expression)):
        if isinstance(part, str):
            clauses.append(Clause("intersection_of" if axiom.is_equivalence else "is_a", part))
        elif pair := as_existential(part):
            clauses.append(Clause("intersection_of" if axiom.is_equivalence else "relationship", pair[1], pair[0]))
        else:
            return []
    return [] if axiom.is_equivalence and len(clauses) < 2 else clauses


def left_out(patch: Patch) -> str:
    """The labels of the terms that have an axiom with no clauses, as a list in words."""
    terms = (addition.term for addition in patch.additions if addition.term)
    labels = [repr(term.label) for term in terms if not all(map(clauses_of, term.axioms))]
    return ", ".join(labels[:MOST_NAMED]) + f" and {len(labels) - MOST_NAMED:,} more" * (len(labels) > MOST_NAMED)
