"""Whether `neural/simd.py` earns its use of Numba's internals: its kernels beside plain loops."""

from functools import partial

import numba
import numpy as np

from benchmarks.bench import Bench
from benchmarks.peers.jobs import seconds_each
from benchmarks.report import Line, Lines, Peer
from benchmarks.timing import in_turns
from scorewright.neural.layers import aligned, look_up, multiply

ROWS, INPUTS, CORNERS = 256, 20, 13


@numba.njit
def first_layer(table, biases, rows, fractions, sums):
    for at in range(len(rows)):
        look_up(table, biases, rows[at], fractions[at], sums[at])


@numba.njit
def plain_first_layer(table, biases, rows, fractions, sums):
    for at in range(len(rows)):
        out = sums[at]
        for unit in range(len(out)):
            out[unit] = biases[unit]
        for index in range(rows.shape[1]):
            low, high = table[rows[at, index]], table[rows[at, index] + 1]
            fraction = fractions[at, index]
            for unit in range(len(out)):
                out[unit] += low[unit] + fraction * (high[unit] - low[unit])


@numba.njit
def plain_multiply(signals, count, weights, biases, sums):
    for row in range(count):
        out = sums[row]
        for unit in range(len(out)):
            out[unit] = biases[unit]
        for source in range(weights.shape[1]):
            signal, own = signals[row, source], weights[0, source]
            for unit in range(len(out)):
                out[unit] += signal * own[unit]


def run(bench: Bench) -> Lines:
    random = np.random.default_rng(0)

    def filled(rows: int, width: int) -> np.ndarray:
        matrix = aligned(rows, width)
        matrix[:] = random.normal(size=matrix.shape)
        return matrix

    def compare(name: str, kernels: tuple, width: int, *arguments: object) -> Line:
        sums = [aligned(ROWS, width) for _ in kernels]
        calls = [partial(each, *arguments) for each in kernels]
        jobs = [
            partial(seconds_each, call, [out] * bench.size(200, 2))
            for call, out in zip(calls, sums, strict=True)
        ]
        ours, theirs = in_turns(bench.size(7, 1), *jobs)
        np.testing.assert_array_equal(*sums)
        return Line(f"{name}, µs", ours * 1e6, Peer("plain loops", theirs * 1e6))

    yield f"{ROWS} rows of {INPUTS} inputs, with the same sums to the last bit."
    rows = random.integers(CORNERS - 1, size=(ROWS, INPUTS)) + CORNERS * np.arange(INPUTS)
    encoded = rows.astype(np.int32), random.random((ROWS, INPUTS), np.float32)
    for width in (64, 320):  # One member in training, and five side by side in scoring.
        layer = filled(INPUTS * CORNERS, width), filled(1, width)[0]
        kernels = first_layer, plain_first_layer
        yield compare(f"First layer of {width}", kernels, width, *layer, *encoded)
    layer = filled(64, 16)[None], filled(1, 16)[0]
    yield compare("Later layer", (multiply, plain_multiply), 16, filled(ROWS, 64), ROWS, *layer)
