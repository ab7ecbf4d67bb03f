import json

import pytest
import safetensors.torch
import torch
from click.testing import CliRunner

import rama_obo
from rama_obo import NewTerm, Ontology, RamaError, Term
from rama_obo.cli import main
from rama_obo.engine import devices, load_ranker
from rama_obo.engine.evidence.schema import FEATURES
from rama_obo.engine.networks.inputs import FeatureLayer, with_features
from rama_obo.engine.settings import PRESETS, choose_settings
from rama_obo.engine.storage import shipped
from rama_obo.engine.text.encoder import Encoder
from rama_obo.engine.training import loop
from rama_obo.engine.training.examples import prepare
from rama_obo.engine.training.negatives import PositionSampler

pytestmark = pytest.mark.filterwarnings("ignore:the ontology is too small", "ignore:the shipped weights")

TERMS = [NewTerm("soft bread", "A bread which is soft.", "N:1")]
SMALL_PAPER = {"preset": "paper", "width": 16, "codes": 2, "heads": 2, "queries": 80}


def weights_of(folder):
    (path,) = folder.glob("weights-*")
    return safetensors.torch.load_file(path)


@pytest.fixture(scope="module")
def saved(kitchen, quick, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    rama_obo.train(kitchen, folder, **quick)
    return folder


def test_shipped_weights_for_other_features_are_refused(monkeypatch):
    monkeypatch.setitem(shipped._SCHEMA, "scorer", FEATURES[::-1])
    with pytest.raises(RamaError, match="made for other features"):
        shipped.read.__wrapped__(torch.device("cpu"))


def test_an_encoder_that_the_shipped_weights_never_met_is_named(kitchen, quick):
    with pytest.warns(rama_obo.RamaWarning, match="shipped weights were learned with sentence-transformers"):
        load_ranker(kitchen, **quick)


def test_stored_weights_follow_their_features_by_name():
    layer, inputs = FeatureLayer(2, 3, dropout=0), torch.randn(1, 5, 3)
    layer.standardize(torch.randn(9, 2))
    weights = with_features(layer.state_dict(prefix="features."), ["b", "a"], ["a", "new", "b"])
    wider = FeatureLayer(3, 3, dropout=0)
    wider.load_state_dict({name.removeprefix("features."): own for name, own in weights.items()})
    torch.testing.assert_close(wider(inputs), layer(inputs[..., [2, 0]]))


def test_an_epoch_that_raises_the_validation_loss_is_dropped_even_the_first():
    module = torch.nn.Linear(1, 1)
    before = module.bias.item()

    def loss(_):
        return module.bias.sum() * (1 if module.training else -1)

    loop.optimize(module, loop.Schedule("", 1, 0.1, 0, 1, 5, lambda: torch.arange(5), loss, torch.arange(1)), 0)
    assert module.bias.item() == before


def test_a_saved_model_ranks_as_it_did_and_says_what_it_is(kitchen, quick, saved):
    assert load_ranker(kitchen, model=saved).rank(TERMS) == load_ranker(kitchen, **quick).rank(TERMS)
    description = json.loads((saved / "model.json").read_text())
    assert (description["version"], description["ontology"]["file"]) == (3, "kitchen.obo")
    assert description["settings"]["encoder"] == quick["encoder"]
    assert {path.suffix for path in saved.iterdir()} == {".json", ".safetensors"}


def test_a_saved_model_serves_a_later_release_without_training(kitchen, saved, empty_cache):
    later = Ontology([*kitchen.live[:40], *(Term(f"KITCHEN:9{n}", f"bread {n}") for n in range(30))])
    ranked = {parent.id for parent in load_ranker(later, model=saved).rank(TERMS, top=500)[0].parents}
    assert "KITCHEN:90" in ranked
    assert not (empty_cache / "models").exists()


@pytest.mark.parametrize(
    ("pattern", "edit", "message"),
    [
        ("model.json", lambda content: content[:40], "is damaged"),
        ("model.json", lambda content: b"[]", "is damaged"),
        ("model.json", lambda content: b'{"architectures": []}', "another program"),
        ("model.json", lambda content: content.replace(b'"version": 3', b'"version": 4'), "needs a newer rama-obo"),
        ("model.json", lambda content: content.replace(b'"version": 3', b'"version": 0'), "has model format 0"),
        ("model.json", lambda content: content.replace(b'"evidence_width": 128', b'"evidence_width": 3'), "is damaged"),
        ("model.json", lambda content: content.replace(b'"rewrite rate",', b'"other",'), "the feature 'other'"),
        ("model.json", lambda content: None, "not a model folder"),
        ("weights-*", lambda content: content[:-4] + b"abcd", "checksum"),
        ("weights-*", lambda content: None, "is damaged"),
    ],
)
def test_a_damaged_or_foreign_folder_is_refused(kitchen, saved, tmp_path, pattern, edit, message):
    for path in saved.iterdir():
        if content := edit(path.read_bytes()) if path.match(pattern) else path.read_bytes():
            (tmp_path / path.name).write_bytes(content)
    with pytest.raises(RamaError, match=message):
        load_ranker(kitchen, model=tmp_path)


def test_a_model_follows_its_encoder_to_another_folder_and_refuses_another_encoder(kitchen, saved, toy_encoder):
    assert load_ranker(kitchen, model=saved, encoder=toy_encoder()).rank(TERMS) == load_ranker(
        kitchen, model=saved
    ).rank(TERMS)
    with pytest.raises(RamaError, match="is not the encoder"):
        load_ranker(kitchen, model=saved, encoder=toy_encoder(seed=1))


def test_a_preset_beside_a_model_is_refused_and_not_ignored(kitchen, saved):
    with pytest.raises(RamaError, match="has its own settings"):
        load_ranker(kitchen, model=saved, preset="best")


def test_a_width_that_the_shipped_weights_lack_trains_without_them_and_says_so(kitchen, quick, tmp_path):
    with pytest.warns(rama_obo.RamaWarning, match="training starts without them"):
        rama_obo.train(kitchen, tmp_path, evidence_width=32, **quick)
    assert load_ranker(kitchen, model=tmp_path).rank(TERMS)[0].parents


def test_another_programs_model_is_not_overwritten(kitchen, quick, tmp_path):
    (tmp_path / "model.json").write_text("{}")
    with pytest.raises(RamaError, match="would be overwritten"):
        rama_obo.train(kitchen, tmp_path, **quick)


def test_training_removes_its_own_old_weights_and_nobody_elses(kitchen, quick, tmp_path):
    theirs = [tmp_path / f"{name}.safetensors" for name in ("weights-final", "checkpoint-500")]
    ours = tmp_path / f"weights-{'0' * 16}.safetensors"
    for path in (*theirs, ours):
        path.touch()
    rama_obo.train(kitchen, tmp_path, **quick)
    assert all(path.exists() for path in theirs) and not ours.exists()


def test_interrupted_training_resumes_and_ends_as_an_unbroken_run(kitchen, quick, tmp_path, monkeypatch):
    settings, epochs = quick | SMALL_PAPER | {"epochs": 3, "device": "cpu"}, []
    rama_obo.train(kitchen, tmp_path / "unbroken", **settings)
    validation_loss = loop.validation_loss

    def interrupted_once(*arguments):
        epochs.append(None)
        if len(epochs) == 4:
            raise KeyboardInterrupt
        return validation_loss(*arguments)

    monkeypatch.setattr(loop, "validation_loss", interrupted_once)
    monkeypatch.setattr(loop, "SECONDS_A_CHECKPOINT", 0)
    with pytest.raises(KeyboardInterrupt):
        rama_obo.train(kitchen, tmp_path / "broken", **settings)
    rama_obo.train(kitchen, tmp_path / "broken", **settings)
    assert len(epochs) == 5  # the start, two epochs, and the third twice
    assert {p.name for p in (tmp_path / "broken").iterdir()} == {p.name for p in (tmp_path / "unbroken").iterdir()}


def test_the_paper_network_learns_without_evidence(kitchen):
    terms = [NewTerm(term.label, term.definition, term.id) for term in kitchen.live if term.parents][::3]
    settings = SMALL_PAPER | {"encoder": PRESETS["default"].encoder, "tune_encoder": False, "width": 32, "queries": 300}

    def share_right_in_the_first_five(epochs):
        ranker = load_ranker(kitchen, epochs=epochs, learning_rate=3e-3, **settings)
        firsts = [{parent.id for parent in ranker.rank([term], independent=True, top=5)[0].parents} for term in terms]
        return sum(kitchen[term.id].parents[0] in own for term, own in zip(terms, firsts, strict=True)) / len(terms)

    assert share_right_in_the_first_five(epochs=0) < 0.3 and share_right_in_the_first_five(epochs=25) > 0.6


def test_the_paper_preset_tunes_the_encoder_and_uses_it(kitchen, toy_encoder, tmp_path):
    encoder = toy_encoder("distilbert")
    rama_obo.train(kitchen, tmp_path, encoder=encoder, epochs=1, learning_rate=5e-3, **SMALL_PAPER)
    weights, name = weights_of(tmp_path), "transformer.layer.0.ffn.lin1.weight"
    assert not any("scorer" in key for key in weights)
    assert not torch.equal(weights[f"encoder.{name}"], Encoder(encoder, "cpu").module().model.state_dict()[name])
    in_use = load_ranker(kitchen, model=tmp_path, device="cpu").encoder.module().model.state_dict()[name]
    assert torch.equal(weights[f"encoder.{name}"], in_use)


def test_the_paper_preset_draws_one_positive_and_fifteen_negatives_from_all_positions(ranker):
    settings, catalog, numbers = choose_settings("paper", queries=40), ranker.catalog, ranker.texts.rows.tolist()
    examples = prepare(catalog, ranker.texts, settings, ranker.model.retrieval)
    row = int((examples.is_leaf & (examples.parents.sum(1) == 1)).nonzero()[0])
    drawn = PositionSampler(catalog, ranker.texts, examples, settings).draw(torch.full((300,), row))
    parents, children = drawn.parent.view(300, 16), drawn.child.view(300, 16)
    is_right = (parents == examples.candidates.texts[row][examples.parents[row]]) & (children == 0)
    assert is_right[:, 0].all() and not is_right[:, 1:].any()
    assert set(parents.flatten().tolist()) == set(numbers) - {numbers[examples.term[row]]}


def test_the_command_takes_interactions_and_refuses_unknown_ones(kitchen_path, quick, tmp_path):
    command = ["train", str(kitchen_path), "-o", str(tmp_path), "--encoder", quick["encoder"], "--interactions"]
    done = CliRunner().invoke(main, [*command, "qt-ct, qd-pt", "--no-unification"])
    assert done.exit_code == 0 and "validation loss" in done.stderr
    assert {name.rpartition(".")[2] for name in weights_of(tmp_path) if ".matrices." in name} == {"qd-pt", "qt-ct"}
    refused = CliRunner().invoke(main, [*command, "qx"])
    assert refused.exit_code == 2 and "unknown interaction 'qx'" in refused.stderr


@pytest.mark.parametrize("preset", [{}, SMALL_PAPER | {"epochs": 2}], ids=["default", "paper"])
@pytest.mark.parametrize(("device", "fewest_texts"), [("cuda", 0), ("cuda", 10_000), ("mps", 0)])
def test_a_model_trained_on_a_gpu_scores_alike_there_and_on_the_cpu(
    kitchen, tmp_path, monkeypatch, device, fewest_texts, preset
):
    if not getattr(torch, device).is_available():
        pytest.skip(f"needs a {device} device")
    monkeypatch.setattr(devices, "FEWEST_TEXTS_FOR_A_GPU", fewest_texts)
    rama_obo.train(kitchen, tmp_path, device=device, encoder=PRESETS["default"].encoder, **preset)
    there, here = (
        {p.id: p.confidence for p in load_ranker(kitchen, model=tmp_path, device=name).rank(TERMS, top=500)[0].parents}
        for name in (device, "cpu")
    )
    assert there == pytest.approx(here, abs=0.05)
