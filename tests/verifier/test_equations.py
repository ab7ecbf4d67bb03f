"""The paper's equations, against values worked out by hand or by a general optimiser."""

import math

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from rama_obo.verifier import kernel, projection, rules, scoring, transduction
from rama_obo.verifier.pairs import Pair
from rama_obo.verifier.words import parse


def random_units(n, d, seed):
    return torch.nn.functional.normalize(torch.randn(n, d, generator=torch.Generator().manual_seed(seed)), dim=1)


def test_projection_is_least_squares_with_rows_added_for_the_ridge():
    x, y = random_units(5000, 4, 0), random_units(5000, 4, 1)
    expected = np.linalg.lstsq(np.vstack([x, 30 * np.eye(4)]), np.vstack([y, np.zeros((4, 4))]), rcond=None)[0]
    assert projection.fit(x, y, ridge=900).numpy() == pytest.approx(expected, abs=1e-6)


def test_score_and_confidence_by_hand():
    is_a, not_is_a = torch.tensor([[3.0, 3.0], [0, 0]]), torch.zeros(2, 2)  # distances from (3, 4) of 1 and 5
    pair = torch.tensor([[1.0, 0]]), torch.tensor([[3.0, 4]])
    assert torch.cat(projection.predict(is_a, not_is_a, *pair)).tolist() == pytest.approx([math.tanh(4), 0.8])
    assert torch.cat(projection.predict(not_is_a, is_a, *pair)).tolist() == pytest.approx([-math.tanh(4), 0.8])


def test_a_lone_pair_by_hand():
    # F minimises 0.25 (F - 0.2)² + (F - 0.9)² + (0.1 + 0.15) F², so F = (0.05 + 0.9) / 1.5.
    arguments = (torch.tensor(values) for values in ([[1.0]], [0.2], [0.5], [0.9]))
    assert transduction.solve_block(*arguments, mu1=0.2, mu2=0.3).item() == pytest.approx(0.95 / 1.5)


@settings(max_examples=30)
@given(st.integers(1, 12), st.integers(2, 8), st.integers(0, 1000), st.sampled_from([1e-4, 1e-2, 1.0]))
def test_a_block_minimises_the_papers_objective(n, d, seed, mu):
    """Where Σ is singular, Fᵀ Σ⁻¹ F is finite only within its range, and is given there by the pseudo-inverse."""
    chance = np.random.default_rng(seed)
    x = random_units(n, d, seed).double()
    s, w = torch.tensor(chance.uniform(-1, 1, n)), torch.tensor(chance.uniform(0.02, 1, n))
    rule = torch.tensor(chance.choice([0, 0, 0.6, -0.95], n))
    sigma = x @ x.T
    inverse = torch.linalg.pinv(sigma, rtol=1e-12)

    def objective(f):
        r = torch.where(rule > 0, torch.maximum(f, rule), torch.where(rule < 0, -torch.maximum(-f, -rule), f))
        return (w * (f - s)).square().sum() + (f - r).square().sum() + mu / 2 * (f @ inverse @ f) + mu / 2 * (f @ f)

    free = torch.zeros(d, dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([free], max_iter=500, tolerance_change=1e-16, line_search_fn="strong_wolfe")

    def step():
        optimiser.zero_grad()
        (value := objective(x @ free)).backward()
        return value

    optimiser.step(step)
    assert transduction.solve_block(x, s, w, rule, mu, mu).tolist() == pytest.approx((x @ free).tolist(), abs=2e-3)


@pytest.mark.parametrize(
    ("text", "head", "modifiers"),
    [
        ("salt lake", "lake", ("salt",)),
        ("cancer of the skin", "cancer", ("of", "the", "skin")),
        ("spinocerebellar ataxia 12", "ataxia", ("spinocerebellar", "12")),
        ("bass (fish)", "bass", ("fish",)),
        ("书画家", "画家", ("书",)),
        ("自然科学", "科学", ("自然",)),
        ("动物园管理员", "园管理员", ("动物",)),
        ("孙燕姿", "孙燕姿", ()),
        ("???", "???", ()),
    ],
)
def test_heads(text, head, modifiers):
    assert parse(text, {"画家", "书画家", "科学", "自然科学", "动物"}) == (head, modifiers)


def test_rules_and_their_rates_by_hand():
    examples = {
        Pair("salt lake", "lake"): True,
        Pair("soda lake", "lake"): True,
        Pair("lake", "salt lake"): False,
        Pair("lake", "lake shore"): False,
        Pair("tax", "politics"): False,
        Pair("lobbying", "politics"): True,
    }
    asked = [Pair("ice lake", "lake"), Pair("ice", "ice lake"), Pair("vote", "politics"), Pair("pond", "lake")]
    phrases = {text: parse(text, ()) for pair in [*examples, *asked] for text in pair}
    matches = rules.match(examples, asked, phrases, {"politics"})
    rates = rules.rates(matches[:6], torch.tensor([1.0, 1, -1, -1, -1, 1]))
    assert rates.tolist() == pytest.approx([2 / 3, 1, 1 / 2])
    assert rules.targets(matches[6:], rates).tolist() == pytest.approx([2 / 3, -1, 0, 0])


def test_thematic_words_are_learned_without_a_pairs_own_label():
    examples = {Pair(child, "world politics"): False for child in "abc"} | {Pair("d", "art"): False}
    asked = [Pair("e", "local politics"), Pair("e", "art")]
    phrases = {text: parse(text, ()) for pair in [*examples, *asked] for text in pair}
    assert rules.match(examples, asked, phrases, None)[:, 2].tolist() == [False] * 4 + [True, False]


def test_solving_by_blocks_equals_solving_the_whole():
    pairs = [Pair(f"c{i}", f"p{i % 3}") for i in range(15)]
    examples = {pair: i % 2 == 0 for i, pair in enumerate(pairs[:10])}
    problem = scoring.Problem(examples, pairs[10:], lambda texts: random_units(len(texts), 6, 0), thematic=set())
    vector = dict(zip(problem.texts, problem.vectors.double().numpy(), strict=True))
    x, y = (np.array([vector[pair[side]] for pair in pairs]) for side in (0, 1))
    near, far = (
        np.linalg.norm(x @ np.linalg.inv(x[k].T @ x[k] + 1e-3 * np.eye(6)) @ x[k].T @ y[k] - y, axis=1)
        for k in (slice(0, 10, 2), slice(1, 10, 2))
    )
    s = np.r_[[1, -1] * 5, np.tanh(far - near)[10:]]
    w = np.diag(np.r_[[1] * 10, (abs(far - near) / np.maximum(far, near))[10:]])
    sigma = x @ x.T * np.array([[a.parent == b.parent for a in pairs] for b in pairs])
    final = np.linalg.solve(2 * w @ w + 1e-4 * np.linalg.inv(sigma) + 1e-4 * np.eye(15), 2 * w @ w @ s)
    assert scoring.initial(problem) == pytest.approx(s[10:], abs=2e-4)
    assert scoring.published(problem) == pytest.approx(final[10:], abs=2e-4)


def test_shared_spelling_by_hand():
    # "salt lake" has the grams salt, lake, salt-lake and lake-end; "lake" has two of them.
    shared = kernel.shared_spelling(["salt lake", "湖"], ["lake", "salt lake", "盐湖"])
    assert shared.flatten().tolist() == pytest.approx([2 / 8**0.5, 1, 0, 0, 0, 2 / 8**0.5])


@pytest.mark.parametrize("distinct_parents", [1, 40])
def test_blocks_are_bounded_and_answer_every_pair_once(monkeypatch, distinct_parents):
    monkeypatch.setattr(kernel, "BLOCK", 100)
    pairs = torch.stack([torch.arange(3000) % 500, torch.arange(3000) % distinct_parents], dim=1)
    likeness = kernel.Kernel([""] * 500, random_units(500, 8, 0), pairs, torch.zeros(3000, 1))
    blocks = list(likeness.blocks(torch.arange(2500), torch.arange(2500, 3000)))
    assert all(50 <= len(known) <= 100 for known, _ in blocks)
    assert sorted(torch.cat([asked for _, asked in blocks]).tolist()) == list(range(2500, 3000))
