import json
from pathlib import Path

import pytest
import torch

from rama_obo import RamaError
from rama_obo.engine.devices import choose_device
from rama_obo.engine.settings import DEFAULT_ENCODER, REVISIONS
from rama_obo.engine.text import encoder as encoder_module
from rama_obo.engine.text.encoder import MAX_TOKENS, PADDING, Encoder

TEXTS = [("cheese", "A food made from milk."), ("knife", ""), ("", ""), ("bread " * 200, "A food. " * 200)]


@pytest.mark.parametrize("kind", ["real", "bert", "distilbert"])
def test_states_are_those_of_transformers_on_each_text_alone(kind, toy_encoder, monkeypatch):
    monkeypatch.setattr(encoder_module, "fast_dtype", lambda device: torch.float32)
    encoder = Encoder(DEFAULT_ENCODER if kind == "real" else toy_encoder(kind), "cpu")
    reference, seen = encoder.module().eval(), []
    for rows, states, parts in encoder.batches(TEXTS):
        for row, own, present in zip(rows.tolist(), states, parts != PADDING, strict=True):
            ids, segments, _ = encoder.tokenize([TEXTS[row]])
            assert ids.shape[1] <= MAX_TOKENS
            torch.testing.assert_close(own[present], reference(ids, segments, ids >= 0)[0], atol=1e-4, rtol=1e-4)
            seen.append(row)
    assert sorted(seen) == [0, 1, 2, 3]


def test_vectors_put_like_things_together():
    pond, lake, car = Encoder(DEFAULT_ENCODER).embed(["pond", "lake", "car"])
    assert pond @ lake > pond @ car + 0.2
    assert pond.norm() == pytest.approx(1)


def test_the_fingerprint_follows_the_weights_and_not_the_folder(toy_encoder):
    first, again, other = (Encoder(toy_encoder(seed=seed)).fingerprint for seed in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize("damaged", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_encoder_is_refused_in_one_line(toy_encoder, damaged):
    folder = toy_encoder()
    Path(folder, damaged).write_text("rubbish")
    with pytest.raises(RamaError, match=r"^cannot load the encoder [^\n]*$"):
        Encoder(folder).embed(["cheese"])


@pytest.mark.parametrize("name", ["gpu", "cuda:99", "meta"])
def test_an_unusable_device_is_refused(name):
    with pytest.raises(RamaError, match=f"device '{name}' cannot be used"):
        choose_device(name)


def test_an_encoder_without_its_vocabulary_is_refused(toy_encoder):
    folder = toy_encoder()
    Path(folder, "tokenizer.json").unlink()
    with pytest.raises(RamaError, match="cannot load the encoder"):
        Encoder(folder)


def test_encodings_are_kept_apart_by_tokenizer(toy_encoder):
    first, second = toy_encoder(), toy_encoder()
    path = Path(second, "tokenizer.json")
    path.write_text(path.read_text().replace('"cheese"', '"fromage"'))
    assert Encoder(first).fingerprint == Encoder(second).fingerprint
    assert Encoder(first).cache_key != Encoder(second).cache_key


@pytest.mark.parametrize(
    ("kind", "changes", "unsaid"),
    [
        ("t5", {"d_ff": 24, "d_kv": 8, "num_decoder_layers": 1}, None),
        ("bert", {"type_vocab_size": 1}, None),
        ("bert", {"max_position_embeddings": 32}, None),
        ("bert", {}, "layer_norm_eps"),
    ],
)
def test_other_kinds_of_encoder_are_read(toy_encoder, kind, changes, unsaid):
    path = Path(toy_encoder(kind, **changes), "config.json")
    path.write_text(json.dumps({key: value for key, value in json.loads(path.read_text()).items() if key != unsaid}))
    states = [states for _, states, _ in Encoder(str(path.parent), "cpu").batches(TEXTS)]
    assert sum(map(len, states)) == len(TEXTS) and all(own.shape[2] == 16 and own.isfinite().all() for own in states)


def test_weights_that_lack_a_layer_are_refused_and_not_made_up(toy_encoder):
    path = Path(toy_encoder(), "config.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"num_hidden_layers": 3}))
    with pytest.raises(RamaError, match="its weights lack"):
        Encoder(str(path.parent)).embed(["cheese"])


def test_the_default_encoder_is_the_pinned_revision():
    assert Encoder(DEFAULT_ENCODER).folder.name == REVISIONS[DEFAULT_ENCODER]
