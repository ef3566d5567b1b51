"""Gradient descent, an epoch at a time: plain, with momentum, or by Adam."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scorewright.compiled import Floats, Integers, fitting_kernel
from scorewright.neural.backprop import Plan, backpropagate, make_workspace, take
from scorewright.neural.encoding import Encoded
from scorewright.neural.problem import Problem
from scorewright.neural.schema import Singles

DROPOUT = 0.15


class Step(NamedTuple):
    rate: float
    momentum: float
    adaptive: bool
    decay: float
    averaging: float


class State(NamedTuple):
    weights: Singles
    average: Singles
    gradient: Singles
    velocity: Singles
    energy: Singles
    lowest: Singles
    highest: Singles


def descend(problem: Problem, rows: Integers, random: np.random.Generator) -> Iterator[Singles]:
    """The weights after each epoch, without end."""
    options = problem.options
    batch = options.batch or (64 if len(rows) < 5000 else 256)
    adam = options.law == "adam"
    step = Step(
        options.rate or (0.002 if adam else 0.05),
        0.9 if options.law in ("adam", "momentum") else 0.0,
        adam,
        0.05 if options.regularise else 0.0,
        max(0.0, 1 - batch / len(rows)) if options.regularise else 0.0,
    )
    weights = problem.start(random)
    blanks = [problem.blank() for _ in range(3)]
    state = State(weights, weights.copy(), *blanks, problem.lowest, problem.highest)
    size = 4 * (batch + 16) * int(problem.plan.widths[1:].max()) * options.regularise
    kept = ((random.random(size) >= DROPOUT) / (1 - DROPOUT)).astype(np.float32)
    steps = 0
    while True:
        offsets = random.integers(0, size // 2 + 1, len(rows))
        order = random.permutation(rows)
        steps = _epoch(
            problem.plan,
            problem.encoded,
            problem.targets,
            order,
            batch,
            kept,
            offsets,
            step,
            state,
            steps,
        )
        yield state.average.copy()


@fitting_kernel
def _epoch(
    plan: Plan,
    encoded: Encoded,
    targets: Floats,
    order: Integers,
    batch: int,
    kept: Singles,
    offsets: Integers,
    step: Step,
    state: State,
    steps: int,
) -> int:
    work = make_workspace(plan, batch)
    batches = -(-len(order) // batch)
    for number in range(batches):
        chosen = order[number * len(order) // batches : (number + 1) * len(order) // batches]
        rows, masks = take(encoded, chosen), kept[offsets[number] :]
        backpropagate(plan, state.weights, rows, targets[chosen], masks, work, state.gradient)
        steps += 1
        _update(step, state, steps)
    return steps


@fitting_kernel
def _update(step: Step, state: State, steps: int) -> None:
    weights, average, gradient, velocity, energy, lowest, highest = state
    rate = step.rate
    if step.adaptive:
        rate *= (1 - step.momentum) * np.sqrt(1 - 0.99**steps) / (1 - step.momentum**steps)
    pace, momentum = np.float32(rate), np.float32(step.momentum)
    shrink, follow = np.float32(1 - step.rate * step.decay), np.float32(1 - step.averaging)
    tiny = np.float32(1e-15)
    for at in range(len(weights)):
        slope = gradient[at]
        move = velocity[at] = momentum * velocity[at] + slope + tiny
        if step.adaptive:
            energy[at] = np.float32(0.99) * energy[at] + np.float32(0.01) * slope * slope + tiny
            move /= np.sqrt(energy[at])
        weights[at] = min(max(shrink * weights[at] - pace * move, lowest[at]), highest[at])
        average[at] += follow * (weights[at] - average[at])
