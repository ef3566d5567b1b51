"""The learning laws other than descent. Like `descend`, each yields weights epoch by epoch."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import Bounds, minimize

from scorewright.compiled import Floats, Integers
from scorewright.document.network import Singles
from scorewright.neural.backprop import evaluate, gradient_of, layer_of
from scorewright.neural.problem import Problem
from scorewright.neural.ramps import feature_blocks

POPULATION = 40
SURVIVORS = 10
# A generation is judged on a sample of this many rows, so that its cost has a ceiling.
FITNESS_ROWS = 1000
# L-BFGS forgets the curvature between epochs, so each must be long enough to learn it again.
LBFGS_STEPS = 50


def associate(problem: Problem, rows: Integers, _: np.random.Generator) -> Iterator[Singles]:
    """Hebb's law, Δw = η·t·x, or Hopfield's, which looks at the signs of t and x alone.

    Neither looks at the output, so every epoch makes the same change, and only stopping sets the
    weights' size. The target is centred, or the commoner outcome would drown the other.
    """
    signal = np.sign if problem.options.law == "hopfield" else np.asarray
    targets = np.zeros(len(problem.targets))
    targets[rows] = signal(problem.targets[rows] - problem.targets[rows].mean())
    targets[rows] -= targets[rows].mean()
    change, means = np.zeros((2, problem.plan.widths[0]))
    for block, features in feature_blocks(problem.plan.ramps, problem.encoded, rows):
        change += np.einsum("r,rf->f", targets[block], signal(features)) / len(rows)
        means += features.sum(axis=0) / len(rows)
    # By default an epoch moves the weights a fiftieth of a unit length.
    change *= problem.options.rate or 0.02 / (np.linalg.norm(change) or 1.0)
    weights = problem.blank()
    neuron = layer_of(problem.plan, weights, 0)[:, 0]
    while True:
        neuron[:-1] += change
        np.clip(weights, problem.lowest, problem.highest, out=weights)
        neuron[-1] = problem.prior - (neuron[:-1] * means).sum()
        yield weights.copy()


def follow_curvature(
    problem: Problem, rows: Integers, random: np.random.Generator
) -> Iterator[Singles]:
    """L-BFGS on all rows at once. It gets down narrow valleys where descent only crawls."""
    weights, free = problem.start(random), problem.lowest < problem.highest
    bounds = Bounds(problem.lowest[free], problem.highest[free])
    arguments = (problem.plan, weights, problem.encoded, problem.targets, rows)

    def loss_and_gradient(trial: Floats) -> tuple[float, Floats]:
        weights[free] = trial
        return evaluate(*arguments)[1], gradient_of(*arguments)[free]

    limits = {"maxiter": LBFGS_STEPS, "maxcor": 20, "ftol": 0, "gtol": 0}
    while True:
        start = weights[free].astype(float)
        weights[free] = minimize(
            loss_and_gradient, start, jac=True, bounds=bounds, options=limits
        ).x
        yield weights.copy()


def evolve(problem: Problem, rows: Integers, random: np.random.Generator) -> Iterator[Singles]:
    """A genetic search: the fittest survive, and breed by crossover and mutation."""
    population = np.array([problem.start(random) for _ in range(POPULATION)])
    children = population[SURVIVORS:]
    while True:
        sample = random.choice(rows, min(len(rows), FITNESS_ROWS), replace=False)
        losses = [
            evaluate(problem.plan, weights, problem.encoded, problem.targets, sample)[1]
            for weights in population
        ]
        population[:SURVIVORS] = population[np.argsort(losses)[:SURVIVORS]]
        yield population[0].copy()
        for child in children:
            mother, father = population[random.choice(SURVIVORS, 2, replace=False)]
            child[:] = np.where(random.random(len(child)) < 0.5, mother, father)
            # Bold and timid mutations side by side spare us a schedule.
            size = (problem.options.rate or 0.5) * 10 ** random.uniform(-1.5, 0)
            child += size * random.standard_normal(len(child), np.float32)
        np.clip(children, problem.lowest, problem.highest, out=children)
