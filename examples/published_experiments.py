"""Three classic experiments, run with Scorewright's own network: XOR and two Hénon maps.

Usage: python examples/published_experiments.py
"""

from dataclasses import replace

import numpy as np

from scorewright.document.inputs import NumberInput
from scorewright.neural.network import Perceptron
from scorewright.neural.training import NetworkOptions, Stopping, fit_network

INPUTS = {"x": NumberInput(type="number"), "y": NumberInput(type="number")}
STEPS, TRAINING_STEPS = 306, 153
STARTS = 5
# Test RMSE of a 2-2-1 logistic network, and of linear regression.
PUBLISHED = {"Hénon map": (0.0281, 0.2112), "Noisy Hénon map": (0.0225, 0.1796)}

# One plain perceptron: each input is a straight line, and no row is held out.
TEXTBOOK = NetworkOptions(
    hidden=(2,),
    activations=("logistic",),
    ramps=1,
    folds=1,
    law="lbfgs",
    stopping=Stopping(loss_below=1e-5, loss_change_below=1e-7, max_epochs=20),
)


def best_of_starts(values, target, options):
    """The network with the least training loss."""
    fits = [fit_network(INPUTS, values, target, replace(options, seed=n)) for n in range(STARTS)]
    return Perceptron(min(fits, key=lambda fit: fit.report.training_loss).network, INPUTS)


def xor_cases_right(hidden):
    values, target = np.array([[0.0, 0, 1, 1], [0, 1, 0, 1]]), np.array([0.0, 1, 1, 0])
    log_odds = best_of_starts(values, target, replace(TEXTBOOK, hidden=hidden)).log_odds(values)
    return int(((log_odds > 0) == target).sum())


def henon_series(noisy):
    """The points [x and y, steps], each scaled to 0..1, once the orbit is on its attractor."""
    random = np.random.default_rng(0)
    points = [(0.0, 0.0)]
    for _ in range(100 + STEPS):
        x, y = points[-1]
        next_y = 0.15 * x + 0.5 * random.uniform(-0.1, 0.1) if noisy else 0.3 * x
        points.append((1 - 1.4 * x * x + y, next_y))
    series = np.array(points[-STEPS - 1 :]).T
    return (series - series.min(axis=1, keepdims=True)) / np.ptp(series, axis=1, keepdims=True)


def henon_error(noisy, **changes):
    """The test RMSE of predicting the next x."""
    series = henon_series(noisy)
    training, test = np.hsplit(series[:, :-1], [TRAINING_STEPS])
    known, unknown = np.split(series[0, 1:], [TRAINING_STEPS])
    network = best_of_starts(training, known, replace(TEXTBOOK, numeric_target=True, **changes))
    return float(np.sqrt(np.mean((network.log_odds(test.copy()) - unknown) ** 2)))


def main():
    print(f"XOR, no hidden layer: {xor_cases_right(())} of 4 right")
    print(f"XOR, one hidden layer: {xor_cases_right((2,))} of 4 right")
    for noisy, (name, (network, line)) in enumerate(PUBLISHED.items()):
        print(f"{name}, test RMSE")
        print(f"  linear regression       {henon_error(noisy, hidden=()):.4f}  published {line}")
        logistic = henon_error(noisy, output="logistic")
        print(f"  2-2-1, logistic output  {logistic:.4f}  published {network}")
        print(f"  2-2-1, linear output    {henon_error(noisy):.4f}")


if __name__ == "__main__":
    main()
