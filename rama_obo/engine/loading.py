"""Getting a ranker: from a model folder, from the cache, or by training."""

from pathlib import Path

from rama_obo.engine.devices import working_on
from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.ranker import Ranker
from rama_obo.engine.settings import Settings
from rama_obo.engine.storage import store
from rama_obo.engine.text.encoder import Encoder
from rama_obo.engine.text.encodings import encode
from rama_obo.engine.text.texts import Texts, texts_to_encode
from rama_obo.engine.training.examples import prepare
from rama_obo.engine.training.trainer import train_model
from rama_obo.errors import RamaError, warn
from rama_obo.ontology import Ontology
from rama_obo.plumbing import progress


def from_folder(ontology: Ontology, folder: Path, encoder_name: str | None, device: str | None) -> Ranker:
    """`encoder_name` says where the model's own encoder now is, if not where it was."""
    trained = store.read_folder(folder)
    encoder = Encoder(encoder_name or trained.model.settings.encoder, device)
    if encoder.fingerprint != trained.encoder_fingerprint:
        raise RamaError(f"'{encoder.name}' is not the encoder that the model in {folder} was trained with")
    return _ranker(Catalog(ontology), encoder, trained)


def from_cache(ontology: Ontology, settings: Settings, device: str | None) -> Ranker:
    catalog, encoder = Catalog(ontology), Encoder(settings.encoder, device)
    if trained := store.recall(catalog, settings, encoder.fingerprint):
        return _ranker(catalog, encoder, trained)
    trained, texts = _train(catalog, encoder, settings)
    store.remember(trained)
    return _ranker(catalog, encoder, trained, texts)


def into_folder(ontology: Ontology, folder: Path, settings: Settings, device: str | None) -> None:
    catalog, encoder = Catalog(ontology), Encoder(settings.encoder, device)
    store.check_writable(folder)
    checkpoints = folder / f"checkpoint-{store.run_name(catalog, settings, encoder.fingerprint)}"
    trained, _ = _train(catalog, encoder, settings, checkpoints)
    source = ontology.source.path
    store.write_folder(
        trained, folder, {"file": source and source.name, "prefix": ontology.prefix, "live_terms": len(ontology.live)}
    )


def _train(
    catalog: Catalog, encoder: Encoder, settings: Settings, checkpoints: Path | None = None
) -> tuple[store.Trained, Texts]:
    progress.say(f"Learning from {len(catalog) - 1:,} terms on {encoder.device}")
    # An encoder that is tuned gives its own token states, so the cached ones may as well be small.
    texts = _read(catalog, encoder, Settings.state_width if settings.tune_encoder else settings.state_width)
    encoder.unload()
    model, encoder_weights = train_model(
        prepare(catalog, texts, settings), texts.encodings, encoder, settings, checkpoints
    )
    return store.Trained(model, encoder_weights, encoder.fingerprint, catalog.hashes), texts


def _ranker(catalog: Catalog, encoder: Encoder, trained: store.Trained, texts: Texts | None = None) -> Ranker:
    if trained.encoder_weights:
        encoder, texts = encoder.with_weights(trained.encoder_weights), None
    ranker = Ranker(
        catalog, texts or _read(catalog, encoder, trained.model.settings.state_width), encoder, trained.model
    )
    if ranker.rough:
        warn("the ontology is too small to measure confidence on, so confidences are rough")
    return ranker


def _read(catalog: Catalog, encoder: Encoder, state_width: int) -> Texts:
    encodings = encode(encoder, texts_to_encode(catalog.wordings), state_width)
    with working_on(encodings.device):
        return Texts(catalog.wordings, encodings)
