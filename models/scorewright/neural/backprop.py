"""One member's forward and backward pass. All its weights lie in one flat array."""

from typing import NamedTuple

import numpy as np

from scorewright.compiled import Floats, Integers, fitting_kernel
from scorewright.neural.encoding import Encoded
from scorewright.neural.lanes import LANES, load, spread, store, where_positive
from scorewright.neural.layers import (
    LINEAR,
    LOGISTIC,
    RELU,
    TILE,
    activate,
    activated,
    aligned,
    look_up,
    multiply,
)
from scorewright.neural.ramps import Ramps, accumulate, distribute
from scorewright.neural.schema import Singles


class Plan(NamedTuple):
    """The shape that all members share. Layer n has weights [widths[n] + 1, widths[n + 1]],
    whose last row is its biases."""

    ramps: Ramps
    widths: Integers  # the features, then each layer's units, padded to whole lanes
    starts: Integers  # of each layer in the flat array, and its end
    activations: Integers  # the output's is logistic under log loss
    squared_error: bool


class Workspace(NamedTuple):
    table: Singles
    signals: Singles  # [layers, batch * widest]
    errors: Singles  # the loss's slope at each sum, laid out like the signals
    zeros: Singles


@fitting_kernel
def make_workspace(plan: Plan, batch: int) -> Workspace:
    layers, widest = len(plan.activations), plan.widths[1:].max()
    size = (batch + TILE) * widest
    table = aligned(plan.widths[0] + 1, plan.widths[1])
    return Workspace(table, aligned(layers, size), aligned(layers, size), aligned(1, widest)[0])


@fitting_kernel
def layer_of(plan: Plan, flat: Singles, layer: int) -> Singles:
    return flat[plan.starts[layer] : plan.starts[layer + 1]].reshape(-1, plan.widths[layer + 1])


@fitting_kernel
def _rows_of(plan: Plan, buffers: Singles, layer: int, count: int) -> Singles:
    width = plan.widths[layer + 1]
    return buffers[layer, : (count + TILE) * width].reshape(-1, width)


@fitting_kernel
def _stacked(matrix: Singles) -> Singles:
    return matrix.reshape(1, *matrix.shape)


@fitting_kernel
def forward(
    plan: Plan, weights: Singles, batch: Encoded, kept: Singles, work: Workspace
) -> Singles:
    """The last neuron's sums, from `work.table`. Dropout multiplies signals by `kept`, if any."""
    count = len(batch.rows)
    signals = _rows_of(plan, work.signals, 0, count)
    biases = layer_of(plan, weights, 0)[-1]
    for row in range(count):
        look_up(work.table, biases, batch.rows[row], batch.fractions[row], signals[row])
    for layer in range(1, len(plan.activations)):
        activate(plan.activations[layer - 1], signals, count)
        if len(kept):
            flat, factors = signals.ravel(), kept[layer * LANES :]
            for at in range(flat.size):
                flat[at] *= factors[at]
        matrix, sums = layer_of(plan, weights, layer), _rows_of(plan, work.signals, layer, count)
        multiply(signals, count, _stacked(matrix[:-1]), matrix[-1], sums)
        signals = sums
    return signals[:count, 0]


@fitting_kernel
def loss_and_slope(plan: Plan, sum_: float, target: float) -> tuple[float, float]:
    output = activated(plan.activations[-1], sum_)
    if plan.squared_error:
        return (output - target) ** 2, 2 * (output - target) * _slope(plan.activations[-1], output)
    return max(sum_, 0.0) + np.log1p(np.exp(-abs(sum_))) - target * sum_, output - target


@fitting_kernel
def _slope(activation: int, signal: float) -> float:
    """An activation's derivative, from its value."""
    if activation == LINEAR:
        return 1.0
    if activation == RELU:
        return 1.0 if signal > 0 else 0.0
    return signal * (1 - signal) if activation == LOGISTIC else 1 - signal * signal


@fitting_kernel
def _through_activation(
    activation: int, signals: Singles, kept: Singles, errors: Singles, size: int
) -> None:
    if activation == RELU:
        for at in range(0, size, LANES):
            lanes = where_positive(load(signals, (at,)), load(errors, (at,)))
            store(errors, (at,), lanes * load(kept, (at,)) if len(kept) else lanes)
    else:
        for at in range(size):
            factor = np.float64(kept[at]) if len(kept) else 1.0
            errors[at] *= factor * _slope(activation, signals[at] / factor) if factor else 0.0


@fitting_kernel
def _sum_rows(errors: Singles, count: int, sums: Singles) -> None:
    for unit in range(0, len(sums), LANES):
        lanes = spread(0.0)
        for row in range(count):
            lanes += load(errors, (row, unit))
        store(sums, (unit,), lanes)


@fitting_kernel
def _scatter(batch: Encoded, errors: Singles, gradient: Singles) -> None:
    """The transpose of `layers.look_up`."""
    rows, fractions = batch
    gradient.fill(0)
    for applicant in range(len(rows)):
        for index in range(rows.shape[1]):
            row, fraction = np.int64(rows[applicant, index]), spread(fractions[applicant, index])
            for unit in range(0, gradient.shape[1], LANES):
                error = load(errors, (applicant, unit))
                high = fraction * error
                store(gradient, (row, unit), load(gradient, (row, unit)) + (error - high))
                store(gradient, (row + 1, unit), load(gradient, (row + 1, unit)) + high)


@fitting_kernel
def backpropagate(
    plan: Plan,
    weights: Singles,
    batch: Encoded,
    targets: Floats,
    kept: Singles,
    work: Workspace,
    gradient: Singles,
) -> float:
    """The batch's mean loss, whose gradient goes into `gradient`."""
    count, last = len(targets), len(plan.activations) - 1
    accumulate(plan.ramps, layer_of(plan, weights, 0), work.table)
    sums = forward(plan, weights, batch, kept, work)
    errors, mean_loss = _rows_of(plan, work.errors, last, count), 0.0
    for row in range(count):
        loss, slope = loss_and_slope(plan, np.float64(sums[row]), targets[row])
        mean_loss += loss / count
        errors[row, 0] = slope / count
    for layer in range(last, 0, -1):
        signals, slopes = (
            _rows_of(plan, work.signals, layer - 1, count),
            layer_of(plan, gradient, layer),
        )
        multiply(signals.T, signals.shape[1], _stacked(errors[:count]), work.zeros, slopes)
        _sum_rows(errors, count, slopes[-1])
        transposed = np.ascontiguousarray(layer_of(plan, weights, layer)[:-1].T)
        earlier = _rows_of(plan, work.errors, layer - 1, count)
        multiply(errors, count, _stacked(transposed), work.zeros, earlier)
        _through_activation(
            plan.activations[layer - 1],
            work.signals[layer - 1],
            kept[layer * LANES :],
            work.errors[layer - 1],
            count * signals.shape[1],
        )
        errors = earlier
    slopes = layer_of(plan, gradient, 0)
    _scatter(batch, errors, slopes)
    distribute(plan.ramps, slopes)
    _sum_rows(errors, count, slopes[-1])
    return mean_loss


@fitting_kernel
def evaluate(
    plan: Plan, weights: Singles, encoded: Encoded, targets: Floats, rows: Integers
) -> tuple[Floats, float]:
    """The last neuron's sums for some rows, and their mean loss."""
    size = 64
    work = make_workspace(plan, size)
    accumulate(plan.ramps, layer_of(plan, weights, 0), work.table)
    sums, loss = np.empty(len(rows)), 0.0
    for start in range(0, len(rows), size):
        chosen = rows[start : start + size]
        batch_sums = forward(plan, weights, take(encoded, chosen), work.zeros[:0], work)
        for row in range(len(chosen)):
            sums[start + row] = batch_sums[row]
            loss += loss_and_slope(plan, sums[start + row], targets[chosen[row]])[0]
    return sums, loss / len(rows)


@fitting_kernel
def take(encoded: Encoded, chosen: Integers) -> Encoded:
    shape = (len(chosen), encoded.rows.shape[1])
    rows, fractions = np.empty(shape, np.int32), np.empty(shape, np.float32)
    for row in range(shape[0]):
        for index in range(shape[1]):
            rows[row, index] = encoded.rows[chosen[row], index]
            fractions[row, index] = encoded.fractions[chosen[row], index]
    return Encoded(rows, fractions)
