"""The learning laws other than descent. Like `descend`, each yields weights epoch by epoch."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import Bounds, minimize

from scorewright.compiled import Floats, Integers
from scorewright.document.network import Singles
from scorewright.neural.backprop import layer_of
from scorewright.neural.ramps import feature_blocks
from scorewright.neural.setup import TrainingSetup

POPULATION = 40
SURVIVORS = 10
# A generation is judged on a sample of this many rows, so that its cost has a ceiling.
FITNESS_ROWS = 1000
# L-BFGS forgets the curvature between epochs, so each must be long enough to learn it again.
LBFGS_STEPS = 50


def associate(setup: TrainingSetup, rows: Integers, _: np.random.Generator) -> Iterator[Singles]:
    """Hebb's law, Δw = η·t·x, or Hopfield's, which looks at the signs of t and x alone.

    Neither looks at the output, so every epoch makes the same change, and only stopping sets the
    weights' size. The target is centred, or the commoner outcome would drown the other.
    """
    signal = np.sign if setup.options.law == "hopfield" else np.asarray
    targets = np.zeros(len(setup.targets))
    targets[rows] = signal(setup.targets[rows] - setup.targets[rows].mean())
    targets[rows] -= np.average(targets[rows], weights=setup.plan.row_weights[rows])
    targets *= setup.plan.row_weights
    change, means = np.zeros((2, setup.plan.widths[0]))
    for block, features in feature_blocks(setup.plan.ramps, setup.encoded, rows):
        change += np.einsum("r,rf->f", targets[block], signal(features)) / len(rows)
        means += features.sum(axis=0) / len(rows)
    # By default an epoch moves the weights a fiftieth of a unit length.
    change *= setup.options.rate or 0.02 / (np.linalg.norm(change) or 1.0)
    weights = setup.blank()
    neuron = layer_of(setup.plan, weights, 0)[:, 0]
    while True:
        neuron[:-1] += change
        np.clip(weights, setup.lowest, setup.highest, out=weights)
        neuron[-1] = setup.prior - (neuron[:-1] * means).sum()
        yield weights.copy()


def follow_curvature(
    setup: TrainingSetup, rows: Integers, random: np.random.Generator
) -> Iterator[Singles]:
    """L-BFGS on all rows at once. It gets down narrow valleys where descent only crawls."""
    weights, free = setup.start(random), setup.lowest < setup.highest
    bounds = Bounds(setup.lowest[free], setup.highest[free])

    def loss_and_gradient(trial: Floats) -> tuple[float, Floats]:
        weights[free] = trial
        return setup.evaluate(weights, rows)[1], setup.gradient(weights, rows)[free]

    limits = {"maxiter": LBFGS_STEPS, "maxcor": 20, "ftol": 0, "gtol": 0}
    while True:
        start = weights[free].astype(float)
        weights[free] = minimize(
            loss_and_gradient, start, jac=True, bounds=bounds, options=limits
        ).x
        yield weights.copy()


def evolve(setup: TrainingSetup, rows: Integers, random: np.random.Generator) -> Iterator[Singles]:
    """A genetic search: the fittest survive, and breed by crossover and mutation."""
    population = np.array([setup.start(random) for _ in range(POPULATION)])
    children = population[SURVIVORS:]
    while True:
        sample = random.choice(rows, min(len(rows), FITNESS_ROWS), replace=False)
        losses = [setup.evaluate(weights, sample)[1] for weights in population]
        population[:SURVIVORS] = population[np.argsort(losses)[:SURVIVORS]]
        yield population[0].copy()
        for child in children:
            mother, father = population[random.choice(SURVIVORS, 2, replace=False)]
            child[:] = np.where(random.random(len(child)) < 0.5, mother, father)
            # Bold and timid mutations side by side spare us a schedule.
            size = (setup.options.rate or 0.5) * 10 ** random.uniform(-1.5, 0)
            child += size * random.standard_normal(len(child), np.float32)
        np.clip(children, setup.lowest, setup.highest, out=children)
