from hypothesis import given
from hypothesis import strategies as st

from rama_obo.ontology import Ontology, Term
from rama_obo.placement.folds import folds

TREE = Ontology(Term(f"EX:{n}", parents=(f"EX:{(n - 1) // 3}",) if n else ()) for n in range(40))


@given(st.lists(st.sampled_from(list(TREE)), unique=True))
def test_each_term_is_hidden_once_among_few_others_and_never_with_its_parent(term_ids):
    found = folds(term_ids, TREE)
    assert sorted(term_id for fold in found for term_id in fold) == sorted(term_ids)
    for fold in found:
        assert 0 < len(fold) <= 4
        assert not any(parent in fold for term_id in fold for parent in TREE.parents(term_id))


def test_unrelated_terms_take_as_few_folds_as_will_do():
    assert [len(fold) for fold in folds(list(TREE)[-9:], TREE)] == [3, 3, 3]
