"""The network against the paper's equations, worked out with plain loops."""

import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from rama_obo.engine.networks.attention import CodeAttention, Span, mutual_attention
from rama_obo.engine.networks.rama import Positions, Rama
from rama_obo.engine.settings import INTERACTIONS, PRESETS, SELECTED
from rama_obo.engine.text.encoder import DEFINITION, LABEL, PADDING, SPECIAL
from rama_obo.engine.training.loop import Schedule, learning_rate_share, optimize
from rama_obo.engine.training.losses import ranking_loss

WIDTH = 8
SMALL = replace(PRESETS["paper"], width=WIDTH, codes=3, heads=2)
LENGTHS = [(2, 5), (1, 3), (3, 6), (2, 2), (1, 4)]  # label and definition tokens: query, parent, child, two siblings


def softmax(values):
    powers = np.exp(np.array(values) - max(values))
    return powers / powers.sum()


def by_hand_mutual(q, u, v):
    w = np.array([[math.tanh(row @ u @ column) for column in v] for row in q])
    return softmax(w.mean(1)) @ q, softmax(w.mean(0)) @ v


def by_hand_codes(codes, tokens):
    return np.array([softmax([code @ token for token in tokens]) @ tokens for code in codes])


def span(rows):
    return Span(torch.tensor([rows]), torch.ones(1, len(rows), dtype=torch.bool))


def test_mutual_attention_on_numbers_small_enough_to_follow():
    # U = I, so W = tanh([[1, 0], [0, 0]]): both row means and both column means are (tanh(1) / 2, 0).
    query, anchor = span([[1.0, 0.0], [0.0, 0.0]]), span([[1.0, 0.0], [0.0, 2.0]])
    found = mutual_attention(query, anchor, keys=query.states)
    first = 1 / (1 + math.exp(-math.tanh(1) / 2))
    assert found.ours[0].tolist() == pytest.approx([first, 0])
    assert found.theirs[0].tolist() == pytest.approx([first, 2 * (1 - first)])


def test_code_attention_on_numbers_small_enough_to_follow():
    attention = CodeAttention(1, 2)
    attention.codes.data = torch.tensor([[math.log(3), 0.0]])
    assert attention(span([[1.0, 0.0], [0.0, 4.0]]))[0, 0].tolist() == pytest.approx([0.75, 1.0])


def texts(padding=0):
    """Token states and parts of the five concepts, with noise where there is padding."""
    parts = torch.full((len(LENGTHS), 12 + padding), PADDING)
    for row, (label, definition) in enumerate(LENGTHS):
        own = [SPECIAL, *[LABEL] * label, SPECIAL, *[DEFINITION] * definition, SPECIAL]
        parts[row, : len(own)] = torch.tensor(own)
    states = torch.randn(len(LENGTHS), 40, 6, generator=torch.Generator().manual_seed(1))[:, : parts.shape[1]]
    return states.where((parts != PADDING)[..., None], torch.randn(states.shape) * 9), parts


def network(settings):
    torch.manual_seed(0)
    rama = Rama(settings, state_width=6).eval()
    for parameter in rama.parameters():
        parameter.data += torch.randn_like(parameter) / 3
    return rama


def scores(rama, rows, padding=0):
    states, parts = texts(padding)
    rows = torch.tensor(rows)
    with torch.no_grad():
        return rama(lambda n: (states[n], parts[n]), Positions(*rows.T[:3], rows[:, 3:])).tolist()


class ByHand:
    """Section 3 of the paper, for one position."""

    def __init__(self, rama):
        self.settings = rama.settings
        self.weights = {name: value.double().numpy() for name, value in rama.state_dict().items()}
        states, parts = (tensor.numpy() for tensor in texts())
        states = self.norm(states @ self.weights["narrow.0.weight"].T, "narrow.1")
        self.parts = [
            {"t": own[part == LABEL], "d": own[part == DEFINITION]} for own, part in zip(states, parts, strict=True)
        ]
        codes = self.weights["code_attention.codes"]
        self.codes = [by_hand_codes(codes, own[part != PADDING]) for own, part in zip(states, parts, strict=True)]

    def linear(self, x, name):
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def norm(self, x, name):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
        return x * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def mlp(self, vectors, name):
        return self.linear(self.linear(np.concatenate(vectors), f"{name}.0").clip(0), f"{name}.2")

    def aware(self, role, anchor):
        found = []
        for name in (name for name in self.settings.interactions if name[3] == role):
            ours, theirs = self.parts[0][name[1]], self.parts[anchor][name[4]]
            if role == "c" and self.settings.unification:  # the child is the query of a parent interaction
                found += by_hand_mutual(theirs, self.weights[f"matrices.q{name[4]}-p{name[1]}"], ours)[::-1]
            else:
                found += by_hand_mutual(ours, self.weights[f"matrices.{name}"], theirs)
        return found

    def transformer(self, vectors):
        x = np.array([self.weights["cls"], *vectors])
        for place, i in np.ndindex(x.shape):
            x[place, i] += (math.cos if i % 2 else math.sin)(place / 10_000 ** (i // 2 * 2 / WIDTH))
        for layer in ("parent_child.layers.0", "parent_child.layers.1"):
            packed = (
                x @ self.weights[f"{layer}.self_attn.in_proj_weight"].T
                + self.weights[f"{layer}.self_attn.in_proj_bias"]
            )
            heads = zip(*(np.split(part, 2, 1) for part in np.split(packed, 3, 1)), strict=True)
            attended = np.hstack([[softmax(k @ row / math.sqrt(WIDTH / 2)) @ v for row in q] for q, k, v in heads])
            x = self.norm(x + self.linear(attended, f"{layer}.self_attn.out_proj"), f"{layer}.norm1")
            x = self.norm(
                x + self.linear(self.linear(x, f"{layer}.linear1").clip(0), f"{layer}.linear2"), f"{layer}.norm2"
            )
        return x[0]

    def score(self):
        query, parent, child, *_ = self.codes
        relations = [
            self.transformer([*parent, *query, *self.aware("p", 1)]),
            self.transformer([*query, *child, *self.aware("c", 2)]),
        ]
        for sibling in (3, 4):
            first = self.codes[sibling][0]
            relations.append(self.mlp([query[0], first, *self.aware("s", sibling), abs(first - query[0])], "sibling"))
        return self.mlp(relations, "score")[0]


@pytest.mark.parametrize("unification", [True, False])
@pytest.mark.parametrize("interactions", [SELECTED, INTERACTIONS, (), ("qd-ct",)])
def test_the_whole_score(interactions, unification):
    rama = network(replace(SMALL, interactions=interactions, unification=unification))
    assert scores(rama, [[0, 1, 2, 3, 4]]) == pytest.approx([ByHand(rama).score()], abs=1e-4)


@pytest.mark.parametrize(
    ("interactions", "unification", "matrices"),
    [(SELECTED, True, 3), (SELECTED, False, 4), (INTERACTIONS, True, 8), (INTERACTIONS, False, 12), ((), True, 0)],
)
def test_unification_shares_matrices(interactions, unification, matrices):
    assert len(network(replace(SMALL, interactions=interactions, unification=unification)).matrices) == matrices


def test_padding_and_batch_size_change_no_score():
    rama, rows = network(SMALL), [[0, 1, 2, 3, 4], [3, 1, 1, 0, 2], [4, 2, 0, 1, 1], [0, 1, 4, 3, 4]]
    alone = [scores(rama, [row])[0] for row in rows]
    assert len(set(alone)) == len(rows)
    assert scores(rama, rows, padding=20) == pytest.approx(alone, abs=1e-5)


def test_right_answers_do_not_compete_in_the_ranking_loss():
    logits, right = torch.tensor([[3.0, 3.0, 1.0]]).log(), torch.tensor([[True, True, False]])
    assert ranking_loss(logits, right).item() == pytest.approx(-math.log(3 / 4))


def test_the_learning_rate_warms_up_over_a_tenth_of_the_steps():
    assert [learning_rate_share(step, 100) for step in (0, 4, 9, 10, 55)] == pytest.approx([0.1, 0.5, 1, 1, 0.5])


def test_the_epoch_with_the_best_validation_loss_is_kept():
    module, seen = torch.nn.Linear(1, 1, bias=False), []
    module.weight.data.zero_()

    def loss(rows):
        """Training pulls the weight towards 9, but validation wants it at 1."""
        if not module.training:
            seen.append(module.weight.item())
        return (module.weight.sum() - (9 if module.training else 1)) ** 2

    optimize(module, Schedule("toy", 10, 0.5, 0, 1, 1, lambda: torch.arange(1), loss, torch.arange(1)), seed=0)
    assert seen[-1] > 2
    assert module.weight.item() == min(seen, key=lambda weight: abs(weight - 1))
