"""Real ontologies and term sheets, through ROBOT. Only the first test trains a model."""

import csv
import json
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

import rama_obo
from rama_obo import NewTerm
from rama_obo.cli import main
from rama_obo.writers import summary

pytestmark = pytest.mark.filterwarnings("ignore::rama_obo.RamaWarning")


@pytest.fixture(scope="module")
def envo(shared):
    return rama_obo.load_ontology(shared / "ontologies" / "envo.obo")


def rama(*arguments):
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    return done.stdout


def test_a_real_batch_from_suggest_through_an_edit_to_robot(shared, tmp_path, read_sheet, edit, run_printed):
    with (shared / "inputs" / "tables" / "envo-covid-batch.csv").open(encoding="utf-8", newline="") as file:
        table = [[*row[:2], *row[3:]] for row in csv.reader(file)]
    with (tmp_path / "terms.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(table)
    ontology, sheet = shared / "bench" / "envo-releases" / "ontology.obo", tmp_path / "suggestions.tsv"
    rama("suggest", ontology, tmp_path / "terms.csv", "-o", tmp_path)
    waiting = next(row for row in read_sheet(sheet) if row["status"] == "review" and not row["note"])
    edit(sheet, waiting["label"], parent_id="building", accept="yes")
    run_printed(rama("patch", ontology, sheet))

    before, after = rama_obo.load_ontology(ontology), rama_obo.load_ontology(tmp_path / "patched-ontology.obo")
    accepted = {after.to_id(row["id"]): row for row in read_sheet(sheet) if row["accept"]}
    assert len(accepted) > 10
    assert set(after) - set(before) == set(accepted) - set(before)
    assert [after.label(parent) for parent in after[waiting["id"]].parents] == ["building"]
    del accepted[waiting["id"]]
    for term_id, row in accepted.items():
        assert after[term_id].label == row["label"]
        assert after.to_id(row["parent_id"]) in after[term_id].parents
    assert all(after[term.id].parents == term.parents for term in before.values() if term.id not in accepted)


def test_the_printed_command_on_the_envo_release(envo, scripted, tmp_path, robot, run_printed):
    term = NewTerm('β "salt" pond', "A pond\\pool.")
    suggester = scripted({term.label: {"pond": 0.9}}, ontology=envo)
    result = suggester.suggest([term])
    result.write(tmp_path)
    run_printed(summary.after_patch(result, tmp_path))
    after = rama_obo.load_ontology(tmp_path / "patched-envo.obo")
    (added,) = (after[term_id] for term_id in set(after) - set(envo))
    assert (added.label, added.definition, added.parents) == (term.label, term.definition, ("ENVO:00000033",))
    # ROBOT itself drops the names of two terms that are also alternative IDs, so its own copy is the reference.
    robot("convert", "--input", envo.source.path, "--check", "false", "--output", tmp_path / "copy.obo")
    assert all(after[term.id][:6] == term[:6] for term in rama_obo.load_ontology(tmp_path / "copy.obo").values())


def test_the_envo_edit_file_gains_just_the_intended_axioms(shared, scripted, tmp_path, robot, run_printed, diff):
    edit_file = tmp_path / "envo-edit.owl"
    edit_file.write_bytes((shared / "ontologies" / "envo-edit.owl").read_bytes())
    imports = re.findall(r"^Import\(<(.*)>\)", edit_file.read_text("utf-8"), re.MULTILINE)
    for number, iri in enumerate(imports):  # empty stand-ins, so that ROBOT fetches nothing
        (tmp_path / f"{number}.owl").write_text(f"Prefix(:=<{iri}#>) Ontology(<{iri}>)")
    entries = "".join(f'<uri name="{iri}" uri="{number}.owl"/>' for number, iri in enumerate(imports))
    catalog = f'<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">{entries}</catalog>'
    (tmp_path / "catalog-v001.xml").write_text(catalog)
    # Saving once adds the declarations that the stand-ins lack, and settles the order of annotations.
    robot("convert", "--input", edit_file, "--format", "ofn", "--output", edit_file)
    id_range = rama_obo.load_id_range(shared / "ontologies" / "envo-idranges.owl", 1)
    suggester = scripted({"dug pond": {"pond": 0.9}}, {"dug pond": {"fishpond": 0.9}}, edit_file)
    result = suggester.suggest(["dug pond"], id_range=id_range, move_children=True)
    result.write(tmp_path)
    run_printed(summary.after_patch(result, tmp_path))

    new, child = (f"<{term_id.replace(':', '_')}>" for term_id in (result[0].id, *result[0].moved))
    added = {f"Declaration(Class({new}))", f'AnnotationAssertion(rdfs:label {new} "dug pond")'}
    added |= {f"SubClassOf({new} <ENVO_00000033>)", f"SubClassOf({child} {new})"}
    added.add(f'AnnotationAssertion(<http://www.geneontology.org/formats/oboInOwl#hasOBONamespace> {new} "ENVO")')
    assert diff(edit_file, tmp_path / "patched-envo-edit.owl") == (added, {f"SubClassOf({child} <ENVO_01000617>)"})
    source = rama_obo.load_ontology(tmp_path / "patched-envo-edit.owl").source
    assert (source.syntax, set(source.imports)) == ("ofn", set(imports))


def test_minting_passes_the_id_of_a_relation_of_envo(shared, envo, scripted):
    id_range = rama_obo.load_id_range(shared / "ontologies" / "envo-idranges.owl", 2)
    assert "ENVO:01001307" in envo.relations
    assert scripted(ontology=envo).suggest(["a"], id_range=id_range)[0].id > "ENVO:01001307"
    with pytest.raises(rama_obo.RamaError, match=r"envo/modules/\w+\.owl was not read"):
        scripted(ontology=shared / "ontologies" / "envo-edit.owl").suggest(["a"], id_range=id_range)


def test_a_row_whose_id_belongs_to_another_term_stays_out(shared, envo, scripted):
    result = scripted(ontology=envo).suggest(shared / "inputs" / "tables" / "envo-neon.csv", accept="all")
    (barred,) = (entry for entry in result if entry.barred)
    assert "belongs to the term" in barred.barred
    assert barred.id not in {addition.id for addition in result.patch.additions}


def test_the_benchmarks_scorer_reads_the_output(shared, scripted, tmp_path):
    gold = tmp_path / "gold.tsv"
    gold.write_text("id\tparent_id\tchild_id\nNEW:1\tKITCHEN:0000002\t\nNEW:2\tKITCHEN:0000002\t\n")
    suggester = scripted({"a": {"food": 0.9}, "b": {"tea": 0.5, "food": 0.4}})
    suggester.suggest([NewTerm("a", id="NEW:1"), NewTerm("b", id="NEW:2", parents=("wok",))], positions=5).write(
        tmp_path
    )
    scores = json.loads(subprocess.check_output([sys.executable, shared / "bench" / "score.py", gold, tmp_path]))
    assert [scores[name] for name in ("parent_top1", "parent_top5", "confident_share", "mrr")] == [50, 100, 50, 75]
