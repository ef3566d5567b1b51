import pickle
import subprocess
import sys

import numpy as np
import pytest

from scorewright.document.inputs import CategoryInput, NumberInput
from scorewright.neural.network import Perceptron
from scorewright.neural.training import NetworkOptions, Stopping, fit_network
from tests.neural.book import INPUTS, book, random_network

FUNCTIONS = {
    "linear": lambda x: x,
    "relu": lambda x: np.maximum(x, 0),
    "logistic": lambda x: 1 / (1 + np.exp(-x)),
    "tanh": np.tanh,
}
SHAPES = [
    ((1, "linear"),),
    ((40, "relu"), (1, "linear")),
    ((20, "relu"), (7, "tanh"), (1, "linear")),
    ((3, "logistic"), (33, "linear"), (17, "relu"), (5, "logistic"), (1, "logistic")),
]


def plain_outputs(network, values):
    """The format's definition in float64, with every feature written out."""
    columns = []
    for name, encoding in network.inputs.items():
        x = values[list(INPUTS).index(name)]
        if encoding.type == "category":
            features = [x == INPUTS[name].code_of(value) for value in encoding.values]
        else:
            ordinary = ~np.isnan(x) & ~np.isin(x, encoding.special)
            features = [x == code for code in encoding.special] + [
                np.where(ordinary, np.interp(x, encoding.corners, peak), 0)
                for peak in np.eye(len(encoding.corners))
            ]
        columns += [1 - np.sum(features, axis=0), *features]
    signals = np.array(columns).T
    for layer, (weights, biases) in zip(network.layers, network.arrays(), strict=True):
        sums = signals @ weights + biases[:, None]
        signals = FUNCTIONS[layer.activation](sums)
    return FUNCTIONS[layer.activation](sums.mean(axis=0)[:, 0])


@pytest.mark.parametrize("layers", SHAPES)
def test_outputs_match_the_plain_definition_in_any_batch(layers):
    network, values = random_network(layers), book(101)[0]
    values[2, :3] = -1, np.nan, 3
    perceptron = Perceptron(network, INPUTS)
    outputs = perceptron.log_odds(values)
    assert outputs == pytest.approx(plain_outputs(network, values), abs=2e-5)
    for size in (1, 7):
        parts = [perceptron.log_odds(values[:, n : n + size].copy()) for n in range(0, 101, size)]
        assert np.array_equal(np.concatenate(parts), outputs)
    assert np.array_equal(pickle.loads(pickle.dumps(perceptron)).log_odds(values), outputs)
    assert perceptron.log_odds(values[:, :0].copy()).shape == (0,)


@pytest.mark.parametrize("layers", SHAPES)
def test_a_walk_scores_each_mixed_applicant(layers):
    perceptron, values = Perceptron(random_network(layers), INPUTS), book(30)[0]
    reference = np.array([55, 0.4, 1, 0.5])
    values[:, 0] = reference
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(4), (24, 1)), axis=1)
    entries = perceptron.walk(reference, values, orders)
    assert np.array_equal(perceptron.walk(reference, values[:, 9:10].copy(), orders), entries[9:10])
    start = np.repeat(reference[:, None], 30, axis=1)
    for order, walk in zip(orders, entries.transpose(1, 2, 0), strict=True):
        mixed = start.copy()
        stops = [perceptron.log_odds(start), *walk, perceptron.log_odds(values)]
        for step, source in enumerate(order):
            mixed[source] = values[source]
            assert stops[step + 1] == pytest.approx(perceptron.log_odds(mixed), abs=2e-5)
            idle = (values[source] == reference[source]) | (source == 3)
            assert np.array_equal(stops[step + 1][idle], stops[step][idle])


def test_a_walk_longer_than_a_block():
    inputs = {f"x{n}": NumberInput(type="number") for n in range(40)}
    values = np.random.default_rng(0).random((40, 60))
    options = NetworkOptions(hidden=(8, 4), stopping=Stopping(max_epochs=1), regularise=False)
    perceptron = Perceptron(fit_network(inputs, values, values[0].round(), options).network, inputs)
    entries = perceptron.walk(values[:, 0].copy(), values[:, 1:2].copy(), np.arange(40)[None])
    mixed = np.where(np.arange(40)[:, None] <= np.arange(39), values[:, 1:2], values[:, :1])
    assert entries[0, 0] == pytest.approx(perceptron.log_odds(mixed), abs=1e-6)


def test_reordering_and_adding_inputs_categories_and_codes_changes_no_output():
    network, values = random_network(), book(50)[0]
    edited = {
        "home": CategoryInput(type="category", values=("tent", "PARENTS", "rent", "owner")),
        "new": NumberInput(type="number"),
        "debt": INPUTS["debt"],
        "income": NumberInput(type="number", special={"new": -7, "b": -8, "a": -9}),
    }
    moved = np.array([3 - values[2], values[3], values[1], np.nan_to_num(values[0], nan=-7)])
    before = Perceptron(network, INPUTS).log_odds(values)
    assert np.array_equal(Perceptron(network, edited).log_odds(moved), before)


def test_scoring_imports_no_training_code():
    script = "import sys, scorewright.neural.network; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    ours = {name.split(".")[-1] for name in modules if name.startswith("scorewright.neural.")}
    assert ours == {"network", "encoding", "layers", "simd"}
