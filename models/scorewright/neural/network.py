"""Scoring with a trained network. No result depends on the batch that its row came in."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from scorewright.compiled import Floats, Integers, inlined, kernel
from scorewright.document.inputs import Input
from scorewright.document.network import Network, Singles
from scorewright.neural.encoding import SOURCE, Encoder, locate, make_encoder
from scorewright.neural.layers import (
    ACTIVATIONS,
    LINEAR,
    RELU,
    activate,
    activated,
    aligned,
    look_up,
    mixed,
    multiply,
)
from scorewright.neural.simd import LANES, load, padded, spread, store, total, where_positive

# Rows of first-layer sums that go through the later layers together, to share each load of weights.
BLOCK = 16


class Weights(NamedTuple):
    """All members side by side, each layer padded with zeros to whole lanes."""

    table: Singles  # the first layer: [rows + 1, members * units]
    later: Singles  # its biases, then each later layer's weights and biases
    units: Integers  # per member, in each hidden layer
    activations: Integers  # of each hidden layer, then of the output
    members: int


class Work(NamedTuple):
    block: Singles  # [BLOCK, first-layer sums]
    spare: Singles  # two buffers that the later layers write to by turns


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

    outputs = log_odds

    def walk(self, reference: Floats, values: Floats, orders: Integers) -> Floats:
        """As `Scorer.walk`. Once nothing is left to change, an entry is exactly `log_odds`."""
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


@inlined
def _output(weights: Weights, members_sum: np.float32) -> float:
    return activated(weights.activations[-1], np.float64(members_sum) / weights.members)


@kernel
def _finish(weights: Weights, work: Work, count: int, outputs: Floats) -> None:
    """From `count` rows of first-layer sums, which are overwritten, to their outputs."""
    _, later, units, activations, members = weights
    signals, at = work.block, members * units[0]
    activate(activations[0], signals, count)
    for layer in range(1, len(units)):
        width = members * units[layer]
        end = at + units[layer - 1] * width
        sums = work.spare[layer % 2, : BLOCK * width].reshape(BLOCK, width)
        matrices = later[at:end].reshape(members, units[layer - 1], units[layer])
        multiply(signals, count, matrices, later[end:], sums)
        activate(activations[layer], sums, count)
        signals, at = sums, end + width
    bias = later[-members:].sum()
    for row in range(count):
        lanes = spread(0.0)
        for unit in range(0, signals.shape[1], LANES):
            lanes += load(signals, (row, unit)) * load(later, (at + unit,))
        outputs[row] = _output(weights, total(lanes) + bias)


@kernel
def _workspace(weights: Weights) -> Work:
    widest = weights.members * weights.units[1:].max() if len(weights.units) > 1 else 0
    return Work(aligned(BLOCK, weights.table.shape[1]), aligned(2, BLOCK * widest))


@kernel
def _outputs(encoder: Encoder, weights: Weights, values: Floats) -> Floats:
    outputs = np.empty(values.shape[1])
    work = _workspace(weights)
    places = encoder.places
    rows, fractions = np.empty(len(places), np.int32), np.empty(len(places), np.float32)
    for start in range(0, len(outputs), BLOCK):
        count = min(BLOCK, len(outputs) - start)
        for entry in range(count):
            for index in range(len(places)):
                value = values[places[index, SOURCE], start + entry]
                rows[index], fractions[index] = locate(encoder, index, value)
            look_up(weights.table, weights.later, rows, fractions, work.block[entry])
        _finish(weights, work, count, outputs[start:])
    return outputs


@kernel
def _shares(
    encoder: Encoder,
    weights: Weights,
    applicant: Floats,
    less: Singles,
    shares: Singles,
    spots: Floats,
) -> None:
    """Each input's share of the first-layer sums, minus `less`; then a row with the whole sums."""
    table, places, last = weights.table, encoder.places, len(applicant)
    for unit in range(0, table.shape[1], LANES):
        store(shares, (last, unit), load(weights.later, (unit,)))
    for index in range(len(places)):
        source = places[index, SOURCE]
        row, fraction = locate(encoder, index, applicant[source])
        spots[source] = row + np.float64(fraction)
        for unit in range(0, table.shape[1], LANES):
            share = mixed(table, row, fraction, unit)
            store(shares, (source, unit), share - load(less, (source, unit)))
            store(shares, (last, unit), load(shares, (last, unit)) + share)


@inlined
def _copy_row(source: Singles, row: int, target: Singles, target_row: int) -> None:
    for unit in range(0, source.shape[1], LANES):
        store(target, (target_row, unit), load(source, (row, unit)))


@inlined
def _follow(
    weights: Weights, sums: Singles, changes: Singles, moves: Integers, work: Work, outputs: Floats
) -> None:
    """Add each move's row of `changes` to the first-layer sums, and note the output after it."""
    for start in range(0, len(moves), BLOCK):
        count = min(BLOCK, len(moves) - start)
        for entry in range(count):
            for unit in range(0, sums.shape[1], LANES):
                lanes = load(sums, (0, unit)) + load(changes, (moves[start + entry], unit))
                store(sums, (0, unit), lanes)
                store(work.block, (entry, unit), lanes)
        _finish(weights, work, count, outputs[start:])


@inlined
def _follow_one_relu_layer(
    weights: Weights, sums: Singles, changes: Singles, moves: Integers, outputs: Floats
) -> None:
    """`_follow` for the default shape: the same arithmetic, in one pass over the sums."""
    width, bias = sums.shape[1], weights.later[-weights.members :].sum()
    for entry, move in enumerate(moves):
        products = spread(0.0)
        for unit in range(0, width, LANES):
            lanes = load(sums, (0, unit)) + load(changes, (move, unit))
            store(sums, (0, unit), lanes)
            products += where_positive(lanes, lanes) * load(weights.later, (width + unit,))
        outputs[entry] = _output(weights, total(products) + bias)


@kernel
def _walk(
    encoder: Encoder, weights: Weights, reference: Floats, values: Floats, orders: Integers
) -> Floats:
    (inputs, applicants), (walks, players) = values.shape, orders.shape
    entries = np.empty((applicants, walks, max(players - 1, 0)))
    work, width = _workspace(weights), weights.table.shape[1]
    base, changes, sums = aligned(inputs + 1, width), aligned(inputs + 1, width), aligned(1, width)
    base_spots, spots = np.zeros(inputs), np.zeros(inputs)
    _shares(encoder, weights, reference.copy(), changes, base, base_spots)
    moves, ends, stops = np.empty(players, np.int64), np.empty(2), np.empty(players + 1)
    for applicant in range(applicants):
        _shares(encoder, weights, values[:, applicant].copy(), base, changes, spots)
        _copy_row(base, inputs, work.block, 0)
        _copy_row(changes, inputs, work.block, 1)
        _finish(weights, work, 2, ends)
        for walk in range(walks):
            count = 0
            for source in orders[walk]:
                moves[count] = source
                count += spots[source] != base_spots[source]
            # The last move arrives at the applicant, whose own sums give the output exactly.
            stops[0], stops[count], between = ends[0], ends[1], moves[: max(count - 1, 0)]
            _copy_row(base, inputs, sums, 0)
            if len(weights.units) == 1 and weights.activations[0] == RELU:
                _follow_one_relu_layer(weights, sums, changes, between, stops[1:])
            else:
                _follow(weights, sums, changes, between, work, stops[1:])
            count = 0
            for step, source in enumerate(orders[walk, :-1]):
                count += spots[source] != base_spots[source]
                entries[applicant, walk, step] = stops[count]
    return entries
