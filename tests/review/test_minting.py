"""An ID names one thing."""

import json
import shutil
from pathlib import Path

import pytest

import rama_obo
from rama_obo import NewTerm, Ontology, RamaError, Term
from rama_obo.identifiers import OBO_BASE
from rama_obo.ontology import Source
from rama_obo.values.id_range import IdRange
from rama_obo.writers import summary

RANGE = IdRange("1", "me", f"{OBO_BASE}KITCHEN_", 7, 100, 199)
OWN = "http://e.org/ontology/EX_"


def numbers(result):
    return [int(entry.id[-3:]) for entry in result]


def test_a_curie_is_expanded_as_the_ontologys_own_ids_are(scripted, run_printed, tmp_path):
    (tmp_path / "ex.ofn").write_text(
        "Prefix(rdfs:=<http://www.w3.org/2000/01/rdf-schema#>) Ontology(<http://e.org/ontology/ex.owl>\n"
        f'Declaration(Class(<{OWN}001>)) AnnotationAssertion(rdfs:label <{OWN}001> "lake")\n'
        f"Declaration(ObjectProperty(<{OWN}002>)))"
    )
    (tmp_path / "t.csv").write_text(
        "ID,Label,Parent,In\nID,LABEL,SC %,SC EX:002 some %\nEX:003,tarn,lake,EX:001\n,mere,EX:003,\n"
    )
    id_range = IdRange("1", "me", OWN, 3, 1, 9)
    suggester = scripted(ontology=tmp_path / "ex.ofn")
    assert 'belongs to the term "lake"' in suggester.suggest([NewTerm("pond", id="EX:001")])[0].barred
    result = suggester.suggest(tmp_path / "t.csv", id_range=id_range)
    result.write(tmp_path / "out")
    run_printed(summary.after_patch(result, tmp_path / "out"))
    patched = tmp_path / "out" / "patched-ex.ofn"
    assert "obolibrary" not in patched.read_text()
    assert rama_obo.load_ontology(patched)[f"{OWN}004"].parents == (f"{OWN}003",)


def test_the_ids_of_relations_and_individuals_are_taken(scripted, kitchen, tmp_path):
    others = "\n[Typedef]\nid: KITCHEN:0000100\nname: has part\n\n[Instance]\nid: KITCHEN:0000101\nname: my wok\n"
    (tmp_path / "k.obo").write_text(kitchen.source.path.read_text() + others)
    suggester = scripted(ontology=tmp_path / "k.obo")
    assert numbers(suggester.suggest(["a"], id_range=RANGE)) == [102]
    result = suggester.suggest([NewTerm(f"t {n}", id=f"KITCHEN:0000{n}", parents=("food",)) for n in (100, 101)])
    assert [entry.barred.partition("belongs to ")[2] for entry in result] == ["a relation", "an individual"]


@pytest.mark.parametrize(
    ("iri", "refused"),
    [
        (f"{OBO_BASE}kitchen/components/definitions.owl", True),
        (f"{OBO_BASE}kitchen/patterns/definitions.owl", True),
        ("https://example.org/extra.owl", True),
        ("extra.obo", True),
        (f"{OBO_BASE}kitchen/imports/ro_import.owl", False),
        (f"{OBO_BASE}bfo/2019-08-26/bfo.owl", False),
        ("http://www.w3.org/2004/02/skos/core", False),
    ],
)
def test_nothing_is_minted_if_an_unread_import_may_hold_own_terms(scripted, kitchen, iri, refused):
    suggester = scripted(ontology=Ontology(kitchen.values(), Source(iri=kitchen.source.iri, missing_imports=(iri,))))
    assert "TEMP" in suggester.suggest(["a"])[0].id
    if refused:
        with pytest.raises(RamaError, match=f"the import {iri} was not read"):
            suggester.suggest(["a"], id_range=RANGE)
    else:
        assert numbers(suggester.suggest(["a"], id_range=RANGE)) == [100]


def test_the_range_of_another_ontology_is_refused_even_if_that_is_imported(scripted, kitchen):
    ontology = Ontology([*kitchen.values(), Term("PANTRY:0000001", "shelf")], kitchen.source)
    with pytest.raises(RamaError, match="IDs such as PANTRY:0000100"):
        scripted(ontology=ontology).suggest(["a"], id_range=RANGE._replace(stem=f"{OBO_BASE}PANTRY_"))


def test_an_id_that_another_editors_range_has_too_is_refused(scripted):
    id_range = RANGE._replace(overlaps=(RANGE._replace(number="2", owner="you", first=101),))
    assert numbers(scripted().suggest(["a"], id_range=id_range)) == [100]
    with pytest.raises(RamaError, match=r"1 \(me\) and 2 \(you\) overlap, so KITCHEN:0000101"):
        scripted().suggest(["a", "b"], id_range=id_range)


@pytest.fixture
def mint(scripted, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(labels, folder):
        result = scripted().suggest(labels, id_range=RANGE, folder=folder)
        result.write(folder)
        return numbers(result)

    return run


@pytest.mark.parametrize("folders", [["out"] * 3, ["a", "b", "c"], ["x/a", "x/b", "x"], ["out", "x/y/a", "x/y/b"]])
def test_a_batch_avoids_the_ids_of_those_in_sight(mint, folders):
    assert [mint([label], folder) for label, folder in zip("abc", folders, strict=True)] == [[100], [101], [102]]


def test_a_term_keeps_its_id_when_its_table_is_run_again(mint):
    assert mint(["a", "b"], "out") == [100, 101]
    assert mint(["c", "B", "a", ("a", "A homonym.")], "out") == [102, 101, 100, 103]


def test_a_batch_of_the_first_release_is_in_sight(mint):
    stored = Path(shutil.copytree(Path(__file__).parents[1] / "stored" / "review-1", "old")) / "suggestions.json"
    first = json.loads(stored.read_text())["terms"][0]["id"]
    stored.write_text(stored.read_text().replace(first, "KITCHEN:0000100"))
    assert mint(["a"], "new") == [101]


def test_a_suggester_remembers_what_it_minted(scripted):
    suggester = scripted()
    assert [numbers(suggester.suggest([label], id_range=RANGE)) for label in "aba"] == [[100], [101], [100]]
