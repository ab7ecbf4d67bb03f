"""Training a model on one ontology."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from rama_obo.engine.devices import batch_scale
from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.networks.model import EvidenceModel, Model
from rama_obo.engine.networks.rama import Reader
from rama_obo.engine.networks.scorer import EvidenceScorer
from rama_obo.engine.text.encoder import PADDING, TOKENS_A_BATCH, Encoder
from rama_obo.engine.text.encodings import Encodings
from rama_obo.engine.text.texts import Texts
from rama_obo.engine.training.examples import Examples, prepare
from rama_obo.engine.training.loop import Schedule, optimize
from rama_obo.engine.training.losses import paper_loss, placement_loss, scorer_loss
from rama_obo.engine.training.negatives import PositionSampler

RAMA_SHARE = 0.6  # of the examples in each epoch of the paper's network, where evidence has settled the easy ones
MOST_VALIDATION = 400  # examples, where that network reads them without a shortlist
FEWEST_STEPS = 50  # of an epoch, to which a GPU's larger batches may bring it down
LENGTH_GROUPS = 4  # at most, in which a tuned encoder reads a batch, so that little of its work is padding


def train_model(
    model: Model, catalog: Catalog, texts: Texts, encoder: Encoder, checkpoints: Path | None = None
) -> dict[str, Tensor]:
    """Train `model` in place, and return the encoder's new weights if it was tuned.

    Checkpoints are files that begin with `checkpoints`.
    """
    examples = prepare(catalog, texts, model.settings, model.retrieval).to(encoder.device)
    with torch.random.fork_rng([encoder.device] if encoder.device.type == "cuda" else []), torch.enable_grad():
        trainer = _Trainer(model.to(encoder.device).eval(), examples, texts, encoder, checkpoints)
        if len(trainer.training) and isinstance(model, EvidenceModel):
            trainer.train_scorer(model.scorer)
            if model.settings.shortlist:
                trainer.train_on_shortlists(model.scorer)
        elif len(trainer.training):
            trainer.train_on_positions(PositionSampler(catalog, texts, examples, model.settings))
        if len(trainer.validation):
            trainer.calibrate()
    return trainer.tuned.model.state_dict() if trainer.tuned else {}


class _Trainer:
    def __init__(
        self, model: Model, examples: Examples, texts: Texts, encoder: Encoder, checkpoints: Path | None
    ) -> None:
        self.model, self.settings, self.examples, self.checkpoints = model, model.settings, examples, checkpoints
        self.training, self.validation = (~examples.held_out).nonzero()[:, 0], examples.held_out.nonzero()[:, 0]
        if not self.settings.evidence:
            self.validation = self.validation[:MOST_VALIDATION]
        self.tuned = encoder.module() if self.settings.tune_encoder and self.settings.has_paper_network else None
        self.read = _live_reader(encoder, self.tuned, texts.encodings) if self.tuned else texts.encodings.states

    def train_scorer(self, scorer: EvidenceScorer) -> None:
        if not self.settings.pretrained:
            sample = self.examples.candidates.take(self.training[:: len(self.training) // 2000 + 1])
            scorer.features.standardize(sample.evidence()[sample.real])
        schedule = Schedule(
            "Evidence",
            self.settings.evidence_epochs,
            self.settings.evidence_learning_rate,
            weight_decay=0.05,
            batch_size=64,
            epoch_size=len(self.training),
            draw=lambda: self.training[torch.randperm(len(self.training))],
            loss=lambda rows: scorer_loss(scorer, self.examples.take(rows)),
            validation=self.validation,
        )
        self._optimize(scorer, schedule)

    def train_on_shortlists(self, scorer: EvidenceScorer) -> None:
        """The paper's network corrects the scorer, and so learns most from what that is unsure of."""

        def loss(rows: Tensor) -> Tensor:
            examples = self.examples.take(rows)
            return placement_loss(self.model(self.read, examples.candidates).logits, examples)

        with torch.no_grad():
            best = [scorer(self.examples.candidates.take(rows))[0].parent.amax(1) for rows in self.training.split(256)]
        self._train_rama(loss, 1.02 - torch.cat(best).sigmoid().cpu(), max(1, int(len(self.training) * RAMA_SHARE)))

    def train_on_positions(self, sampler: PositionSampler) -> None:
        def loss(rows: Tensor) -> Tensor:
            return paper_loss(self.model.fit(self.read, sampler.draw(rows)).view(len(rows), -1))

        self._train_rama(loss, torch.ones(len(self.training)), len(self.examples.term[self.training].unique()))

    @torch.no_grad()
    def calibrate(self) -> None:
        examples = self.examples.take(self.validation)
        batches = torch.arange(len(examples.term)).split(64)
        logits = torch.cat([self.model(self.read, examples.candidates.take(rows)).logits.parent for rows in batches])
        calibration = self.model.calibration.cpu()  # MPS lacks its solver
        calibration.fit(logits.cpu(), examples.parents.cpu(), examples.kind.cpu(), len(examples.term.unique()))
        calibration.to(logits.device)

    def _train_rama(self, loss: Callable[[Tensor], Tensor], weights: Tensor, size: int) -> None:
        """An epoch is `size` examples, drawn by their `weights`."""
        settings, scale = self.settings, batch_scale(self.model.device)
        schedule = Schedule(
            "RAMA",
            settings.epochs,
            settings.learning_rate,
            weight_decay=0.01,
            batch_size=min(settings.batch_size * scale, max(settings.batch_size, size // FEWEST_STEPS)),
            epoch_size=size,
            draw=lambda: self.training[torch.multinomial(weights, size)[torch.randperm(size)]],
            loss=loss,
            validation=self.validation,
        )
        self._optimize(nn.ModuleList([self.model.rama, *([self.tuned] if self.tuned else [])]), schedule)

    def _optimize(self, module: nn.Module, schedule: Schedule) -> None:
        checkpoint = Path(f"{self.checkpoints}.{schedule.name}.safetensors") if self.checkpoints else None
        optimize(module, schedule, self.settings.seed, checkpoint)


def _live_reader(encoder: Encoder, tuned: nn.Module, encodings: Encodings) -> Reader:
    """Token states from the encoder that is being tuned."""
    tokens = torch.stack(encoder.tokenize(encodings.texts)).to(encoder.device)

    def read(numbers: Tensor) -> tuple[Tensor, Tensor]:
        ids, segments, parts = tokens[:, numbers]
        lengths, order = (parts != PADDING).sum(1).sort(stable=True)
        groups = min(LENGTH_GROUPS, 1 + 2 * ids.numel() // (TOKENS_A_BATCH * batch_scale(encoder.device)))
        states = []
        for rows, own in zip(order.chunk(groups), lengths.cpu().chunk(groups), strict=True):
            longest = int(own[-1])
            found = tuned(ids[rows, :longest], segments[rows, :longest], parts[rows, :longest] != PADDING)
            states.append(nn.functional.pad(found, (0, 0, 0, parts.shape[1] - longest)))
        return torch.cat(states).index_select(0, order.argsort()), parts

    return read
