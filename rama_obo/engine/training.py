"""Training a model on one ontology."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from rama_obo.engine.devices import batch_scale
from rama_obo.engine.encoder import PADDING, TOKENS_A_BATCH, Encoder
from rama_obo.engine.encodings import Encodings
from rama_obo.engine.lessons import Lessons
from rama_obo.engine.losses import paper_loss, placement_loss, ranking_loss, sample_positions
from rama_obo.engine.model import Model
from rama_obo.engine.optimization import Course, optimize
from rama_obo.engine.pretrained import load_starting_weights
from rama_obo.engine.rama import Reader
from rama_obo.engine.settings import Settings
from rama_obo.engine.weigher import Weigher

RAMA_SHARE = 0.6  # of the lessons in each of RAMA's epochs, where evidence has settled the easy ones
MOST_VALIDATION = 400  # lessons, where RAMA reads them without a shortlist
FEWEST_STEPS = 50  # of an epoch, to which a GPU's larger batches may bring it down
LENGTH_GROUPS = 4  # at most, in which a tuned encoder reads a batch, so that little of its work is padding


def train_model(
    lessons: Lessons, encodings: Encodings, encoder: Encoder, settings: Settings, checkpoints: Path | None = None
) -> tuple[Model, dict[str, Tensor]]:
    """The model, and the encoder's new weights if it was tuned. Checkpoints are files that begin with `checkpoints`."""
    with torch.random.fork_rng([encoder.device] if encoder.device.type == "cuda" else []), torch.enable_grad():
        return _Trainer(lessons.to(encoder.device), encodings, encoder, settings, checkpoints).run()


class _Trainer:
    def __init__(
        self, lessons: Lessons, encodings: Encodings, encoder: Encoder, settings: Settings, checkpoints: Path | None
    ) -> None:
        self.lessons, self.settings, self.checkpoints, self.device = lessons, settings, checkpoints, encoder.device
        self.training, self.validation = (~lessons.held_out).nonzero()[:, 0], lessons.held_out.nonzero()[:, 0]
        if not settings.evidence:
            self.validation = self.validation[:MOST_VALIDATION]
        torch.manual_seed(settings.seed)
        features = lessons.candidates.take(torch.arange(1)).evidence().shape[2]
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

    def _train_weigher(self, weigher: Weigher) -> None:
        def loss(rows: Tensor) -> Tensor:
            lessons = self.lessons.take(rows)
            logits, first_guess, _ = weigher(lessons.candidates)
            return placement_loss(logits, lessons) + 0.3 * ranking_loss(first_guess, lessons.parents).mean()

        if not self.settings.pretrained:
            sample = self.lessons.candidates.take(self.training[:: len(self.training) // 2000 + 1])
            weigher.standardize(sample.evidence()[sample.real])
        size = len(self.training)
        epochs, rate = self.settings.evidence_epochs, self.settings.evidence_learning_rate
        draw = self._drawing(torch.ones(size), size)
        self._optimize(weigher, Course("Evidence", epochs, rate, 0.05, 64, size, draw, loss, self.validation))

    def _train_rama(self) -> None:
        settings = self.settings

        def loss(rows: Tensor) -> Tensor:
            lessons = self.lessons.take(rows)
            if settings.evidence:
                return placement_loss(self.model(self.read, lessons.candidates).logits, lessons)
            chosen = sample_positions(lessons, settings.negatives)
            return paper_loss(self.model.fit(self.read, lessons.candidates, chosen)[0], chosen, lessons)

        if self.model.weigher:
            weights, size = self._doubts(self.model.weigher), max(1, int(len(self.training) * RAMA_SHARE))
        else:
            weights, size = torch.ones(len(self.training)), len(self.lessons.term[self.training].unique())
        module = nn.ModuleList([self.model.rama, *([self.tuned] if self.tuned else [])])
        batch_size = min(settings.batch_size * batch_scale(self.device), max(settings.batch_size, size // FEWEST_STEPS))
        epochs, rate, draw = settings.epochs, settings.learning_rate, self._drawing(weights, size)
        self._optimize(module, Course("RAMA", epochs, rate, 0.01, batch_size, size, draw, loss, self.validation))

    @torch.no_grad()
    def _doubts(self, weigher: Weigher) -> Tensor:
        """How unsure the evidence leaves each training query."""
        logits = (weigher(self.lessons.candidates.take(rows))[0].parent for rows in self.training.split(256))
        return 1.02 - torch.cat([parent.amax(1) for parent in logits]).sigmoid().cpu()

    def _drawing(self, weights: Tensor, size: int) -> Callable[[], Tensor]:
        return lambda: self.training[torch.multinomial(weights, size)[torch.randperm(size)]]

    def _optimize(self, module: nn.Module, course: Course) -> None:
        checkpoint = Path(f"{self.checkpoints}.{course.name}.safetensors") if self.checkpoints else None
        optimize(module, course, self.settings.seed, checkpoint)

    @torch.no_grad()
    def _calibrate(self) -> None:
        lessons = self.lessons.take(self.validation)
        batches = torch.arange(len(lessons.term)).split(64)
        logits = torch.cat([self.model(self.read, lessons.candidates.take(rows)).logits.parent for rows in batches])
        self.model.calibration.fit(logits, lessons.parents, lessons.kind, len(lessons.term.unique()))
        self.model.calibration.indirect_genus.fill_(self.lessons.indirect_genus())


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
