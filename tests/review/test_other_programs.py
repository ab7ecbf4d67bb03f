"""What we write and print works in OAK, the ODK's checks, ROBOT and the shells of Windows."""

import re
import shutil
import subprocess
from pathlib import Path

import owlready2
import pytest
from click.testing import CliRunner

import rama_obo
from rama_obo import NewTerm, Ontology
from rama_obo.identifiers import OBO_BASE
from rama_obo.writers import kgcl, shell, summary

RDFS = "Prefix(rdfs:=<http://www.w3.org/2000/01/rdf-schema#>)"


def lakes(folder, stem, prefixes="", axioms=""):
    (path := folder / "lakes.ofn").write_text(
        f"{RDFS}\n{prefixes}\nOntology(<{stem.rstrip('_').lower()}.owl>\nDeclaration(Class(<{stem}001>))\n"
        f'AnnotationAssertion(rdfs:label <{stem}001> "lake")\n{axioms})'
    )
    return path


@pytest.mark.parametrize("changes", [["patch.kgcl"], ["patch.kgcl.json", "--changes-format", "json"]])
@pytest.mark.parametrize(
    ("stem", "prefixes", "flags"),
    [
        (f"{OBO_BASE}EX_", f"Prefix(obo:=<{OBO_BASE}>)", []),
        (f"{OBO_BASE}ENVO_", f"Prefix(:=<{OBO_BASE}>)", []),
        ("http://e.org/o/EX_", f"Prefix(o:=<http://e.org/o/>) Prefix(obo:=<{OBO_BASE}>)", []),
        ("http://e.org/o/EX_", "", ["--prefix", f"obo={OBO_BASE}", "--prefix", "EX=http://e.org/o/EX_"]),
        (None, "", []),
    ],
)
def test_oak_applies_the_kgcl(scripted, tmp_path, monkeypatch, changes, stem, prefixes, flags):
    runoak = pytest.importorskip("oaklib.cli").main
    monkeypatch.chdir(tmp_path)
    Path("lakes.obo").write_text("format-version: 1.2\nontology: ex\n\n[Term]\nid: EX:001\nname: lake\n")
    source = lakes(tmp_path, stem, prefixes) if stem else Path("lakes.obo")
    result = scripted(ontology=source).suggest([NewTerm("tarn", "A small lake.", parents=("lake",))])
    result.write(tmp_path)
    output = ["-o", f"out{source.suffix}", "-O", source.suffix[1:]]
    arguments = [*flags, "-i", str(source), "apply", "--changes-input", *changes, *output]
    assert CliRunner().invoke(runoak, arguments, catch_exceptions=False).exit_code == 0
    ((term_id, _, (parent,), _),) = result.patch.additions
    added = rama_obo.load_ontology(output[1])[term_id]
    assert (added.label, added.definition, added.parents) == ("tarn", "A small lake.", (parent.id,))


def test_the_java_dialect_has_iris_where_robot_knows_no_prefix(scripted):
    terms = [NewTerm("a", parents=("food",)), NewTerm("b", id="ENVO:1"), NewTerm("c", id="ENVO:1.2")]
    result = scripted({"b": {"a": 0.9}, "c": {"b": 0.9}}).suggest(terms, ignore_holds=True)
    assert kgcl.render_for_robot(result.patch).splitlines()[3:] == [
        f"create edge <{result[0].id}> rdfs:subClassOf <{OBO_BASE}KITCHEN_0000002>",
        f"create edge ENVO:1 rdfs:subClassOf <{result[0].id}>",
        f"create edge <{OBO_BASE}ENVO_1.2> rdfs:subClassOf ENVO:1",
    ]


def test_an_orcid_is_an_iri_however_it_is_typed(scripted, robot, diff, tmp_path):
    orcid = "0000-0000-0000-000X"
    typed = [orcid, f"ORCID:{orcid}", f"http://orcid.org/{orcid}", f"a name ({orcid.lower()})", f"{orcid}; the team"]
    rows = [{"label": f"t {n}", "parent": "food", "ORCID": text} for n, text in enumerate(typed)]
    scripted().suggest(rows).write_patches(tmp_path)
    robot("template", "--template", "patch.tsv", "--output", "out.ofn", cwd=tmp_path)
    for name in ("out.ofn", "patch.owl", "patch.obo"):
        text = (tmp_path / name).read_text()
        assert text.count(f"https://orcid.org/{orcid}") == text.upper().count(orcid) == len(typed)
        assert '"https://orcid' not in text and '"the team"' in text


def test_a_label_is_no_formula_in_the_template_and_exact_for_robot(scripted, robot, tmp_path):
    labels = ["=1+1", "+1 acid", "-80 freezer", "@SUM(A1)", '=HYPERLINK("x\\y")']
    terms = [
        NewTerm(label, f"{label}.", parents=(parent,)) for label, parent in zip(labels, ["food", *labels], strict=False)
    ]
    scripted().suggest(terms).write_patches(tmp_path)
    cells = (tmp_path / "patch.tsv").read_text().replace("\n", "\t").split("\t")
    assert not any(cell.lstrip('"').startswith(tuple("=+-@")) for cell in cells)
    robot("template", "--template", "patch.tsv", "--output", "out.ofn", cwd=tmp_path)
    made = {(term.label, term.definition) for term in rama_obo.load_ontology(tmp_path / "out.ofn").live if term.label}
    assert made == {(term.label, term.definition) for term in terms}


def test_a_move_removes_an_axiom_with_a_nested_annotation(scripted, robot, run_printed, tmp_path):
    stem = f"{OBO_BASE}EX_"
    axioms = (
        f'Declaration(Class(<{stem}002>)) AnnotationAssertion(rdfs:label <{stem}002> "tarn")\n'
        f'SubClassOf(Annotation(Annotation(rdfs:label "why") rdfs:comment "seen") <{stem}002> <{stem}001>)'
    )
    suggester = scripted({"cold lake": {"lake": 0.9}}, {"cold lake": {"tarn": 0.9}}, lakes(tmp_path, stem, "", axioms))
    result = suggester.suggest([NewTerm("cold lake", id="EX:003")], move_children=True)
    result.write(tmp_path)
    run_printed(summary.after_patch(result, tmp_path))
    assert rama_obo.load_ontology(tmp_path / "patched-lakes.ofn")["EX:002"].parents == ("EX:003",)

    robot("convert", "--input", "lakes.ofn", "--output", "lakes.owl", cwd=tmp_path)
    target = owlready2.World().get_ontology((tmp_path / "lakes.owl").as_uri()).load()
    result.apply_to(target)
    target.save(str(tmp_path / "applied.owl"))
    assert rama_obo.load_ontology(tmp_path / "applied.owl")["EX:002"].parents == ("EX:003",)
    assert not re.search("why|seen", (tmp_path / "applied.owl").read_text())


def test_no_robot_command_is_printed_for_a_syntax_that_it_cannot_read(scripted, kitchen, tmp_path):
    ontology = Ontology(kitchen.values(), kitchen.source._replace(path=Path("k.json"), syntax="json"))
    printed = summary.after_patch(scripted({"a": {"food": 0.9}}, ontology=ontology).suggest(["a"]), tmp_path)
    assert "ROBOT cannot read OBO Graphs JSON" in printed and "robot template" not in printed


@pytest.fixture
def on_windows(monkeypatch):
    def command(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr("sys.platform", "win32")
            patch.delenv("MSYSTEM", raising=False)
            return shell.command(*arguments)

    return command


def test_commands_are_quoted_for_windows(on_windows):
    words = ["robot", "C:\\ontologies\\a.obo", "Ann's terms\\b.tsv", "EX: http://e.org/#"]
    assert on_windows(words) == '  robot C:\\ontologies\\a.obo "Ann\'s terms\\b.tsv" "EX: http://e.org/#"'
    assert on_windows(["robot"], "-Dx=y").splitlines() == [
        *("In cmd.exe:", '  set "JAVA_TOOL_OPTIONS=-Dx=y"', "  robot"),
        *("In PowerShell:", '  $env:JAVA_TOOL_OPTIONS = "-Dx=y"', "  robot"),
    ]


@pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell")
def test_powershell_passes_each_word_on_as_it_is(on_windows):
    words = ["C:\\a b\\c.obo", "Ann's $HOME `x", "a,b;c&(d)", "@e", "--input", "“f”"]
    script = on_windows(["printf", "%s\\n", *words], "-Dx=y").partition("In PowerShell:")[2]
    printed = subprocess.check_output(["pwsh", "-Command", f"{script}\nprintenv JAVA_TOOL_OPTIONS"], encoding="utf-8")
    assert printed.splitlines() == [*words, "-Dx=y"]
