import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from rama_obo import NewTerm, Ontology, RamaWarning, Term
from rama_obo.cli import main
from rama_obo.engine import load_ranker, loading
from rama_obo.engine.keeping import afresh
from rama_obo.engine.storage import cached
from rama_obo.engine.text.encoder import Encoder
from rama_obo.plumbing import cache

pytestmark = [pytest.mark.usefixtures("empty_cache"), pytest.mark.filterwarnings("ignore:the ontology is too small")]

TERMS = [NewTerm("soft bread", "A bread which is soft.", "N:1")]
MAIN = [sys.executable, "-m", "rama_obo"]


@pytest.fixture
def work(monkeypatch):
    """What has been encoded, and how often a model was trained."""
    done = {"texts": [], "trainings": 0}
    batches, train = Encoder.batches, loading.train_model

    def counted_batches(self, texts):
        done["texts"] += texts
        return batches(self, texts)

    def counted_training(*arguments):
        done["trainings"] += 1
        return train(*arguments)

    monkeypatch.setattr(Encoder, "batches", counted_batches)
    monkeypatch.setattr(loading, "train_model", counted_training)
    return done


def test_a_small_change_encodes_only_itself_and_trains_nothing(kitchen, quick, work):
    load_ranker(kitchen, **quick)
    work["texts"].clear()
    ranker = load_ranker(Ontology([*kitchen.values(), Term("KITCHEN:999", "sweet salt")]), **quick)
    assert work == {"texts": [("sweet salt", ""), ("sweet", ""), ("salt", "")], "trainings": 1}
    assert "KITCHEN:999" in {parent.id for parent in ranker.rank(TERMS, top=500)[0].parents}


@pytest.mark.parametrize(
    "change", [{}, {"namespace": "other"}, {"synonyms": ("soft bread",)}, {"label": "bread"}, {"parents": ()}], ids=str
)
def test_what_is_kept_of_an_ontology_ranks_as_if_it_were_derived_afresh(kitchen, quick, monkeypatch, change):
    terms = [NewTerm("soft bread", "A bread which is soft.", "N:1", namespace="other")]
    load_ranker(kitchen, **quick).rank(terms)
    changed = Ontology([term._replace(**change) if term.label == "cheddar" else term for term in kitchen.values()])
    ranked = load_ranker(changed, **quick).rank(terms, top=500)
    monkeypatch.setattr(cached, "keeper", lambda *_: afresh)
    assert ranked == load_ranker(changed, **quick).rank(terms, top=500)


@pytest.mark.parametrize("change", ["a term fewer", "many reworded", "another seed", "another encoder"])
def test_a_stale_model_is_never_used(kitchen, quick, work, toy_encoder, change):
    load_ranker(kitchen, **quick)
    terms, settings = {
        "a term fewer": (kitchen.live[:-1], {}),
        "many reworded": ([term._replace(definition="A thing.") for term in kitchen.values()], {}),
        "another seed": (kitchen.values(), {"seed": 1}),
        "another encoder": (kitchen.values(), {"encoder": toy_encoder(seed=1)}),
    }[change]
    load_ranker(Ontology(terms), **quick | settings)
    assert work["trainings"] == 2


@pytest.mark.parametrize(
    "damage", [lambda content: content[:50], lambda content: content[:-9] + b"\x7f" * 9], ids=["cut", "altered"]
)
def test_a_damaged_cache_is_rebuilt(kitchen, quick, work, empty_cache, damage):
    expected = load_ranker(kitchen, **quick).rank(TERMS)
    for path in empty_cache.glob("*/*"):
        path.write_bytes(damage(path.read_bytes()))
    assert load_ranker(kitchen, **quick).rank(TERMS) == expected == load_ranker(kitchen, **quick).rank(TERMS)
    assert work["trainings"] == 2


def test_a_cache_that_cannot_be_written_costs_only_time(kitchen, quick, empty_cache):
    empty_cache.write_text("a file in the way")
    with pytest.warns(RamaWarning, match="cannot write to the cache"):
        assert load_ranker(kitchen, **quick).rank(TERMS)[0].parents


def test_the_least_recently_used_files_leave_first(monkeypatch):
    monkeypatch.setenv("RAMA_OBO_CACHE_GB", "2.5e-7")
    for age, group in enumerate("ab"):
        cache.put("models", group, bytes(100))
        os.utime(cache.entries("models", group)[0], (age, age))
    assert cache.get(cache.entries("models", "a")[0]) == bytes(100)
    cache.put("encodings", "c", bytes(100))
    assert [path.name[0] for kind in cache.KINDS for path in cache.entries(kind)] == ["c", "a"]


def test_show_and_clear_touch_only_our_files(empty_cache):
    cache.put("models", "a", bytes(2_000_000))
    (other := empty_cache / "models" / "my-model.safetensors").write_text("mine")
    assert "1 files       2.0 MB" in CliRunner().invoke(main, ["cache", "show"]).output
    assert CliRunner().invoke(main, ["cache", "clear"]).exit_code == 0
    assert list(empty_cache.glob("*/*")) == [other]


def test_two_runs_at_once_and_a_later_one_give_the_same_bytes(kitchen_path, tmp_path):
    """The later one may use no network, and must do without transformers."""
    arguments = ["suggest", kitchen_path, kitchen_path.with_name("new_terms.tsv"), "--positions", "9", "-o", "out put"]
    arguments += ["--device", "cpu"]  # a GPU sums in no fixed order
    environment = os.environ | {"LC_ALL": "C", "OMP_NUM_THREADS": "1"}
    folders = [tmp_path / name for name in "abc"]
    for folder in folders:
        folder.mkdir()
    racing = [subprocess.Popen([*MAIN, *arguments], cwd=folder, env=environment) for folder in folders[:2]]
    assert [process.wait() for process in racing] == [0, 0]
    guarded = (
        "import os, sys; sys.modules['transformers'] = None\n"
        "sys.addaudithook(lambda event, _: event in ('socket.connect', 'socket.getaddrinfo') and os._exit(9))\n"
        "from rama_obo.cli import main; main()"
    )
    warm = subprocess.run(
        [sys.executable, "-c", guarded, *arguments], cwd=folders[2], env=environment, capture_output=True
    )
    assert warm.returncode == 0 and b"Learning" not in warm.stderr
    first, second, third = ({path.name: path.read_bytes() for path in folder.glob("*/*")} for folder in folders)
    assert "positions.tsv" in first and first == second == third
