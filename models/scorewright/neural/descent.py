"""Gradient descent, an epoch at a time: plain, with momentum, or by Adam."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from scorewright.compiled import Floats, Integers, fitting_kernel
from scorewright.neural.backprop import Plan, Workspace, backpropagate, make_workspace
from scorewright.neural.encoding import Encoded
from scorewright.neural.problem import Problem
from scorewright.neural.schema import Singles

K = dict(drop=0.25, wd=0.02, ema=4, lr=0.008, z0=1.5, zd=0.96, z1=0.3, steps=30, bmin=32, bmax=512)


class Step(NamedTuple):
    """How a gradient moves the weights."""

    rate: float
    momentum: float
    adaptive: bool
    decay: float = 0.0
    sparsity: float = 0.0  # each step pulls the features' weights this many rates towards zero
    horizon: float = 1.0  # the steps over which the weights are averaged


class State(NamedTuple):
    weights: Singles
    average: Singles
    gradient: Singles
    velocity: Singles
    energy: Singles  # Adam's running mean of the squared gradient
    lowest: Singles
    highest: Singles


class Epoch(NamedTuple):
    rows: Integers  # in the order of their visit
    cuts: Integers  # where each batch starts, and the end
    kept: Singles  # dropout's factors, which each batch reads from its own offset
    offsets: Integers
    steps_before: int


def descend(problem: Problem, rows: Integers, random: np.random.Generator) -> Iterator[Singles]:
    """The weights after each epoch, without end."""
    options, plan = problem.options, problem.plan
    batch = min(
        options.batch or int(np.clip(len(rows) // K["steps"], K["bmin"], K["bmax"])), len(rows)
    )
    batches = -(-len(rows) // batch)
    cuts = np.arange(batches + 1) * len(rows) // batches
    step = {
        "adam": Step(K["lr"], 0.9, True),
        "momentum": Step(0.05, 0.9, False),
    }.get(options.law, Step(0.2, 0.0, False))
    step = step._replace(rate=float(options.rate or step.rate))
    weights, work = problem.start(random), make_workspace(plan, batch)
    blanks = (problem.blank() for _ in range(4))
    state = State(weights, *blanks, problem.lowest, problem.highest)
    size = 2 * work.signals.shape[1] + 512 if options.regularise else 0
    kept = ((random.random(size) >= K["drop"]) / (1 - K["drop"])).astype(np.float32)
    for number in count():
        if options.regularise:
            evidence = K["z1"] + (K["z0"] - K["z1"]) * K["zd"] ** number
            sparsity = evidence / np.sqrt(batches) * step.adaptive
            step = step._replace(
                decay=K["wd"], sparsity=sparsity, horizon=float(K["ema"] * batches)
            )
        offsets = random.integers(0, size // 2 - 255 if size else 1, batches)
        epoch = Epoch(random.permutation(rows), cuts, kept, offsets, number * batches)
        _run(plan, problem.encoded, problem.targets, epoch, step, state, work)
        yield state.average.copy()


@fitting_kernel
def _run(
    plan: Plan,
    encoded: Encoded,
    targets: Floats,
    epoch: Epoch,
    step: Step,
    state: State,
    work: Workspace,
) -> None:
    for number, offset in enumerate(epoch.offsets):
        rows = epoch.rows[epoch.cuts[number] : epoch.cuts[number + 1]]
        kept = epoch.kept[offset:]
        backpropagate(plan, state.weights, encoded, targets, rows, kept, work, state.gradient)
        _update(step, state, epoch.steps_before + number + 1, plan.widths[0] * plan.widths[1])


@fitting_kernel
def _update(step: Step, state: State, steps: int, feature_weights: int) -> None:
    weights, average, gradient, velocity, energy, lowest, highest = state
    rate = step.rate
    if step.adaptive:  # Kingma and Ba's correction for running means that start at zero.
        rate *= (1 - step.momentum) * np.sqrt(1 - 0.99**steps) / (1 - step.momentum**steps)
    pace, momentum = np.float32(rate), np.float32(step.momentum)
    shrink, pull = np.float32(1 - step.rate * step.decay), np.float32(step.rate * step.sparsity)
    # The average forgets fast at first, so that the random start does not linger in it.
    follow = np.float32(1 / min(step.horizon, 1 + (steps - 1) / 4))
    # Whatever decays towards zero would turn subnormal, which is a hundred times slower.
    tiny = np.float32(1e-15)
    for at in range(len(weights)):
        slope = gradient[at]
        move = velocity[at] = momentum * velocity[at] + slope + tiny
        if step.adaptive:
            energy[at] = np.float32(0.99) * energy[at] + np.float32(0.01) * slope * slope + tiny
            move /= np.sqrt(energy[at])
        weight = shrink * weights[at] - pace * move
        weight -= min(max(weight, -pull), pull) if at < feature_weights else np.float32(0)
        weights[at] = weight = min(max(weight, lowest[at]), highest[at])
        mean = average[at] + follow * (weight - average[at])
        average[at] = mean if abs(mean) > tiny else np.float32(0)
