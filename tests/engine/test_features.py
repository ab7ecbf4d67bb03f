"""Each kind of evidence on an ontology small enough to work it out."""

import pytest

from rama_obo import NewTerm, Ontology, Term
from rama_obo.ontology import Relationship


def terms(parents, **more):
    """From each label's parent. `more` gives other fields, each by label."""
    labels = dict.fromkeys([*parents.values(), *parents])
    return [
        Term(
            f"X:{label}", label, parents=(f"X:{parents[label]}",) * (label in parents) if label in parents else ()
        )._replace(**{field: values[label] for field, values in more.items() if label in values})
        for label in labels
    ]


def test_an_edit_of_the_edges_is_done_again_with_its_rate(ask):
    parents = {f"decreased {thing}": f"abnormal {thing}" for thing in ("growth", "weight")}
    parents |= {"decreased size": "phenotype", "abnormal size": "phenotype", "abnormal speed": "phenotype"}
    speed, pulse, _ = ask(terms(parents), ["decreased speed", "decreased pulse", "abnormal pulse"])
    assert speed["abnormal speed"]["mined: rate"] == pulse["abnormal pulse"]["mined: rate"] == 2 / (3 + 1)
    assert speed["abnormal speed"]["edges with this edit"] == pytest.approx(1.099, abs=0.01)
    assert speed["abnormal size"]["mined: found"] == 0
    (alone, _) = ask(terms(parents), ["decreased pulse", "abnormal pulse"], independent=True)
    assert not any(features["mined: found"] for features in alone.values())


def test_a_phrase_gives_way_to_its_parents_in_the_ontology_itself(ask):
    ontology = terms({"femur": "long bone", "long bone": "bone", "long bone size": "bone size"})
    (found,) = ask(ontology, ["size of femur"])
    assert found["long bone size"]["broadened least: found"] == found["bone size"]["broadened more: found"] == 1
    assert found["bone size"]["broadened least: found"] == 0


@pytest.mark.parametrize(("parent", "low", "high"), [("amino acid level", 0.7, 1), ("level", 0, 0.2)])
def test_a_reference_counts_as_far_as_the_ontology_follows_it(ask, parent, low, high):
    acids = ["glycine", "serine", "valine", "leucine", "proline", "lysine"]
    reference = Ontology(terms(dict.fromkeys([*acids, "citrulline"], "amino acid")))
    ontology = terms({"amino acid level": "level"} | {f"{acid} level": parent for acid in acids})
    ((without,), (informed,)) = (ask(ontology, ["citrulline level"], own) for own in ([], [reference]))
    assert without["amino acid level"]["broadened least: found"] == 0
    assert low < informed["amino acid level"]["broadened least: rate"] < high


def test_a_reference_knows_a_term_by_its_xref_and_follows_a_relationship(ask):
    reference = [
        Term("R:1", "caffeine", relationships=(Relationship("has_role", "R:2"),)),
        Term("R:2", "CNS stimulant"),
    ]
    (found,) = ask([Term("X:1", "pick-me-up", xrefs=("R:2",))], ["caffeine"], [Ontology(reference)])
    assert found["pick-me-up"]["broadened least: found"] == 1


def test_a_mention_counts_by_the_words_that_follow_it(ask):
    parents = {f"{name} {n}": parent for name, parent in (("a", "gout"), ("b", "animal disease")) for n in range(9)}
    said = {label: "Gout that is old." if label[0] == "a" else "Gout that occurs in dogs." for label in parents}
    old, cats = ask(
        terms(parents, definition=said),
        [NewTerm("x", "Gout that is old too."), NewTerm("y", "Gout that occurs in cats.")],
    )
    rates = [own["gout"]["definition mention: parent by pattern"] for own in (old, cats)]
    usual = (9 + 3 * 0.2) / (18 + 3)
    assert rates == pytest.approx([(9 + 3 * usual) / 12, 3 * usual / 12], abs=0.001)


def test_shared_names_and_cited_ids(ask):
    ontology = [Term("XO:0000001", "islet", synonyms=("cay",)), Term("XO:0000002", "reef")]
    by_label, by_synonym, cited = ask(
        ontology, ["cay", NewTerm("key", synonyms=("islet",)), NewTerm("bar", "A ridge (XO:0000002) of sand.")]
    )
    assert by_label["islet"]["label is its synonym"] == by_synonym["islet"]["synonym is its name"] == 1
    assert (cited["reef"]["cited by ID"], cited["islet"]["cited by ID"]) == (1, 0)


def test_relationships_meet_the_text_and_the_rows_own_columns(ask):
    of_limb, of_hand = ((Relationship("part_of", f"X:{label}", defining=True),) for label in ("limb", "hand"))
    parents = {"hand": "limb", "limb bone": "bone", "phalanx": "limb bone"}
    ontology = terms(parents, relationships={"limb bone": of_limb, "phalanx": of_hand}, namespace={"bone": "anatomy"})
    rows = [NewTerm("a", "In the hand."), NewTerm("b", relationships=of_hand, namespace="anatomy"), "c"]
    said, stated, neither = ask(ontology, rows)
    for name in ("differentiae met", "children's targets named"):
        assert [own["limb bone"][name] for own in (said, stated, neither)] == [1, 1, 0]
    assert stated["hand"]["is the query's target"] == stated["bone"]["same namespace"] == 1
