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
    members: int
    output_bias: float  # the sum of the members'
    output_activation: int


class Hidden(NamedTuple):
    """The hidden layers. The default, one layer of ReLU, has None, and so less code to compile."""

    units: Integers  # per member, in each
    activations: Integers
    widest: int  # after the first, for all members


class Work(NamedTuple):
    block: Singles  # [BLOCK, first-layer sums]
    spare: Singles  # two buffers that the later layers write to by turns


class Perceptron:
    """A network compiled for the values of `inputs`."""

    def __init__(self, network: Network, inputs: Mapping[str, Input]) -> None:
        self._source = (network, dict(inputs))
        self._encoder = make_encoder(network.inputs, inputs)
        self._weights, self._hidden = _lay_out(network)
        self._fields = *self._encoder, *self._weights, self._hidden

    def __reduce__(self) -> tuple[Any, ...]:
        return Perceptron, self._source

    def log_odds(self, values: Floats) -> Floats:
        """The output for each column of values [inputs, rows]."""
        outputs = np.empty(values.shape[1])
        _outputs(*self._fields, values, outputs)
        return outputs

    outputs = log_odds

    def walk(self, reference: Floats, values: Floats, orders: Integers) -> Floats:
        """As `Scorer.walk`. Once nothing is left to change, an entry is exactly `log_odds`."""
        entries = np.empty((values.shape[1], len(orders), max(orders.shape[1] - 1, 0)))
        _walk(self._encoder, self._weights, self._hidden, reference, values, orders, entries)
        return entries


def _lay_out(network: Network) -> tuple[Weights, Hidden | None]:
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
    zeros = aligned.py_func  # type: ignore[attr-defined]  # not worth compiling for two calls
    table = zeros(rows, members * units[0])
    table[:] = np.hstack(tuple(parts[0]))
    later = zeros(1, sum(part.size for part in parts[1:]))[0]
    later[:] = np.concatenate(parts[1:], axis=None)
    *inner, last = activations
    hidden = Hidden(np.array(units), np.array(inner), members * max(units[1:], default=0))
    bias = float(later[-members:].cumsum()[-1])  # `sum` would choose its own order.
    return Weights(table, later, members, bias, last), None if inner == [RELU] else hidden


def _pad(array: Singles, shape: tuple[int, ...]) -> Singles:
    result = np.zeros(shape, np.float32)
    result[tuple(map(slice, array.shape))] = array
    return result


@inlined
def _output(weights: Weights, products: Singles) -> float:
    members_sum = total(products) + np.float32(weights.output_bias)
    return activated(weights.output_activation, np.float64(members_sum) / weights.members)


@kernel
def _last_signals(weights: Weights, hidden: Hidden, work: Work, count: int) -> tuple[Singles, int]:
    """The signals of the last hidden layer, and the place of the output's weights in `later`."""
    units, members, later = hidden.units, weights.members, weights.later
    signals, at = work.block, members * units[0]
    activate(hidden.activations[0], signals, count)
    for layer in range(1, len(units)):
        width = members * units[layer]
        end = at + units[layer - 1] * width
        sums = work.spare[layer % 2, : BLOCK * width].reshape(BLOCK, width)
        matrices = later[at:end].reshape(members, units[layer - 1], units[layer])
        multiply(signals, count, matrices, later[end:], sums)
        activate(hidden.activations[layer], sums, count)
        signals, at = sums, end + width
    return signals, at


@kernel
def _finish(
    weights: Weights, hidden: Hidden | None, work: Work, count: int, outputs: Floats, first: int
) -> None:
    """From `count` rows of first-layer sums, which may be overwritten, to their outputs."""
    signals, at = work.block, work.block.shape[1]
    if hidden is not None:
        signals, at = _last_signals(weights, hidden, work, count)
    for row in range(count):
        products = spread(0.0)
        for unit in range(0, signals.shape[1], LANES):
            lanes = load(signals, (row, unit))
            if hidden is None:
                lanes = where_positive(lanes, lanes)
            products += lanes * load(weights.later, (at + unit,))
        outputs[first + row] = _output(weights, products)


@kernel
def _workspace(weights: Weights, hidden: Hidden | None, rows: int) -> Work:
    if hidden is None:
        block = aligned(min(rows, BLOCK), weights.table.shape[1])
        return Work(block, block)
    return Work(aligned(BLOCK, weights.table.shape[1]), aligned(2, BLOCK * hidden.widest))


@kernel
def _outputs(
    places: Integers,
    keys: Floats,
    key_rows: Integers,
    table: Singles,
    later: Singles,
    members: int,
    output_bias: float,
    output_activation: int,
    hidden: Hidden | None,
    values: Floats,
    outputs: Floats,
) -> None:
    # Python passes these field by field: for a tuple, Numba takes as long as for a row's sums.
    encoder = Encoder(places, keys, key_rows)
    weights = Weights(table, later, members, output_bias, output_activation)
    work = _workspace(weights, hidden, len(outputs))
    rows, fractions = np.empty(len(places), np.int64), np.empty(len(places), np.float32)
    for start in range(0, len(outputs), BLOCK):
        count = min(BLOCK, len(outputs) - start)
        for entry in range(count):
            for index in range(len(places)):
                value = values[places[index, SOURCE], start + entry]
                rows[index], fractions[index] = locate(encoder, index, value)
            look_up(table, later, rows, fractions, work.block[entry])
        _finish(weights, hidden, work, count, outputs, start)


@inlined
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
    weights: Weights,
    hidden: Hidden,
    sums: Singles,
    changes: Singles,
    moves: Integers,
    count: int,
    work: Work,
    stops: Floats,
) -> None:
    """Add each move's row of `changes` to the first-layer sums, and note the output after it."""
    for start in range(0, count, BLOCK):
        entries = min(BLOCK, count - start)
        for entry in range(entries):
            for unit in range(0, sums.shape[1], LANES):
                lanes = load(sums, (0, unit)) + load(changes, (moves[start + entry], unit))
                store(sums, (0, unit), lanes)
                store(work.block, (entry, unit), lanes)
        _finish(weights, hidden, work, entries, stops, start + 1)


@inlined
def _follow_one_relu_layer(
    weights: Weights, sums: Singles, changes: Singles, moves: Integers, count: int, stops: Floats
) -> None:
    """`_follow` with the same arithmetic, two moves to a pass. It may go one move too far."""
    width = sums.shape[1]
    for entry in range(0, count, 2):
        first, second = moves[entry], moves[entry + 1]
        after_first = after_second = spread(0.0)
        for unit in range(0, width, LANES):
            outgoing = load(weights.later, (width + unit,))
            lanes = load(sums, (0, unit)) + load(changes, (first, unit))
            after_first += where_positive(lanes, lanes) * outgoing
            lanes += load(changes, (second, unit))
            after_second += where_positive(lanes, lanes) * outgoing
            store(sums, (0, unit), lanes)
        stops[entry + 1] = _output(weights, after_first)
        stops[entry + 2] = _output(weights, after_second)


@kernel
def _walk(
    encoder: Encoder,
    weights: Weights,
    hidden: Hidden | None,
    reference: Floats,
    values: Floats,
    orders: Integers,
    entries: Floats,
) -> None:
    (inputs, applicants), (walks, players) = values.shape, orders.shape
    work, width = _workspace(weights, hidden, 2), weights.table.shape[1]
    base, changes, sums = aligned(inputs + 1, width), aligned(inputs + 1, width), aligned(1, width)
    own, base_spots, spots = np.empty(inputs), np.empty(inputs), np.empty(inputs)
    moves, ends, stops = np.empty(players, np.int64), np.empty(2), np.empty(players + 1)
    for source in range(inputs):
        own[source], base_spots[source], spots[source] = reference[source], 0.0, 0.0
    _shares(encoder, weights, own, changes, base, base_spots)
    for applicant in range(applicants):
        for source in range(inputs):
            own[source] = values[source, applicant]
        _shares(encoder, weights, own, base, changes, spots)
        _copy_row(base, inputs, work.block, 0)
        _copy_row(changes, inputs, work.block, 1)
        _finish(weights, hidden, work, 2, ends, 0)
        for walk in range(walks):
            count = 0
            for step in range(players):
                moves[count] = source = orders[walk, step]
                count += spots[source] != base_spots[source]
            _copy_row(base, inputs, sums, 0)
            if hidden is None:
                _follow_one_relu_layer(weights, sums, changes, moves, count - 1, stops)
            else:
                _follow(weights, hidden, sums, changes, moves, count - 1, work, stops)
            # The last move arrives at the applicant, whose own sums give the output exactly.
            stops[0], stops[count] = ends[0], ends[1]
            count = 0
            for step in range(players - 1):
                count += spots[orders[walk, step]] != base_spots[orders[walk, step]]
                entries[applicant, walk, step] = stops[count]
