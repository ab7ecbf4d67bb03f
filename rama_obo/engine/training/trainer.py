"""Training a model on one ontology."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from rama_obo.engine.devices import batch_scale
from rama_obo.engine.networks.model import Model
from rama_obo.engine.networks.rama import Reader
from rama_obo.engine.networks.scorer import EvidenceScorer
from rama_obo.engine.settings import Settings
from rama_obo.engine.storage.shipped import load_starting_weights
from rama_obo.engine.text.encoder import PADDING, TOKENS_A_BATCH, Encoder
from rama_obo.engine.text.encodings import Encodings
from rama_obo.engine.training.examples import Examples
from rama_obo.engine.training.loop import Schedule, optimize
from rama_obo.engine.training.losses import paper_loss, placement_loss, ranking_loss, sample_positions

RAMA_SHARE = 0.6  # of the examples in each of RAMA's epochs, where evidence has settled the easy ones
MOST_VALIDATION = 400  # examples, where RAMA reads them without a shortlist
FEWEST_STEPS = 50  # of an epoch, to which a GPU's larger batches may bring it down
LENGTH_GROUPS = 4  # at most, in which a tuned encoder reads a batch, so that little of its work is padding


def train_model(
    examples: Examples, encodings: Encodings, encoder: Encoder, settings: Settings, checkpoints: Path | None = None
) -> tuple[Model, dict[str, Tensor]]:
    """The model, and the encoder's new weights if it was tuned. Checkpoints are files that begin with `checkpoints`."""
    with torch.random.fork_rng([encoder.device] if encoder.device.type == "cuda" else []), torch.enable_grad():
        return _Trainer(examples.to(encoder.device), encodings, encoder, settings, checkpoints).run()


class _Trainer:
    def __init__(
        self, examples: Examples, encodings: Encodings, encoder: Encoder, settings: Settings, checkpoints: Path | None
    ) -> None:
        self.examples, self.settings, self.checkpoints, self.device = examples, settings, checkpoints, encoder.device
        self.training, self.validation = (~examples.held_out).nonzero()[:, 0], examples.held_out.nonzero()[:, 0]
        if not settings.evidence:
            self.validation = self.validation[:MOST_VALIDATION]
        torch.manual_seed(settings.seed)
        features = examples.candidates.take(torch.arange(1)).evidence().shape[2]
        self.model = Model(settings, encoder.width, features).to(self.device).eval()
        if settings.pretrained:
            load_starting_weights(self.model)
        self.tuned = encoder.module() if settings.tune_encoder else None
        self.read = _live_reader(encoder, self.tuned, encodings) if self.tuned else encodings.states

    def run(self) -> tuple[Model, dict[str, Tensor]]:
        if len(self.training):
            if self.model.weigher:
                self._train_weigher(self.model.weigher)
            self._train_rama()
        if len(self.validation):
            self._calibrate()
        return self.model, self.tuned.model.state_dict() if self.tuned else {}

    def _train_weigher(self, weigher: EvidenceScorer) -> None:
        def loss(rows: Tensor) -> Tensor:
            examples = self.examples.take(rows)
            logits, first_guess, _ = weigher(examples.candidates)
            return placement_loss(logits, examples) + 0.3 * ranking_loss(first_guess, examples.parents).mean()

        if not self.settings.pretrained:
            sample = self.examples.candidates.take(self.training[:: len(self.training) // 2000 + 1])
            weigher.standardize(sample.evidence()[sample.real])
        size = len(self.training)
        epochs, rate = self.settings.evidence_epochs, self.settings.evidence_learning_rate
        draw = self._drawing(torch.ones(size), size)
        self._optimize(weigher, Schedule("Evidence", epochs, rate, 0.05, 64, size, draw, loss, self.validation))

    def _train_rama(self) -> None:
        settings = self.settings

        def loss(rows: Tensor) -> Tensor:
            examples = self.examples.take(rows)
            if settings.evidence:
                return placement_loss(self.model(self.read, examples.candidates).logits, examples)
            chosen = sample_positions(examples, settings.negatives)
            return paper_loss(self.model.fit(self.read, examples.candidates, chosen)[0], chosen, examples)

        if self.model.weigher:
            weights, size = self._doubts(self.model.weigher), max(1, int(len(self.training) * RAMA_SHARE))
        else:
            weights, size = torch.ones(len(self.training)), len(self.examples.term[self.training].unique())
        module = nn.ModuleList([self.model.rama, *([self.tuned] if self.tuned else [])])
        batch_size = min(settings.batch_size * batch_scale(self.device), max(settings.batch_size, size // FEWEST_STEPS))
        epochs, rate, draw = settings.epochs, settings.learning_rate, self._drawing(weights, size)
        self._optimize(module, Schedule("RAMA", epochs, rate, 0.01, batch_size, size, draw, loss, self.validation))

    @torch.no_grad()
    def _doubts(self, weigher: EvidenceScorer) -> Tensor:
        """How unsure the evidence leaves each training query."""
        logits = (weigher(self.examples.candidates.take(rows))[0].parent for rows in self.training.split(256))
        return 1.02 - torch.cat([parent.amax(1) for parent in logits]).sigmoid().cpu()

    def _drawing(self, weights: Tensor, size: int) -> Callable[[], Tensor]:
        return lambda: self.training[torch.multinomial(weights, size)[torch.randperm(size)]]

    def _optimize(self, module: nn.Module, schedule: Schedule) -> None:
        checkpoint = Path(f"{self.checkpoints}.{schedule.name}.safetensors") if self.checkpoints else None
        optimize(module, schedule, self.settings.seed, checkpoint)

    @torch.no_grad()
    def _calibrate(self) -> None:
        examples = self.examples.take(self.validation)
        batches = torch.arange(len(examples.term)).split(64)
        logits = torch.cat([self.model(self.read, examples.candidates.take(rows)).logits.parent for rows in batches])
        self.model.calibration.fit(logits, examples.parents, examples.kind, len(examples.term.unique()))
        self.model.calibration.indirect_genus.fill_(self.examples.indirect_genus())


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
