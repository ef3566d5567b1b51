"""Scoring with a trained network. No result depends on the batch that its row came in."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from scorewright.compiled import Floats, Integers, inlined, kernel
from scorewright.document.inputs import Input
from scorewright.neural.encoding import SOURCE, Encoder, locate, make_encoder
from scorewright.neural.lanes import LANES, load, padded, spread, store, total
from scorewright.neural.layers import (
    ACTIVATIONS,
    LINEAR,
    activate,
    activated,
    aligned,
    look_up,
    mixed,
    multiply,
)
from scorewright.neural.schema import Network, Singles

# Rows of first-layer sums that go through the later layers together; they fit the first cache.
BLOCK = 16


class Weights(NamedTuple):
    """All members side by side, each layer padded with zeros to whole lanes."""

    table: Singles  # the first layer: [rows + 1, members * units]
    later: Singles  # its biases, then each later layer's weights and biases
    units: Integers  # per member, in each hidden layer
    activations: Integers  # of each hidden layer, then of the output
    members: int


class Perceptron:
    """A network compiled for the values of `inputs`."""

    def __init__(self, network: Network, inputs: Mapping[str, Input]) -> None:
        self._source = (network, dict(inputs))
        self._encoder = make_encoder(network.inputs, inputs)
        self._weights = _lay_out(network)

    def __reduce__(self) -> tuple[Any, ...]:
        return Perceptron, self._source

    def log_odds(self, values: Floats) -> Floats:
        """The output for each column of values [inputs, rows]."""
        return _outputs(self._encoder, self._weights, values)

    def walk(self, reference: Floats, values: Floats, orders: Integers) -> Floats:
        """The outputs [rows, walks, players - 1] on the way from the reference to each row.

        Entry k has the row's values of the inputs `orders[walk, : k + 1]`, and the reference's of
        the rest. A swap that changes nothing repeats the entry before it, and once nothing is left
        to change, the entry is exactly the row's `log_odds`.
        """
        return _walk(self._encoder, self._weights, reference, values, orders)


def _lay_out(network: Network) -> Weights:
    members, layers = network.members, network.arrays()
    activations = [ACTIVATIONS.index(layer.activation) for layer in network.layers]
    if len(layers) == 1:
        layers.append((np.ones((members, 1, 1), np.float32), np.zeros((members, 1), np.float32)))
        activations.insert(0, LINEAR)
    units = [padded(biases.shape[1]) for _, biases in layers[:-1]]
    rows = layers[0][0].shape[1] + 1
    parts = []
    for (weights, biases), fan_in, width in zip(layers, [rows, *units], [*units, 1], strict=True):
        parts += [_pad(weights, (members, fan_in, width)), _pad(biases, (members, width))]
    table = aligned(rows, members * units[0])
    table[:] = np.hstack(tuple(parts[0]))
    later = aligned(1, sum(part.size for part in parts[1:]))[0]
    later[:] = np.concatenate(parts[1:], axis=None)
    return Weights(table, later, np.array(units), np.array(activations), members)


def _pad(array: Singles, shape: tuple[int, ...]) -> Singles:
    result = np.zeros(shape, np.float32)
    result[tuple(map(slice, array.shape))] = array
    return result


@kernel
def _finish(weights: Weights, block: Singles, count: int, spare: Singles, outputs: Floats) -> None:
    """From `count` rows of first-layer sums, which are overwritten, to their outputs."""
    _, later, units, activations, members = weights
    signals, at = block, members * units[0]
    activate(activations[0], signals, count)
    for layer in range(1, len(units)):
        width = members * units[layer]
        end = at + units[layer - 1] * width
        sums = spare[layer % 2, : BLOCK * width].reshape(BLOCK, width)
        matrices = later[at:end].reshape(members, units[layer - 1], units[layer])
        multiply(signals, count, matrices, later[end:], sums)
        activate(activations[layer], sums, count)
        signals, at = sums, end + width
    bias = later[-members:].sum()
    for row in range(count):
        lanes = spread(0.0)
        for unit in range(0, signals.shape[1], LANES):
            lanes += load(signals, (row, unit)) * load(later, (at + unit,))
        outputs[row] = activated(activations[-1], np.float64(total(lanes) + bias) / members)


@inlined
def _workspace(weights: Weights) -> tuple[Singles, Singles]:
    widest = weights.members * weights.units[1:].max() if len(weights.units) > 1 else 0
    return aligned(BLOCK, weights.table.shape[1]), aligned(2, BLOCK * widest)


@kernel
def _outputs(encoder: Encoder, weights: Weights, values: Floats) -> Floats:
    outputs = np.empty(values.shape[1])
    block, spare = _workspace(weights)
    places = encoder.places
    rows, fractions = np.empty(len(places), np.int32), np.empty(len(places), np.float32)
    for start in range(0, len(outputs), BLOCK):
        count = min(BLOCK, len(outputs) - start)
        for entry in range(count):
            for index in range(len(places)):
                value = values[places[index, SOURCE], start + entry]
                rows[index], fractions[index] = locate(encoder, index, value)
            look_up(weights.table, weights.later, rows, fractions, block[entry])
        _finish(weights, block, count, spare, outputs[start:])
    return outputs


@inlined
def _shares(
    encoder: Encoder, weights: Weights, applicant: Floats, shares: Singles, spots: Floats
) -> None:
    """Each input's share of the first-layer sums, and in the last row the sums themselves."""
    table, places, last = weights.table, encoder.places, len(applicant)
    for unit in range(0, table.shape[1], LANES):
        store(shares, (last, unit), load(weights.later, (unit,)))
    for index in range(len(places)):
        source = places[index, SOURCE]
        row, fraction = locate(encoder, index, applicant[source])
        spots[source] = row + np.float64(fraction)
        for unit in range(0, table.shape[1], LANES):
            share = mixed(table, row, fraction, unit)
            store(shares, (source, unit), share)
            store(shares, (last, unit), load(shares, (last, unit)) + share)


@kernel
def _walk(
    encoder: Encoder, weights: Weights, reference: Floats, values: Floats, orders: Integers
) -> Floats:
    (inputs, applicants), (walks, players) = values.shape, orders.shape
    steps, width = max(players - 1, 0), weights.table.shape[1]
    entries = np.empty((applicants, walks, steps))
    block, spare = _workspace(weights)
    before, after, sums = aligned(inputs + 1, width), aligned(inputs + 1, width), aligned(1, width)
    spots_before, spots_after = np.zeros(inputs), np.zeros(inputs)
    _shares(encoder, weights, reference.copy(), before, spots_before)
    # Each distinct entry is computed once: the reference is output 0 and the applicant output 1.
    outputs, output_of = np.empty(2 + walks * steps), np.empty((walks, steps), np.int64)
    for applicant in range(applicants):
        _shares(encoder, weights, values[:, applicant].copy(), after, spots_after)
        changed = spots_before != spots_after
        changes = changed.sum()
        for unit in range(0, width, LANES):
            store(block, (0, unit), load(before, (inputs, unit)))
            store(block, (1, unit), load(after, (inputs, unit)))
        done, count = 0, 2
        for walk in range(walks):
            current, left = 0, changes
            for unit in range(0, width, LANES):
                store(sums, (0, unit), load(before, (inputs, unit)))
            for step in range(steps):
                source = orders[walk, step]
                left -= changed[source]
                if changed[source] and left == 0:
                    current = 1
                elif changed[source]:
                    for unit in range(0, width, LANES):
                        change = load(after, (source, unit)) - load(before, (source, unit))
                        lanes = load(sums, (0, unit)) + change
                        store(sums, (0, unit), lanes)
                        store(block, (count, unit), lanes)
                    current, count = done + count, count + 1
                    if count == BLOCK:
                        _finish(weights, block, count, spare, outputs[done:])
                        done, count = done + count, 0
                output_of[walk, step] = current
        _finish(weights, block, count, spare, outputs[done:])
        for walk in range(walks):
            for step in range(steps):
                entries[applicant, walk, step] = outputs[output_of[walk, step]]
    return entries
