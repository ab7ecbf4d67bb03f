"""The one training loop: AdamW with warm-up, the best epoch kept, and a checkpoint to resume from."""

import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import safetensors.torch
import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

from rama_obo.plumbing import progress
from rama_obo.plumbing.atomic import write_files

WARM_UP = 0.1
SECONDS_A_CHECKPOINT = 60  # one of a tuned encoder takes longer to write than an epoch on a GPU takes to run


class Schedule(NamedTuple):
    name: str
    epochs: int
    learning_rate: float
    weight_decay: float
    batch_size: int
    epoch_size: int
    draw: Callable[[], Tensor]  # the examples of one epoch, `epoch_size` of them
    loss: Callable[[Tensor], Tensor]
    validation: Tensor


def learning_rate_share(step: int, steps: int) -> float:
    """Rises in a line over the first tenth of the steps, and falls in a line over the rest."""
    return min((step + 1) / max(1.0, steps * WARM_UP), (steps - step) / (steps * (1 - WARM_UP)), 1.0)


def optimize(module: nn.Module, schedule: Schedule, seed: int, checkpoint: Path | None = None) -> None:
    """Train `module` in place. Each epoch has its own seed, so a resumed run ends as an unbroken one would."""
    parameters = list(module.parameters())
    state = {"epoch": torch.tensor(0), "best loss": torch.tensor(math.inf)}
    for number, parameter in enumerate(parameters):
        state |= {f"now {number}": parameter.data, f"best {number}": parameter.data.clone()}
        state |= {f"{moment} {number}": torch.zeros_like(parameter) for moment in ("mean", "square")}
        state[f"steps {number}"] = torch.zeros((), device=parameter.device)
    if checkpoint and _restore(state, checkpoint):
        progress.say(f"{schedule.name}: resuming after epoch {int(state['epoch'])}")
    elif schedule.epochs:
        state["best loss"].fill_(validation_loss(module, schedule, seed))  # which even the first epoch must beat

    steps, saved = math.ceil(schedule.epoch_size / schedule.batch_size), time.monotonic()
    for epoch in range(int(state["epoch"]), schedule.epochs):
        torch.manual_seed(seed * 1000 + epoch)
        module.train()
        title = f"{schedule.name}, epoch {epoch + 1} of {schedule.epochs}"
        for step, batch in enumerate(progress.track(schedule.draw().split(schedule.batch_size), title)):
            module.zero_grad()
            schedule.loss(batch).backward()
            nn.utils.clip_grad_norm_(parameters, 2.0, foreach=parameters[0].device.type != "mps")
            rate = schedule.learning_rate * learning_rate_share(epoch * steps + step, schedule.epochs * steps)
            _step(parameters, state, rate, schedule.weight_decay)
        loss = validation_loss(module, schedule, seed)
        progress.say(f"{title}: validation loss {loss:.3f}")
        if loss <= state["best loss"] + 1e-6:
            state["best loss"].fill_(loss)
            for number, parameter in enumerate(parameters):
                state[f"best {number}"].copy_(parameter.data)
        state["epoch"] += 1
        if checkpoint and time.monotonic() - saved >= SECONDS_A_CHECKPOINT:
            write_files({checkpoint: safetensors.torch.save(state)})
            saved = time.monotonic()
    for number, parameter in enumerate(parameters):
        parameter.data.copy_(state[f"best {number}"])
    module.zero_grad()
    module.eval()


@torch.no_grad()
def validation_loss(module: nn.Module, schedule: Schedule, seed: int) -> float:
    torch.manual_seed(seed)  # the same negatives every time
    module.eval()
    batches = schedule.validation.split(4 * schedule.batch_size) if len(schedule.validation) else ()
    return sum(float(schedule.loss(batch)) * len(batch) for batch in batches) / max(1, len(schedule.validation))


@torch.no_grad()
def _step(parameters: list[nn.Parameter], state: dict[str, Tensor], rate: float, weight_decay: float) -> None:
    """torch's AdamW as a function, which leaves its state in plain tensors that safetensors can hold."""
    moved = {number: parameter.grad for number, parameter in enumerate(parameters) if parameter.grad is not None}
    now, means, squares, steps = (
        [state[f"{part} {number}"] for number in moved] for part in ("now", "mean", "square", "steps")
    )
    adamw(
        now,
        list(moved.values()),
        means,
        squares,
        [],
        steps,
        fused=True,
        amsgrad=False,
        beta1=0.9,
        beta2=0.999,
        lr=rate,
        weight_decay=weight_decay,
        eps=1e-8,
        maximize=False,
    )


def _restore(state: dict[str, Tensor], checkpoint: Path) -> bool:
    try:
        saved = safetensors.torch.load(checkpoint.read_bytes())
    except (FileNotFoundError, safetensors.SafetensorError):
        return False
    for name, tensor in state.items():
        tensor.copy_(saved[name])
    return True
