import csv
import random
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from rama_obo.cli import main
from rama_obo.errors import RamaError, RamaWarning
from rama_obo.ontology import Ontology, Term
from rama_obo.verifier import verify
from rama_obo.verifier.edges import examples_around
from rama_obo.verifier.pairs import load_labelled_pairs, load_pairs, load_words
from rama_obo.verifier.vectors import read_word_vectors

KITCHEN = Path(__file__).parents[2] / "examples" / "kitchen.obo"
TRAIN = "child\tparent\tis_a\ncat\tanimal\tyes\noak\tanimal\tno\ncat\tplant\tno\noak\tplant\tyes\n"
VECTORS = "6 3\ncat 1 0 0\nDog 0.9 0 0.1\noak 0 1 0\nelm 0 0.9 0.1\nanimal 0.6 0 0.8\nplant 0 0.6 0.8\n"


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("train.tsv").write_text(TRAIN)
    Path("vectors.txt").write_text(VECTORS)
    Path("pairs.csv").write_text("Parent,Child\nanimal,dog\nplant,dog\nplant,=Elm\nanimal,dog\nanimal,CAT\n")


def run(*arguments):
    return CliRunner().invoke(main, ["verify", "pairs.csv", *arguments])


@pytest.mark.parametrize("method", ["default", "paper"])
def test_the_command_answers_every_row_in_order(files, method):
    done = run("--train", "train.tsv", "--vectors", "vectors.txt", "--method", method, "-o", "out.tsv")
    assert (done.exit_code, done.output) == (0, "")
    rows = list(csv.DictReader(Path("out.tsv").read_text().splitlines(), delimiter="\t"))
    assert list(rows[0]) == ["child", "parent", "score", "is_a"]
    assert [row["child"] for row in rows] == ["dog", "dog", "'=Elm", "dog", "CAT"]
    assert [row["is_a"] for row in rows] == ["yes", "no", "yes", "yes", "yes"]
    assert rows[4]["score"] == "1.0000"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("pairs.csv", "a,b\nx,y\n", "pairs.csv:1: needs one column headed child"),
        ("pairs.csv", "child,parent\n", "no pairs"),
        ("pairs.csv", "child,parent\nx,y\nz,\n", "pairs.csv:3: the parent is missing"),
        ("pairs.csv", "child,parent\nparis, texas,city\n", "pairs.csv:2: more cells than headings"),
        ("train.tsv", TRAIN + "x\ty\tperhaps\n", "train.tsv:6: is_a must be yes or no"),
        ("train.tsv", TRAIN.replace("no", "yes"), "pairs labelled no"),
        ("vectors.txt", "cat 1 0\noak 1\n", "vectors.txt:2: expected a word and 2 numbers"),
        ("vectors.txt", "cat 1 nan\n", "vectors.txt:1: expected"),
        ("vectors.txt", "zebra 1 0\n", "none of the terms"),
    ],
)
def test_bad_input_gets_one_line(files, name, content, message):
    Path(name).write_text(content)
    done = run("--train", "train.tsv", "--vectors", "vectors.txt", "-o", "out.tsv")
    assert done.exit_code == 2 and message in done.stderr and done.stderr.count("\n") == 1
    assert not Path("out.tsv").exists()


def test_usage(files):
    assert "one thing to learn from" in run().stderr
    assert "is an input" in run("--train", "train.tsv", "-o", "./train.tsv").stderr
    assert Path("train.tsv").read_text() == TRAIN


def test_files_saved_as_unicode_text(tmp_path):
    (tmp_path / "pairs.txt").write_bytes("child\tparent\r\n狗\t动物\r\n".encode("utf-16"))
    (tmp_path / "words.txt").write_bytes("政治\r\nSport\r\n".encode("utf-16"))
    assert load_pairs(tmp_path / "pairs.txt") == [("狗", "动物")]
    assert load_words(tmp_path / "words.txt") == {"政治", "sport"}


def test_python_values():
    assert load_pairs([("a", "b"), {"parent": "d", "child": "c"}]) == [("a", "b"), ("c", "d")]
    with pytest.warns(RamaWarning, match="both yes and no"):
        examples = load_labelled_pairs([("A", "b", True), ("c", "b", 0), ("e", "f", "yes"), ("e", "f", "no")])
    assert examples == {("a", "b"): True, ("c", "b"): False}
    with pytest.raises(RamaError, match="pair 1"):
        load_pairs(["ab"])


def test_word_vectors_cover_phrases_and_name_what_they_lack(tmp_path):
    (tmp_path / "v").write_text("salt 1 0\nlake 0 1\nsoda_lake 5 5\n画家 2 2\n", encoding="utf-8")
    with pytest.warns(RamaWarning, match="1 of 4 terms, such as 'bog'"):
        vectors = read_word_vectors(tmp_path / "v")(["salt lake", "soda lake", "书画家", "bog"])
    assert vectors.tolist() == [[0.5, 0.5], [5, 5], [2, 2], [0, 0]]


def test_learns_from_an_ontology():
    expected = {
        ("rye bread", "bread"): True,
        ("goat cheese", "food"): True,
        ("KITCHEN:0000006", "kitchen entity"): True,
        ("bread", "rye bread"): False,
        ("bread knife", "bread"): False,
        ("goat cheese", "cooking method"): False,
    }
    verdicts = verify(list(expected), ontology=KITCHEN)
    assert {verdict[:2]: verdict.is_a for verdict in verdicts} == expected
    assert verify(list(expected), ontology=KITCHEN) == verdicts


def test_an_ontology_without_edges_is_refused():
    with pytest.raises(RamaError, match="no is_a"):
        verify([("a", "b")], ontology=Ontology([Term("X:1", "a"), Term("X:2", "b")]))


@given(st.integers(0, 10_000))
def test_examples_from_any_graph_are_labelled_as_it_entails(seed):
    chance = random.Random(seed)
    ids = [f"x:{number}" for number in range(12)]
    ontology = Ontology(Term(i, i, parents=tuple(chance.sample(ids, chance.choice([0, 1, 1, 2])))) for i in ids)
    for (child, parent), is_a in examples_around(ontology, ids, 0).items():
        assert is_a == (parent in ontology.ancestors(child))


def test_chinese_with_no_option_reaches_its_target(shared):
    folds = [(shared / f"pairs/bk/fold{n}.tsv").read_text("utf-8").splitlines()[1:] for n in range(5)]
    train, test = ([line.split("\t") for line in lines] for lines in (folds[0] + folds[1] + folds[2], folds[4]))
    said = [verdict.is_a for verdict in verify([row[:2] for row in test], train=train)]
    truth = [row[2] == "yes" for row in test]
    assert 200 * sum(a and b for a, b in zip(said, truth, strict=True)) / (sum(said) + sum(truth)) >= 93
