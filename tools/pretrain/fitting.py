"""What the fits share."""

import torch

from rama_obo.engine.training.loop import Schedule, optimize


def family_weights(sizes, power=0.25):
    """Terms that go under the same parent are right or wrong together, so a family counts for less than its rows."""
    return sizes.float() ** -power


def fit(module, loss, weights, steps, batch_size, learning_rate, weight_decay, seed=0):
    """One long epoch of examples that are drawn by their `weights`."""
    size = steps * batch_size
    draw = lambda: torch.multinomial(weights, size, replacement=True)  # noqa: E731
    optimize(module, Schedule("Fit", 1, learning_rate, weight_decay, batch_size, size, draw, loss, weights[:0]), seed)


def minimize(loss, size):
    """The few weights [size] for which `loss` is least."""
    weights = torch.zeros(size, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def step():
        optimizer.zero_grad()
        (total := loss(weights)).backward()
        return total

    optimizer.step(step)
    return weights.detach()
