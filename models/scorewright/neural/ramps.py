"""The fuzzy inputs that training sees: rising ramps for numbers, flags for everything else."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from scorewright.compiled import Floats, Integers, fitting_kernel
from scorewright.document.inputs import CategoryInput, Input, NumberInput
from scorewright.neural.encoding import CORNERS, END, Encoded, Encoder
from scorewright.neural.lanes import LANES, load, spread, store
from scorewright.neural.schema import CategoryEncoding, Encoding, NumberEncoding, Singles

# A category seen less often would learn its own few applicants by heart, so it acts as missing.
MIN_CATEGORY_ROWS = 5
# The commonest ones get a flag. Each flag costs a row of weights, and this keeps them few.
MAX_CATEGORY_FLAGS = 500
K = dict(flag=3, cat=1.5, scale=1, arc=0, div=4, rmax=24, rmin=4, tail=0.002)


class Ramps(NamedTuple):
    """Per row of weights, its feature: `(degree - mean) * scale`. A flag's mean is 0."""

    spans: Integers  # [inputs, 3]: its first row, its first corner's row, and its end
    means: Singles
    scales: Singles  # 0 for a feature that never varies


def choose_encodings(
    inputs: Mapping[str, Input], values: Floats, ramps: int | None
) -> dict[str, Encoding]:
    count = ramps or int(np.clip(np.sqrt(values.shape[1]) / K["div"], K["rmin"], K["rmax"]))
    return {
        name: _categories(declared, column)
        if isinstance(declared, CategoryInput)
        else _number(declared, column, count)
        for (name, declared), column in zip(inputs.items(), values, strict=True)
    }


def _categories(declared: CategoryInput, column: Floats) -> CategoryEncoding:
    counts = np.bincount(column[column >= 0].astype(np.int64))
    commonest = np.sort(np.argsort(-counts, kind="stable")[:MAX_CATEGORY_FLAGS])
    kept = commonest[counts[commonest] >= min(MIN_CATEGORY_ROWS, 1 + len(column) // 100)]
    return CategoryEncoding(type="category", values=tuple(declared.values[i] for i in kept))


def _number(declared: NumberInput, column: Floats, ramps: int) -> NumberEncoding:
    seen = tuple(code for code in declared.codes if (column == code).any())
    ordinary = column[np.isfinite(column) & ~np.isin(column, seen)]
    corners: tuple[float, ...] = ()
    if len(ordinary):
        # The ends stop short of the extremes, which are often errors and always one person's.
        even = np.linspace(0, 1, ramps + 1)
        levels = (even + K["arc"] * (np.sin(even * np.pi / 2) ** 2 - even)).clip(
            K["tail"], 1 - K["tail"]
        )
        corners = _rounded(np.unique(np.quantile(ordinary, levels, method="nearest")))
    return NumberEncoding(type="number", special=seen, corners=corners)


def _rounded(corners: Floats) -> tuple[float, ...]:
    """Each to about a twentieth of the gap to its nearest neighbour."""
    if len(corners) < 2:
        return tuple(corners.tolist())
    gaps = np.diff(corners)
    nearest = np.minimum(np.append(gaps, np.inf), np.insert(gaps, 0, np.inf))
    digits = np.ceil(1 - np.log10(nearest)).astype(np.int64)
    return tuple(map(round, corners.tolist(), digits.tolist()))


def measure_ramps(encodings: Mapping[str, Encoding], encoder: Encoder, encoded: Encoded) -> Ramps:
    ends = np.cumsum([encoding.rows for encoding in encodings.values()])
    corners = encoder.places[:, END] - encoder.places[:, CORNERS]
    spans = np.column_stack([np.insert(ends[:-1], 0, 0), ends - corners, ends])
    means, scales = np.zeros((2, ends[-1]), np.float32)
    for (start, first, end), rows, fractions in zip(
        spans, encoded.rows.T, encoded.fractions.T, strict=True
    ):
        counts = np.bincount(rows - start, minlength=end - start)
        scales[start:first] = (counts[: first - start] > 0) * K["cat"]
        scales[start : first if end > first else start + 1] *= K["flag"] / K["cat"]
        if end - first > 1:
            partial = np.bincount(rows - start, fractions, end - start)[first - start : -1]
            reached = counts[first - start :][::-1].cumsum()[::-1]
            means[first + 1 : end] = (reached[1:] + partial) / reached[0]
            scales[first + 1 : end] = K["scale"]
        if end - first == 2:  # A lone ramp is a straight line, which a long tail would flatten.
            degrees = (rows - first + fractions)[rows >= first]
            scales[end - 1] = 0.5 / max(degrees.std(), 0.02)
    return Ramps(spans, means, scales)


def feature_blocks(
    ramps: Ramps, encoded: Encoded, rows: Integers
) -> Iterator[tuple[Integers, Floats]]:
    """Some rows at a time, with their features [rows, features] written out."""
    for block in np.array_split(rows, 1 + len(rows) // 1024):
        features = np.zeros((len(block), len(ramps.means)))
        spots = encoded.rows[block] + encoded.fractions[block]
        for (start, first, end), spot in zip(ramps.spans, spots.T[:, :, None], strict=True):
            features[:, start:first] = spot == np.arange(start, first)
            degrees = np.clip(spot - np.arange(first - 1, end - 1), 0, 1)
            features[:, first:end] = (degrees - ramps.means[first:end]) * (spot >= first)
        yield block, features * ramps.scales


@fitting_kernel
def accumulate(ramps: Ramps, weights: Singles, table: Singles) -> None:
    """From the features' weights to the table that `layers.look_up` reads."""
    spans, means, scales = ramps
    for index in range(len(spans)):
        start, first, end = spans[index]
        for unit in range(0, weights.shape[1], LANES):
            for row in range(start, first):
                store(table, (row, unit), spread(scales[row]) * load(weights, (row, unit)))
            running = spread(0.0)
            for row in range(first, end):
                running -= spread(means[row] * scales[row]) * load(weights, (row, unit))
            for row in range(first, end):
                running += spread(scales[row]) * load(weights, (row, unit))
                store(table, (row, unit), running)


@fitting_kernel
def distribute(ramps: Ramps, gradient: Singles) -> None:
    """The transpose of `accumulate`, in place: from the table's gradient to the weights'."""
    spans, means, scales = ramps
    for index in range(len(spans)):
        start, first, end = spans[index]
        for unit in range(0, gradient.shape[1], LANES):
            for row in range(start, first):
                store(gradient, (row, unit), spread(scales[row]) * load(gradient, (row, unit)))
            whole = running = spread(0.0)
            for row in range(first, end):
                whole += load(gradient, (row, unit))
            for row in range(end - 1, first - 1, -1):
                running += load(gradient, (row, unit))
                centred = running - spread(means[row]) * whole
                store(gradient, (row, unit), spread(scales[row]) * centred)
