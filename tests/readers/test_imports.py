import pytest

from rama_obo.errors import RamaWarning
from rama_obo.readers import load_ontology, read_ontology

FILES = {
    "src/ex-edit.owl": """Prefix(:=<http://purl.obolibrary.org/obo/>)
        Ontology(:ex.owl Import(<http://example.invalid/upper.owl>) Import(<http://example.invalid/parts/a.obo>)
        Declaration(Class(:UP_1)) SubClassOf(:EX_1 :UP_1) AnnotationAssertion(rdfs:label :EX_1 "pond"))""",
    "src/catalog-v001.xml": """<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
        <!-- <uri name="http://example.invalid/upper.owl" uri="old.owl"/> -->
        <group xml:base="my%20imports/"><uri name="http://example.invalid/upper.owl" uri="upper.obo"/></group>
        <rewriteURI uriStartString="http://example.invalid/parts/" rewritePrefix="../parts/"/></catalog>""",
    "src/my imports/upper.obo": "import: http://purl.obolibrary.org/obo/ex.owl\nimport: ../../parts/a.obo\n"
    "[Term]\nid: UP:1\nname: water body\nis_a: UP:2\n[Term]\nid: EX:1\nname: old name\nis_a: UP:2",
    "parts/a.obo": "import: ../src/ex-edit.owl\nimport: http://example.invalid/upper.owl\n"
    "[Term]\nid: UP:2\nname: entity",
}


@pytest.fixture
def edit_file(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path / "src/ex-edit.owl"


def test_imports_of_other_syntaxes_that_import_each_other(edit_file, no_warnings):
    ontology = load_ontology(edit_file)
    assert {term.id: (term.label, term.parents, term.from_import) for term in ontology.values()} == {
        "EX:1": ("pond", ("UP:1", "UP:2"), False),
        "UP:1": ("water body", ("UP:2",), True),
        "UP:2": ("entity", (), True),
    }
    assert [edge.parent for term in ontology.values() for edge in term.edges] == ["UP:1"]
    assert ontology.source.imports == ("http://example.invalid/upper.owl", "http://example.invalid/parts/a.obo")


def test_a_missing_file_is_named_and_the_rest_loads(edit_file, tmp_path):
    (tmp_path / "parts/a.obo").unlink()
    with pytest.warns(RamaWarning, match=r"missing: http://example\.invalid/parts/a\.obo \(.*a\.obo\)$"):
        assert set(load_ontology(edit_file)) == {"EX:1", "UP:1"}


def test_an_import_that_the_catalog_maps_to_the_web_is_left_out(edit_file):
    edit_file.with_name("catalog-v001.xml").write_text(
        '<catalog><uri name="http://example.invalid/upper.owl" uri="https://example.invalid/mirror.owl"/></catalog>'
    )
    with pytest.warns(RamaWarning, match=r"upper\.owl, http://example\.invalid/parts/a\.obo"):
        assert load_ontology(edit_file).can_be_parent("UP:1")


def test_what_a_pronto_ontology_imports_is_marked(tmp_path):
    pronto = pytest.importorskip("pronto")
    (tmp_path / "upper.obo").write_text("[Term]\nid: UP:1\nname: water body\n")
    (tmp_path / "main.obo").write_text("format-version: 1.2\nimport: upper.obo\n\n[Term]\nid: EX:1\nis_a: UP:1\n")
    ontology = load_ontology(pronto.Ontology(str(tmp_path / "main.obo"), encoding="utf-8"))
    assert {term.id: (term.parents, term.from_import) for term in ontology.values()} == {
        "EX:1": (("UP:1",), False),
        "UP:1": ((), True),
    }


def test_bytes_are_read_as_if_they_stood_at_a_path(edit_file, tmp_path):
    elsewhere = tmp_path / "not on disk"
    files = {elsewhere / name: text.encode() for name, text in FILES.items()}
    ontology = read_ontology(edit_file.read_bytes(), elsewhere / "src/ex-edit.owl", files.get)
    assert dict(ontology) == dict(load_ontology(edit_file))


def test_the_source_names_the_files_that_were_read(edit_file, tmp_path):
    source = load_ontology(edit_file).source
    assert source.imported_files == (tmp_path / "src/my imports/upper.obo", tmp_path / "parts/a.obo")
    assert (source.catalog, source.missing_imports) == (tmp_path / "src/catalog-v001.xml", ())


def test_an_import_in_git_lfs_is_missing(edit_file, tmp_path):
    (tmp_path / "parts/a.obo").write_text("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n")
    with pytest.warns(RamaWarning, match=r"git lfs pull.*parts/a\.obo"):
        ontology = load_ontology(edit_file)
    assert (set(ontology), ontology.source.missing_imports) == (
        {"EX:1", "UP:1"},
        ("http://example.invalid/parts/a.obo",),
    )
