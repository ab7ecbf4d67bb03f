"""Which IDs an ontology owns, and what a CURIE means in it."""

import csv

import pytest

from rama_obo.identifiers import OBO_BASE
from rama_obo.ontology import Ontology, Source, Term
from rama_obo.readers import load_ontology

SITE = "http://example.org/"


def ontology_of(*ids, iri="", parents=(), **prefixes):
    """The first term has the parents."""
    terms = [Term(ids[0], parents=parents), *map(Term, ids[1:])]
    return Ontology(terms, Source(iri=iri, prefixes=tuple(prefixes.items())))


def series(stem, count):
    return [f"{stem}{number:04}" for number in range(count)]


@pytest.mark.parametrize("declared", [{}, {"AB": f"{SITE}o/AB_"}, {"AB": f"{SITE}o/"}, {"AB": f"{SITE}ab.owl#"}])
@pytest.mark.parametrize("number", ["0001", "0777"], ids=["taken", "new"])
def test_a_curie_is_expanded_as_the_terms_are_whatever_is_declared(declared, number):
    ontology, iri = ontology_of(*series(f"{SITE}o/AB_", 3), "AB:0900", **declared), f"{SITE}o/AB_{number}"
    assert {ontology.to_id(text) for text in (f"AB:{number}", f" AB_{number} ", iri, f"<{iri}>")} == {iri}
    assert ontology.curie(iri) == f"AB:{number}"
    assert [ontology.to_id(text) for text in ("AB:0900", "ab:0001", "GO:0001")] == ["AB:0900", "ab:0001", "GO:0001"]


@pytest.mark.parametrize(
    ("stem", "prefix"),
    [
        (f"{SITE}o.owl#MY_ONT_", "MY_ONT"),
        (f"{SITE}data_", "data"),
        (f"{SITE}ab/", "AB"),
        (f"{SITE}ont/ab/ab", "AB"),
        (f"{SITE}o/AB:", "AB"),
        ("AB:", "AB"),
    ],
)
def test_ways_in_which_an_iri_shows_its_prefix(stem, prefix):
    ontology = ontology_of(*series(stem, 2), AB=f"{SITE}elsewhere#")
    assert (ontology.to_id(f"{prefix}:0042"), ontology.curie(f"{stem}0042")) == (f"{stem}0042", f"{prefix}:0042")


def test_an_id_in_use_is_found_under_any_of_its_prefixs_stems():
    ontology = ontology_of(*series(f"{SITE}AB_", 3), f"{SITE}part/AB_0100", f"{SITE}part/AB_0001")
    assert [ontology.to_id(f"AB:0{n}00") for n in (1, 2)] == [f"{SITE}part/AB_0100", f"{SITE}AB_0200"]
    assert ontology.curie(f"{SITE}part/AB_0001") == f"{SITE}part/AB_0001"  # AB:0001 is the other one


def test_an_iri_that_shows_no_prefix_has_a_declared_one_or_none():
    ontology = ontology_of(f"{SITE}my#Pond", f"{SITE}Lake", my=f"{SITE}my#")
    assert [ontology.curie(i) for i in ontology] == ["my:Pond", f"{SITE}Lake"]


@pytest.mark.parametrize(
    ("iri", "ids", "parents", "prefix"),
    [
        (f"{SITE}repo/main/ab.owl", [*series("AB:", 2), *series("GO:", 30)], (), "AB"),
        (f"{OBO_BASE}ab_edit.owl", [*series("AB:", 2), *series("GO:", 30)], (), "AB"),
        (f"{OBO_BASE}ab/imports/go.owl", [*series("AB:", 2), *series("GO:", 30)], (), "AB"),
        (f"{OBO_BASE}ab.owl", [*series(f"{SITE}AB_", 2), *series("GO:", 30)], (), SITE),
        (f"{OBO_BASE}ab.owl", ["AB:1", *series("GO:", 99)], ("GO:0001",), "AB"),
        (f"{OBO_BASE}go.owl", ["GO:1", *series("AB:", 99)], (), "AB"),
        (f"{OBO_BASE}other.owl", [f"{OBO_BASE}other#stray", *series("AB:", 9)], ("AB:0001",), "AB"),
        (f"{SITE}my.owl", [f"{SITE}my.owl#Pond", *series("GO:", 99)], ("GO:0001",), f"{SITE}my.owl#"),
        (f"{SITE}my.owl", [f"{SITE}my#Pond", *series(f"{SITE}other#", 9)], (), f"{SITE}my#"),
        (f"{SITE}my.owl", [f"{SITE}my#Stray", *series(f"{SITE}t/X_", 99)], (f"{SITE}t/X_0001",), f"{SITE}t/"),
        (f"{SITE}o/m/", [f"{SITE}o/m/X_0", *series(f"{SITE}o/X_", 3), *series("GO:", 9)], (), f"{SITE}o/"),
    ],
)
def test_the_own_id_space(iri, ids, parents, prefix):
    assert ontology_of(*ids, iri=iri, parents=parents).prefix == prefix


def test_an_edit_file_may_import_all_of_its_own_terms():
    terms = [Term("GO:1", "a label of our own"), Term("AB:1", parents=("GO:1",), from_import=True)]
    assert Ontology(terms, Source(iri=f"{OBO_BASE}ab.owl")).prefix == "AB"


def test_a_merged_id_is_expanded_as_the_terms_are(read):
    ontology = read(f"[Term]\nid: {SITE}AB_1\nalt_id: AB:2\n")
    assert ontology.alt_id_owners == {f"{SITE}AB_2": f"{SITE}AB_1"}


def test_a_module_owns_its_own_namespace_and_that_of_the_whole(shared):
    ontology = load_ontology(shared / "inputs/defaults/own-id-space.ofn")
    assert ontology.prefix == f"{SITE}o/"
    assert len(ontology) == 101
    assert not any(map(ontology.is_imported, ontology))


@pytest.mark.filterwarnings("ignore::rama_obo.errors.RamaWarning")
@pytest.mark.parametrize("name", ["ceph", "idomal", "mfoem", "ons", "sio", "uo"])
def test_the_prefix_of_published_ontologies_that_hide_it(shared, name):
    with (shared / "growth/manifest.tsv").open(encoding="utf-8") as manifest:
        last = [row for row in csv.DictReader(manifest, delimiter="\t") if row["name"] == name][-1]
    assert load_ontology(shared / "growth" / last["file"]).prefix == last["id_prefix"]
