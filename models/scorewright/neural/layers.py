"""The forward pass of one layer, summed in a fixed order. Widths are whole lanes."""

from typing import get_args

import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import inlined, kernel
from scorewright.document.network import Activation, Singles
from scorewright.neural.simd import LANES, load, spread, store, where_positive

ACTIVATIONS: tuple[Activation, ...] = get_args(Activation)
LINEAR, RELU, LOGISTIC, TANH = range(4)
# `multiply` takes this many rows at a time, so buffers hold a whole number of tiles.
TILE = 4


@kernel
def aligned(rows: int, width: int) -> Singles:
    """Zeros that start on a cache line, so that no load of lanes straddles two."""
    spare = np.zeros(rows * width + LANES, np.float32)
    start = -np.int64(spare.ctypes.data) % (4 * LANES) // 4
    return spare[start : start + rows * width].reshape(rows, width)


@inlined
def mixed(table: Singles, row: int, fraction: np.float32, unit: int) -> Singles:
    """One value's share of sixteen first-layer sums. The table has a spare last row."""
    # Most values lie on a row, and then the next need not be fetched.
    low, high = load(table, (row, unit)), load(table, (row + (fraction != 0), unit))
    lanes: Singles = low + spread(fraction) * (high - low)
    return lanes


@inlined
def look_up(
    table: Singles, biases: Singles, rows: NDArray[np.integer], fractions: Singles, sums: Singles
) -> None:
    """The first layer's sums for one applicant, four lanes to each visit to a row of the table."""
    last = table.shape[1] - LANES  # Past the end, the last lanes are summed again.
    for u in range(0, table.shape[1], 4 * LANES):
        v, w, x = min(u + LANES, last), min(u + 2 * LANES, last), min(u + 3 * LANES, last)
        a, b, c, d = load(biases, (u,)), load(biases, (v,)), load(biases, (w,)), load(biases, (x,))
        for index in range(len(rows)):
            row, fraction = int(rows[index]), fractions[index]
            a += mixed(table, row, fraction, u)
            b += mixed(table, row, fraction, v)
            c += mixed(table, row, fraction, w)
            d += mixed(table, row, fraction, x)
        store(sums, (u,), a)
        store(sums, (v,), b)
        store(sums, (w,), c)
        store(sums, (x,), d)


@kernel
def multiply(
    signals: Singles, count: int, weights: Singles, biases: Singles, sums: Singles
) -> None:
    """The first `count` rows of `signals` times each member's weights [fan-in, units]."""
    members, fan_in, units = weights.shape
    for member in range(members):
        for unit in range(0, units, LANES):
            column = member * units + unit
            for row in range(0, count, TILE):
                a = b = c = d = load(biases, (column,))
                for source in range(fan_in):
                    lanes = load(weights, (member, source, unit))
                    at = np.uint64(member * fan_in + source)
                    a += spread(signals[np.uint64(row), at]) * lanes
                    b += spread(signals[np.uint64(row + 1), at]) * lanes
                    c += spread(signals[np.uint64(row + 2), at]) * lanes
                    d += spread(signals[np.uint64(row + 3), at]) * lanes
                store(sums, (row, column), a)
                store(sums, (row + 1, column), b)
                store(sums, (row + 2, column), c)
                store(sums, (row + 3, column), d)


@kernel
def activated(activation: int, value: float) -> float:
    if activation == LOGISTIC:
        return float(1.0 / (1.0 + np.exp(-value)))
    if activation == TANH:
        return float(np.tanh(value))
    return max(value, 0.0) if activation == RELU else value


@kernel
def activate(activation: int, sums: Singles, count: int) -> None:
    """Turn the first `count` rows of sums into signals."""
    for row in range(count):
        if activation == RELU:
            for unit in range(0, sums.shape[1], LANES):
                lanes = load(sums, (row, unit))
                store(sums, (row, unit), where_positive(lanes, lanes))
        elif activation != LINEAR:
            for unit in range(sums.shape[1]):
                sums[row, unit] = activated(activation, np.float64(sums[row, unit]))
