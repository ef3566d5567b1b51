import numpy as np
import pytest

from scorewright.neural.backprop import (
    backpropagate,
    evaluate,
    forward,
    gradient_of,
    layer_of,
    make_workspace,
)
from scorewright.neural.options import NetworkOptions
from scorewright.neural.ramps import accumulate, feature_blocks
from scorewright.neural.setup import TrainingSetup
from tests.neural.book import INPUTS, book

ROWS = np.arange(3, 150)


def started(**options):
    values, defaulted = book(150)
    setup = TrainingSetup(INPUTS, values, defaulted, NetworkOptions(**options))
    return setup, setup.start(np.random.default_rng(0))


def assert_is_the_slope(gradient, loss, setup, weights):
    free = np.flatnonzero(setup.highest > 0)
    slopes = []
    for at in free:
        nudge = setup.blank()
        nudge[at] = 1e-3
        slopes.append((loss(weights + nudge) - loss(weights - nudge)) / 2e-3)
    assert np.abs(slopes).max() > 0.005
    # A nudge that carries a row over a ReLU's kink is a little off, so few may be.
    assert gradient[free] == pytest.approx(slopes, abs=1e-3)
    assert np.isclose(gradient[free], slopes, atol=5e-5).mean() > 0.9


@pytest.mark.parametrize(
    "options",
    [
        {"hidden": ()},
        {"hidden": (5,), "ramps": 1},
        {"hidden": (18, 3), "activations": ("tanh", "relu")},
        {"hidden": (3, 4, 2), "activations": ("logistic", "linear", "tanh")},
        {"hidden": (3,), "activations": ("tanh",), "numeric_target": True},
        {"hidden": (3,), "activations": ("tanh",), "numeric_target": True, "output": "logistic"},
    ],
    ids=str,
)
def test_gradients_match_finite_differences(options):
    setup, weights = started(**options)
    data = (setup.encoded, setup.targets, ROWS)
    gradient = gradient_of(setup.plan, weights, *data)
    assert_is_the_slope(gradient, lambda w: evaluate(setup.plan, w, *data)[1], setup, weights)


def test_gradients_match_finite_differences_under_dropout():
    setup, weights = started(hidden=(4, 3), activations=("tanh", "relu"))
    plan, work, gradient = setup.plan, make_workspace(setup.plan, len(ROWS)), setup.blank()
    kept = np.random.default_rng(1).choice(np.float32([0, 1.5, 1.5]), 4000)

    def loss(nudged):
        accumulate(plan.ramps, layer_of(plan, nudged, 0), work.table)
        sums = forward(plan, nudged, setup.encoded, ROWS, kept, work)[: len(ROWS), 0]
        return np.mean(np.logaddexp(0, sums.astype(float)) - setup.targets[ROWS] * sums)

    backpropagate(plan, weights, setup.encoded, setup.targets, ROWS, kept, work, gradient)
    assert_is_the_slope(gradient, loss, setup, weights)


def test_the_table_look_up_is_a_weighted_sum_of_the_features():
    setup, weights = started(hidden=())
    [(_, features)] = feature_blocks(setup.plan.ramps, setup.encoded, ROWS)
    neuron = layer_of(setup.plan, weights, 0)[:, 0]
    sums, _ = evaluate(setup.plan, weights, setup.encoded, setup.targets, ROWS)
    assert sums == pytest.approx(features @ neuron[:-1] + neuron[-1], abs=1e-5)
