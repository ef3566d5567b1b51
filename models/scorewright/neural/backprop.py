"""One member's forward and backward pass. All its weights lie in one flat array."""

from typing import NamedTuple

import numpy as np

from scorewright.compiled import Floats, Integers, inlined, kernel
from scorewright.document.network import Singles
from scorewright.neural.encoding import Encoded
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
from scorewright.neural.simd import LANES, load, spread, store, total, where_positive

# Rows that go through the layers together when there is no batch size to keep to.
CHUNK = 64


class Plan(NamedTuple):
    """The shape that all members share. Layer n has weights [widths[n] + 1, widths[n + 1]],
    whose last row is its biases."""

    ramps: Ramps
    widths: Integers  # the features, then each layer's units, padded to whole lanes
    starts: Integers  # of each layer in the flat array, and its end
    activations: Integers  # the output's is logistic under log loss
    squared_error: bool
    offsets: Floats  # for an adjustment, the log-odds that each row starts from; otherwise empty
    limit: float  # the most that an adjustment may add to them, or take away
    row_weights: Floats  # of each row's loss, with a mean of 1


class Workspace(NamedTuple):
    table: Singles
    signals: Singles  # [layers, batch * widest]
    errors: Singles  # the loss's slope at each sum, laid out like the signals
    zeros: Singles


def make_workspace(plan: Plan, batch: int) -> Workspace:
    layers, widest = len(plan.activations), int(plan.widths[1:].max())
    size = (batch + TILE) * widest
    table = aligned(plan.widths[0] + 1, plan.widths[1])
    return Workspace(table, aligned(layers, size), aligned(layers, size), aligned(1, widest)[0])


@kernel
def layer_of(plan: Plan, flat: Singles, layer: int) -> Singles:
    return flat[plan.starts[layer] : plan.starts[layer + 1]].reshape(-1, plan.widths[layer + 1])


@kernel
def _rows_of(plan: Plan, buffers: Singles, layer: int, count: int) -> Singles:
    width = plan.widths[layer + 1]
    return buffers[layer, : (count + TILE) * width].reshape(-1, width)


@kernel
def _stacked(matrix: Singles) -> Singles:
    return matrix.reshape(1, *matrix.shape)


@kernel
def _transposed(matrix: Singles) -> Singles:
    result = np.empty((1, matrix.shape[1], matrix.shape[0]), np.float32)
    for row in range(matrix.shape[0]):
        for column in range(matrix.shape[1]):
            result[0, column, row] = matrix[row, column]
    return result


@inlined
def _look_up_rows(
    table: Singles, biases: Singles, encoded: Encoded, rows: Integers, sums: Singles
) -> None:
    for entry, row in enumerate(rows):
        look_up(table, biases, encoded.rows[row], encoded.fractions[row], sums[entry])


@kernel
def _output_weights(matrix: Singles) -> Singles:
    """The last layer has one unit, so its lanes run along the signals and not across the units."""
    weights = np.empty(len(matrix) - 1, np.float32)
    for source in range(len(weights)):
        weights[source] = matrix[source, 0]
    return weights


@inlined
def _to_output(
    signals: Singles, count: int, weights: Singles, bias: np.float32, sums: Singles
) -> None:
    for entry in range(count):
        lanes = spread(0.0)
        for unit in range(0, len(weights), LANES):
            lanes += load(signals, (entry, unit)) * load(weights, (unit,))
        sums[entry, 0] = bias + total(lanes)


@inlined
def _from_output(
    signals: Singles,
    count: int,
    weights: Singles,
    errors: Singles,
    slopes: Singles,
    earlier: Singles,
) -> None:
    """The slopes of the output's weights, and the errors of the layer before it."""
    for unit in range(0, len(weights), LANES):
        lanes, own = spread(0.0), load(weights, (unit,))
        for entry in range(count):
            error = spread(errors[entry, 0])
            lanes += error * load(signals, (entry, unit))
            store(earlier, (entry, unit), error * own)
        store(slopes, (unit,), lanes)


@kernel
def forward(
    plan: Plan, weights: Singles, encoded: Encoded, rows: Integers, kept: Singles, work: Workspace
) -> Singles:
    """The last layer's sums, from `work.table`. Dropout multiplies signals by `kept`, if any."""
    count = len(rows)
    signals = _rows_of(plan, work.signals, 0, count)
    _look_up_rows(work.table, layer_of(plan, weights, 0)[-1], encoded, rows, signals)
    for layer in range(1, len(plan.activations)):
        activate(plan.activations[layer - 1], signals, count)
        if len(kept):
            flat, factors = work.signals[layer - 1], kept[layer * LANES :]
            for at in range(count * signals.shape[1]):
                flat[at] *= factors[at]
        matrix, sums = layer_of(plan, weights, layer), _rows_of(plan, work.signals, layer, count)
        if layer < len(plan.activations) - 1:
            multiply(signals, count, _stacked(matrix[:-1]), matrix[-1], sums)
        else:
            _to_output(signals, count, _output_weights(matrix), matrix[-1, 0], sums)
        signals = sums
    return signals


@inlined
def _adjusted(plan: Plan, sum_: float, row: int) -> tuple[float, float]:
    """What the last activation is given, and how fast that moves with the sum."""
    if not len(plan.offsets):
        return sum_, 1.0
    share = 1 - 2 / (1 + np.exp(2 * sum_ / plan.limit))  # tanh, at a third of its cost
    return plan.offsets[row] + plan.limit * share, 1 - share * share


@inlined
def _total_loss(plan: Plan, sums: Singles, targets: Floats, rows: Integers) -> float:
    found = 0.0
    for entry, row in enumerate(rows):
        sum_, _ = _adjusted(plan, np.float64(sums[entry, 0]), row)
        if plan.squared_error:
            loss = (activated(plan.activations[-1], sum_) - targets[row]) ** 2
        else:
            loss = max(sum_, 0.0) + np.log(1 + np.exp(-abs(sum_))) - targets[row] * sum_
        found += plan.row_weights[row] * loss
    return found


@inlined
def _output_errors(
    plan: Plan, sums: Singles, targets: Floats, rows: Integers, errors: Singles
) -> None:
    """The slope of the rows' mean loss at each one's sum."""
    for entry, row in enumerate(rows):
        sum_, slope = _adjusted(plan, np.float64(sums[entry, 0]), row)
        output = activated(plan.activations[-1], sum_)
        if plan.squared_error:
            slope *= 2 * _slope(plan.activations[-1], output)
        errors[entry, 0] = plan.row_weights[row] * slope * (output - targets[row]) / len(rows)


@kernel
def _slope(activation: int, signal: float) -> float:
    """An activation's derivative, from its value."""
    if activation == LINEAR:
        return 1.0
    if activation == RELU:
        return 1.0 if signal > 0 else 0.0
    return signal * (1 - signal) if activation == LOGISTIC else 1 - signal * signal


@kernel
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


@kernel
def _sum_rows(errors: Singles, count: int, sums: Singles) -> None:
    for unit in range(0, len(sums), LANES):
        lanes = spread(0.0)
        for row in range(count):
            lanes += load(errors, (row, unit))
        store(sums, (unit,), lanes)


@kernel
def _scatter(encoded: Encoded, applicants: Integers, errors: Singles, gradient: Singles) -> None:
    """The transpose of `layers.look_up`."""
    rows, fractions = encoded
    gradient.fill(0)
    for entry, applicant in enumerate(applicants):
        for index in range(rows.shape[1]):
            row, fraction = np.int64(rows[applicant, index]), spread(fractions[applicant, index])
            for unit in range(0, gradient.shape[1], LANES):
                error = load(errors, (entry, unit))
                high = fraction * error
                store(gradient, (row, unit), load(gradient, (row, unit)) + (error - high))
                store(gradient, (row + 1, unit), load(gradient, (row + 1, unit)) + high)


@kernel
def backpropagate(
    plan: Plan,
    weights: Singles,
    encoded: Encoded,
    targets: Floats,
    rows: Integers,
    kept: Singles,
    work: Workspace,
    gradient: Singles,
) -> None:
    """Put the gradient of the rows' mean loss into `gradient`."""
    count, last = len(rows), len(plan.activations) - 1
    accumulate(plan.ramps, layer_of(plan, weights, 0), work.table)
    sums = forward(plan, weights, encoded, rows, kept, work)
    errors = _rows_of(plan, work.errors, last, count)
    _output_errors(plan, sums, targets, rows, errors)
    for layer in range(last, 0, -1):
        signals, slopes = (
            _rows_of(plan, work.signals, layer - 1, count),
            layer_of(plan, gradient, layer),
        )
        matrix = layer_of(plan, weights, layer)
        earlier = _rows_of(plan, work.errors, layer - 1, count)
        if layer < last:
            multiply(signals.T, signals.shape[1], _stacked(errors[:count]), work.zeros, slopes)
            multiply(errors, count, _transposed(matrix[:-1]), work.zeros, earlier)
        else:
            along = np.empty(signals.shape[1], np.float32)
            _from_output(signals, count, _output_weights(matrix), errors, along, earlier)
            for source in range(len(along)):
                slopes[source, 0] = along[source]
        _sum_rows(errors, count, slopes[-1])
        _through_activation(
            plan.activations[layer - 1],
            work.signals[layer - 1],
            kept[layer * LANES :],
            work.errors[layer - 1],
            count * signals.shape[1],
        )
        errors = earlier
    slopes = layer_of(plan, gradient, 0)
    _scatter(encoded, rows, errors, slopes)
    distribute(plan.ramps, slopes)
    _sum_rows(errors, count, slopes[-1])


def gradient_of(
    plan: Plan, weights: Singles, encoded: Encoded, targets: Floats, rows: Integers
) -> Floats:
    """The gradient of the mean loss over any number of rows."""
    work, part, whole = make_workspace(plan, CHUNK), np.zeros_like(weights), np.zeros(len(weights))
    for start in range(0, len(rows), CHUNK):
        chunk = rows[start : start + CHUNK]
        backpropagate(plan, weights, encoded, targets, chunk, work.zeros[:0], work, part)
        whole += part * (len(chunk) / len(rows))
    return whole


def evaluate(
    plan: Plan, weights: Singles, encoded: Encoded, targets: Floats, rows: Integers
) -> tuple[Floats, float]:
    """The last neuron's sums for some rows, and their mean loss."""
    sums = np.empty(len(rows))
    return sums, _evaluate(plan, weights, encoded, targets, rows, make_workspace(plan, CHUNK), sums)


@kernel
def _evaluate(
    plan: Plan,
    weights: Singles,
    encoded: Encoded,
    targets: Floats,
    rows: Integers,
    work: Workspace,
    sums: Floats,
) -> float:
    accumulate(plan.ramps, layer_of(plan, weights, 0), work.table)
    loss = 0.0
    for start in range(0, len(rows), CHUNK):
        chunk = rows[start : start + CHUNK]
        chunk_sums = forward(plan, weights, encoded, chunk, work.zeros[:0], work)
        loss += _total_loss(plan, chunk_sums, targets, chunk)
        for entry in range(len(chunk)):
            sums[start + entry] = chunk_sums[entry, 0]
    return loss / len(rows)
