"""Gradient descent, an epoch at a time: plain, with momentum, or by Adam."""

import math
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from scorewright.compiled import Floats, Integers, kernel
from scorewright.document.network import MAX_LAYERS, Singles
from scorewright.neural.backprop import Plan, Workspace, backpropagate, make_workspace
from scorewright.neural.encoding import Encoded
from scorewright.neural.setup import TrainingSetup
from scorewright.neural.simd import LANES

# An epoch has about this many steps, so that the schedule below means the same for any data.
STEPS = 30
SMALLEST_BATCH, LARGEST_BATCH = 32, 512
DROPOUT_ROWS = 20_000  # Past this many rows there is less need of dropout.
AVERAGED_EPOCHS = 4
# A weight leaves zero only if its gradient is this many standard errors from zero. The bar starts
# high and eases each epoch, like a lasso path, so stopping picks how sparse the network is.
FIRST_BAR, LAST_BAR = 1.5, 0.3
# Little data is often best served by many small weights, so it starts gently and with a lower bar.
GENTLE_START, GENTLE_EPOCHS, GENTLE_ROWS = 0.15, 10, 30_000


class Regularisation(NamedTuple):
    dropout: float  # the share of hidden signals that each step drops
    decay: float
    easing: float  # of the bar, in each epoch
    pace: float  # the share of the law's usual rate


# An adjustment is already held back by its limit, so it needs less, and makes finer steps.
_ALONE, _ADJUSTING = Regularisation(0.25, 0.02, 0.96, 1), Regularisation(0.12, 0.005, 0.9, 0.75)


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
    lowest: Singles
    highest: Singles
    average: Singles
    gradient: Singles
    velocity: Singles
    energy: Singles  # Adam's running mean of the squared gradient


class Epoch(NamedTuple):
    rows: Integers  # in the order of their visit
    cuts: Integers  # where each batch starts, and the end
    kept: Singles  # dropout's factors, which each batch reads from its own offset
    offsets: Integers
    steps_before: int


_STEPS = {"adam": Step(0.008, 0.9, True), "momentum": Step(0.05, 0.9, False)}
_PLAIN = Step(0.2, 0.0, False)


def descend(setup: TrainingSetup, rows: Integers, random: np.random.Generator) -> Iterator[Singles]:
    """The weights after each epoch, without end."""
    options, plan = setup.options, setup.plan
    batch = options.batch or min(max(len(rows) // STEPS, SMALLEST_BATCH), LARGEST_BATCH)
    batches = -(-len(rows) // batch)
    cuts = np.arange(batches + 1) * len(rows) // batches
    law = _STEPS.get(options.law, _PLAIN)
    strength = _ADJUSTING if len(plan.offsets) else _ALONE
    law = law._replace(rate=float(options.rate or law.rate * strength.pace))
    work = make_workspace(plan, min(batch, len(rows)))
    blanks = (setup.blank() for _ in range(4))
    state = State(setup.start(random), setup.lowest, setup.highest, *blanks)
    # Drawing dropout afresh would cost more than the step, so batches read a pool at an offset.
    span = work.signals.shape[1] + MAX_LAYERS * LANES if options.regularise else 0
    dropout = strength.dropout * min(1.0, math.sqrt(DROPOUT_ROWS / len(rows)))
    kept = ((random.random(2 * span) >= dropout) / (1 - dropout)).astype(np.float32)
    for number in count():
        step = law
        if options.regularise:
            step = _regularised(law, strength, number, batches, len(rows))
        offsets = random.integers(0, span + 1, batches)
        epoch = Epoch(random.permutation(rows), cuts, kept, offsets, number * batches)
        _run(plan, setup.encoded, setup.targets, epoch, step, state, work)
        yield state.average.copy()


def _regularised(law: Step, strength: Regularisation, epoch: int, batches: int, rows: int) -> Step:
    step = law._replace(decay=strength.decay, horizon=float(AVERAGED_EPOCHS * batches))
    if not law.adaptive:
        return step
    gentle_epochs = min(GENTLE_EPOCHS, GENTLE_ROWS / rows)
    vigour = GENTLE_START ** max(0.0, 1 - epoch / gentle_epochs)
    bar = LAST_BAR + (FIRST_BAR - LAST_BAR) * strength.easing ** max(0.0, epoch - gentle_epochs)
    # Adam divides a gradient by its noise in one batch, which is √batches standard errors.
    return step._replace(rate=law.rate * vigour, sparsity=bar * math.sqrt(vigour / batches))


@kernel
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


@kernel
def _update(step: Step, state: State, steps: int, feature_weights: int) -> None:
    weights, lowest, highest, average, gradient, velocity, energy = state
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
        average[at] = np.float32(0) if abs(mean) < tiny else mean
