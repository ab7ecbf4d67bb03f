"""Getting a ranker: from a model folder, from the cache, or by training."""

from collections.abc import Sequence
from pathlib import Path

import torch

from rama_obo.engine.devices import working_on
from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.keeping import kept_json
from rama_obo.engine.networks.model import EvidenceModel, new_model
from rama_obo.engine.ranker import Ranker
from rama_obo.engine.settings import Settings
from rama_obo.engine.storage import cached, folders, shipped
from rama_obo.engine.storage.packing import Trained
from rama_obo.engine.text.encoder import Encoder
from rama_obo.engine.text.encodings import encode
from rama_obo.engine.text.texts import Texts
from rama_obo.engine.text.wording import texts_to_encode
from rama_obo.engine.training.trainer import train_model
from rama_obo.errors import RamaError, warn
from rama_obo.ontology import Ontology
from rama_obo.plumbing import progress


def from_folder(
    ontology: Ontology, folder: Path, encoder_name: str | None, device: str | None, references: Sequence[Ontology]
) -> Ranker:
    """`encoder_name` says where the model's own encoder now is, if not where it was."""
    trained = folders.read_folder(folder)
    encoder = Encoder(encoder_name or trained.model.settings.encoder, device)
    if encoder.fingerprint != trained.encoder_fingerprint:
        raise RamaError(f"'{encoder.name}' is not the encoder that the model in {folder} was trained with")
    return _ranker(Catalog(ontology), encoder, trained, references)


def from_cache(ontology: Ontology, settings: Settings, device: str | None, references: Sequence[Ontology]) -> Ranker:
    catalog, encoder = Catalog(ontology), Encoder(settings.encoder, device)
    if trained := cached.recall(catalog, settings, encoder.cache_key):
        return _ranker(catalog, encoder, trained, references)
    texts = _texts_to_train_on(catalog, encoder, settings)
    trained = learn(catalog, texts, encoder, settings, shipped.read(encoder.device))
    cached.remember(trained, encoder.cache_key)
    return _ranker(catalog, encoder, trained, references, texts)


def into_folder(ontology: Ontology, folder: Path, settings: Settings, device: str | None) -> None:
    catalog, encoder = Catalog(ontology), Encoder(settings.encoder, device)
    folders.check_writable(folder)
    checkpoints = folder / f"checkpoint-{cached.run_name(catalog, settings, encoder.cache_key)}"
    texts = _texts_to_train_on(catalog, encoder, settings)
    trained = learn(catalog, texts, encoder, settings, shipped.read(encoder.device), checkpoints)
    source = ontology.source.path
    about = {"file": source and source.name, "prefix": ontology.prefix, "live_terms": len(ontology.live)}
    folders.write_folder(trained, folder, about)


def learn(
    catalog: Catalog,
    texts: Texts,
    encoder: Encoder,
    settings: Settings,
    start: shipped.Shipped,
    checkpoints: Path | None = None,
) -> Trained:
    with torch.random.fork_rng([]):
        torch.manual_seed(settings.seed)
        model = new_model(settings, encoder.width, start.retrieval)
    if settings.pretrained and isinstance(model, EvidenceModel):
        model.scorer.load_state_dict(start.scorer.state_dict())
    encoder_weights = train_model(model, catalog, texts, encoder, checkpoints)
    return Trained(model, encoder_weights, encoder.fingerprint, catalog.hashes)


def read_texts(catalog: Catalog, encoder: Encoder, state_width: int | None = None) -> Texts:
    keep = cached.keeper(catalog, encoder.cache_key)
    texts = kept_json(keep, "texts", lambda: list(dict.fromkeys(texts_to_encode(catalog.wordings))))
    encodings = encode(encoder, map(tuple, texts), state_width)
    with working_on(encodings.device):
        return Texts(catalog.wordings, encodings, keep=keep)


def _texts_to_train_on(catalog: Catalog, encoder: Encoder, settings: Settings) -> Texts:
    """An encoder that is tuned gives its own token states."""
    progress.say(f"Learning from {len(catalog) - 1:,} terms on {encoder.device}")
    texts = read_texts(catalog, encoder, None if settings.tune_encoder else settings.kept_states)
    encoder.unload()
    return texts


def _ranker(
    catalog: Catalog, encoder: Encoder, trained: Trained, references: Sequence[Ontology], texts: Texts | None = None
) -> Ranker:
    model, weights = trained.model, shipped.read(encoder.device)
    if (
        model.settings.evidence
        and encoder.name != weights.encoder
        and encoder.fingerprint != weights.encoder_fingerprint
    ):
        warn(f"the shipped weights were learned with {weights.encoder}; with {encoder.name}, `confident` is unmeasured")
    if references and not model.settings.evidence:
        raise RamaError("the paper's network reads no evidence, and so no reference")
    if trained.encoder_weights:
        encoder, texts = encoder.with_weights(trained.encoder_weights), None
    texts = texts or read_texts(catalog, encoder, model.settings.kept_states)
    if model.calibration.rough:
        warn("the ontology is too small to measure confidence on, so confidences are rough")
    return Ranker(catalog, texts, encoder, model, weights, references)
