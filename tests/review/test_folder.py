"""The user's files are theirs."""

import shutil
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

import rama_obo
from rama_obo import RamaError, RamaWarning
from rama_obo.cli import main
from rama_obo.writers import summary

RELEASED = Path(__file__).parents[1] / "stored" / "review-1"
PATCHES = ["patch.tsv", "patch.owl", "remove.owl", "patch.obo", "patch.kgcl", "suggestions.md"]
RESULTS = ["report.html", "positions.tsv", "suggestions.json", "suggestions.tsv"]
RECORD = "rama-obo-record.json"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def append(path):
    path.write_bytes(path.read_bytes() + b"mine\n")


@pytest.fixture
def result(scripted):
    suggester = scripted({"feta": {"fresh cheese": 0.9}}, {"feta": {"ricotta": 0.9}})
    return suggester.suggest(["feta"], positions=1, move_children=True)


@pytest.mark.parametrize("name", [*PATCHES, *RESULTS, RECORD])
def test_a_file_of_the_users_is_never_replaced(result, tmp_path, name):
    (tmp_path / name).write_text("mine")
    for write in [result.write] if name in RESULTS else [result.write, result.write_patches]:
        with pytest.raises(RamaError, match=name):
            write(tmp_path, overwrite=True)
    assert contents(tmp_path) == {name: b"mine"}


@pytest.mark.parametrize("name", [*PATCHES, *RESULTS])
def test_an_edit_is_discarded_only_on_request(scripted, result, tmp_path, name):
    result.write(tmp_path)
    append(tmp_path / name)
    edited, other = contents(tmp_path), scripted().suggest(["a"])
    for write in [other.write] if name in RESULTS else [other.write, other.write_patches]:
        with pytest.raises(RamaError, match=f"{name} has been edited"):
            write(tmp_path)
    assert contents(tmp_path) == edited
    other.write(tmp_path, overwrite=True)
    assert not contents(tmp_path).get(name, b"").endswith(b"mine\n")


def test_the_patch_command_keeps_an_edited_patch(kitchen, result, tmp_path):
    def patch(*options):
        return CliRunner().invoke(main, ["patch", *map(str, [kitchen.source.path, tmp_path / RESULTS[-1], *options])])

    result.write(tmp_path)
    append(tmp_path / "patch.tsv")
    assert patch().exit_code == 2 and (tmp_path / "patch.tsv").read_text().endswith("mine\n")
    assert patch("--overwrite").exit_code == patch().exit_code == 0


def test_a_folder_that_was_moved_and_given_other_line_ends_is_still_ours(result, tmp_path):
    result.write(tmp_path / "a")
    moved = (tmp_path / "a").rename(tmp_path / "b")
    for name, content in contents(moved).items():
        (moved / name).write_bytes(content.replace(b"\n", b"\r\n"))
    assert moved / "patch.tsv" in result.write(moved)


@pytest.fixture
def importing(kitchen, tmp_path):
    """An ontology in a folder with a space in its name, which imports parts/extra.owl through its catalog."""
    home, iri = tmp_path / "my ontology", "http://purl.obolibrary.org/obo/kitchen/extra.owl"
    (home / "parts").mkdir(parents=True)
    (home / "parts" / "extra.owl").write_text(f"Prefix(:=<{iri}#>) Ontology(<{iri}>)")
    (home / "catalog-v001.xml").write_text(f'<catalog><uri name="{iri}" uri="parts/extra.owl"/></catalog>')
    (home / "k.obo").write_text(kitchen.source.path.read_text().replace("ontology:", f"import: {iri}\nontology:", 1))
    return home / "k.obo"


def test_an_imported_file_is_refused_before_the_engine_loads(result, importing, monkeypatch):
    monkeypatch.setattr("rama_obo.engine.load_ranker", lambda *_, **__: pytest.fail("the engine was loaded"))
    home = importing.parent
    result.write(home)
    (home / "catalog-v001.xml").write_text((home / "catalog-v001.xml").read_text().replace("parts/extra", "remove"))
    done = CliRunner().invoke(main, ["suggest", str(importing), "-", "-o", str(home), "--overwrite"], input="a")
    assert done.exit_code == 2 and "remove.owl is an input" in done.stderr
    with pytest.raises(RamaError, match=r"remove\.owl is an input"):
        rama_obo.load_review(importing, home / "suggestions.tsv").write_patches(home, overwrite=True)


def test_robot_finds_the_imports_of_the_patched_ontology(scripted, importing, tmp_path, run_printed, diff):
    result = scripted({"feta": {"cheese": 0.9}}, ontology=importing).suggest(["feta"])
    result.write(tmp_path / "out")
    run_printed(summary.after_patch(result, tmp_path / "out"))
    added, removed = diff(importing, tmp_path / "out" / "patched-k.obo")
    assert any('"feta"' in axiom for axiom in added) and not removed

    own = (importing.parent / "catalog-v001.xml").read_bytes()
    result.write(importing.parent, overwrite=True)
    assert (importing.parent / "catalog-v001.xml").read_bytes() == own


@pytest.fixture
def released(tmp_path):
    folder = Path(shutil.copytree(RELEASED, tmp_path / "out"))
    (folder / "patch.obo").write_text("perhaps edited")
    return folder


def test_a_folder_of_the_first_release_works_and_loses_nothing(kitchen, released, recwarn):
    before = contents(released)
    review = rama_obo.load_review(kitchen, released / "suggestions.tsv")
    review.write_patches(released)
    review.write_patches(released)
    (archive,) = released.glob("earlier-*.zip")
    assert [archive.name in str(each.message) for each in recwarn] == [True]
    with zipfile.ZipFile(archive) as packed:
        assert {name: packed.read(name) for name in packed.namelist()} == before


@pytest.mark.parametrize("edited", [False, True])
def test_suggest_keeps_the_edits_in_a_review_of_the_first_release(scripted, kitchen, ids, released, edit, edited):
    if edited:
        edit(released / "suggestions.tsv", "boning knife", accept="yes")
        edit(released / "suggestions.tsv", "parsnip", accept="")
    result = scripted().suggest(kitchen.source.path.with_name("new_terms.tsv"), folder=released)
    with pytest.warns(RamaWarning, match="earlier-"):
        result.write(released)
    kept = {entry.label: entry.decision.parents for entry in result if entry.decision}
    assert kept == ({"parsnip": (), "boning knife": (ids["knife"],)} if edited else {})


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("gorgonzola", "Gorgonzola"),
        lambda text: text.replace("TEMP_", "KITCHEN_1", 1),
        lambda text: text.replace("KITCHEN_0000028", "KITCHEN_0000022"),
        lambda text: text.replace("\n", "\tmine\n"),
        lambda text: text + "KITCHEN:0000100\tmine\n",
    ],
)
def test_an_edited_patch_of_the_first_release_is_kept(kitchen, released, change):
    (released / "patch.tsv").write_text(change((released / "patch.tsv").read_text()))
    with pytest.raises(RamaError, match=r"patch\.tsv has been edited"):
        rama_obo.load_review(kitchen, released / "suggestions.tsv").write_patches(released)


def test_a_folder_of_patches_alone_that_has_no_record(result, tmp_path):
    result.write_patches(tmp_path)
    (tmp_path / RECORD).unlink()
    with pytest.warns(RamaWarning, match="earlier-"):
        result.write_patches(tmp_path)
