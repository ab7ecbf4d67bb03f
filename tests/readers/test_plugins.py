import importlib
import sqlite3
import sys
from contextlib import closing
from importlib.metadata import distributions
from importlib.resources import files
from pathlib import Path

import pyoxigraph
import pytest

from rama_obo.errors import RamaError, RamaWarning
from rama_obo.plumbing import plugins
from rama_obo.readers import load_ontology

MANUAL = (Path(__file__).parents[2] / "docs/ontologies.md").read_text("utf-8")
PLUGIN = MANUAL.partition("```python")[2].partition("```")[0]


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(entry_points):
        metadata = tmp_path / "example-1.0.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text("Name: example\nVersion: 1.0\n")
        (metadata / "entry_points.txt").write_text(f"[{plugins.READERS}]\n{entry_points}")
        (tmp_path / "example_reader.py").write_text(PLUGIN)
        monkeypatch.syspath_prepend(tmp_path)

    return install


def test_the_manuals_reader_is_found_by_its_name_beside_a_broken_one(install, tmp_path):
    install("edge = example_reader:read\nbroken = example_reader:missing")
    (tmp_path / "my.txt").write_text("EX:2\tpond\tEX:1\n")
    with pytest.warns(RamaWarning, match="plug-in broken"):
        pond = load_ontology(f"edge:{tmp_path / 'my.txt'}")["EX:2"]
    assert (pond.label, pond.parents, pond.line) == ("pond", ("EX:1",), 1)


def test_an_unknown_reader_is_refused_with_those_installed(install):
    install("edge = example_reader:read")
    with pytest.raises(RamaError, match=r"no reader plug-in is named other \(installed: edge"):
        load_ontology("other:x")


def test_a_file_wins_over_a_selector_of_the_same_name(install, tmp_path, monkeypatch):
    install("edge = example_reader:read")
    monkeypatch.chdir(tmp_path)
    Path("edge:a").write_text("[Term]\nid: EX:7")
    assert list(load_ontology("edge:a")) == ["EX:7"]


@pytest.fixture
def oak(monkeypatch):
    """The installed package gives the entry point, and this checkout the code."""
    if not any(distributions(name="rama-obo-oak")):
        pytest.skip("needs `pip install ./plugins/oak`")
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "plugins/oak")
    monkeypatch.delitem(sys.modules, "rama_obo_oak", raising=False)
    return importlib.import_module("rama_obo_oak")


def write_semantic_sql(turtle, path):
    """The database that OAK's `sqlite:` reads, with the schema that it ships."""
    prefixes = {"oio": "http://www.geneontology.org/formats/oboInOwl#", "owl": "http://www.w3.org/2002/07/owl#"}
    prefixes |= {"rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "rdfs": "http://www.w3.org/2000/01/rdf-schema#"}
    prefixes |= {name: f"http://purl.obolibrary.org/obo/{name}_" for name in ("EX", "IAO", "BFO")}

    def short(node):
        if isinstance(node, pyoxigraph.BlankNode):
            return str(node)
        return next((node.value.replace(v, f"{k}:") for k, v in prefixes.items() if v in node.value), node.value)

    with closing(sqlite3.connect(path)) as database, database:
        database.executescript((files("semsql.builder") / "sql_schema/semsql.sql").read_text())
        database.executemany("INSERT INTO prefix VALUES (?, ?)", prefixes.items())
        for subject, predicate, value, _ in pyoxigraph.parse(path=turtle):
            is_text = isinstance(value, pyoxigraph.Literal)
            ends = (None, value.value, value.datatype.value) if is_text else (short(value), None, None)
            database.execute(
                "INSERT INTO statements (stanza, subject, predicate, object, value, datatype) VALUES (?,?,?,?,?,?)",
                (short(subject), short(subject), short(predicate), *ends),
            )


@pytest.fixture(scope="module")
def database(converted):
    pytest.importorskip("semsql")
    write_semantic_sql(converted / "ponds.ttl", converted / "ponds.db")
    return converted / "ponds.db"


def meaning(ontology):
    return {term._replace(line=0, edges=()) for term in ontology.values()}, ontology.relations


@pytest.mark.parametrize("selector", ["obograph:ponds.json", "funowl:ponds.ofn", "simpleobo:ponds.obo"])
def test_oak_adapters_of_files(oak, converted, monkeypatch, selector):
    monkeypatch.chdir(converted)
    assert meaning(load_ontology(f"oak:{selector}")) == meaning(load_ontology("ponds.obo"))


def test_an_oak_database_is_read_exactly(oak, database):
    through_oak, direct = load_ontology(f"oak:sqlite:{database}"), load_ontology(database.with_suffix(".obo"))
    assert meaning(through_oak) == meaning(direct)
    assert through_oak.disjoint_sets == direct.disjoint_sets != ()
    assert [through_oak.annotations(i) for i in direct] == [direct.annotations(i) for i in direct]


def test_any_other_oak_adapter_is_asked(oak, database, monkeypatch):
    monkeypatch.setattr(oak, "_copy_statements", oak._copy_answers)
    through_oak, direct = load_ontology(f"oak:sqlite:{database}"), load_ontology(database.with_suffix(".obo"))
    assert meaning(direct)[0] <= meaning(through_oak)[0]
    assert (through_oak.relations, through_oak.disjoint_sets) == (direct.relations, direct.disjoint_sets)
    assert not through_oak.can_be_parent("EX:0000009")


def test_oak_on_a_release(oak, shared):
    path = shared / "ontologies/DO_cancer_slim.obo"
    through_oak, direct = load_ontology(f"oak:pronto:{path}"), load_ontology(path)
    assert {(t.id, t.label, t.parents) for t in through_oak.live} == {(t.id, t.label, t.parents) for t in direct.live}


def test_oak_failing_gives_one_line(oak, tmp_path):
    with pytest.raises(RamaError, match="OAK could not read this"):
        load_ontology(f"oak:simpleobo:{tmp_path / 'gone.obo'}")
