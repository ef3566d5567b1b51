"""The fuzzy inputs that training sees: rising ramps for numbers, flags for everything else."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import Floats, Integers, kernel
from scorewright.document.inputs import CategoryInput, Input, NumberInput
from scorewright.document.network import CategoryEncoding, Encoding, NumberEncoding, Singles
from scorewright.neural.encoding import CORNERS, END, Encoded, Encoder
from scorewright.neural.simd import LANES, load, spread, store

# A category seen less often would learn its own few applicants by heart, so it acts as missing.
MIN_CATEGORY_ROWS = 5
# Over all inputs. Each costs a row of weights, and these keep a default network near 10 MB at most.
MAX_CATEGORY_FLAGS = 1000
MAX_CORNERS = 1400
# The end corners leave out this share of the values, which are often errors.
TAIL = 0.002
# The gap between two corners must be finite.
LARGEST = 1e300
# Finer ramps gained nothing on credit data.
FEWEST_RAMPS, MOST_RAMPS = 4, 24
# A flag acts alone where ramps act in rows, so it needs a larger scale to keep up with them.
MISSING_SCALE, CATEGORY_SCALE = 3.0, 1.5
# Among more categories than this some look telling by chance, so they all learn more slowly.
FEW_CATEGORIES = 10


class Ramps(NamedTuple):
    """Per row of weights, its feature: `(degree - mean) * scale`. A flag's mean is 0."""

    spans: Integers  # [inputs, 3]: its first row, its first corner's row, and its end
    means: Singles
    scales: Singles  # 0 for a feature that never varies


def choose_encodings(
    inputs: Mapping[str, Input], values: Floats, ramps: int | None
) -> dict[str, Encoding]:
    """Without a number of ramps, it grows with the root of the rows."""
    wanted = int(np.clip(np.sqrt(values.shape[1]) / 2, FEWEST_RAMPS, MOST_RAMPS))
    columns = list(zip(inputs.items(), values, strict=True))
    numbers = sum(isinstance(declared, NumberInput) for declared in inputs.values())
    ramps = ramps or max(1, min(wanted, MAX_CORNERS // max(numbers, 1) - 1))
    counts = {
        name: np.bincount(column[column >= 0].astype(np.int64))
        for (name, declared), column in columns
        if isinstance(declared, CategoryInput)
    }
    fewest = _fewest_for_a_flag(counts.values(), values.shape[1])
    return {
        name: _categories(declared, counts[name] >= fewest)
        if isinstance(declared, CategoryInput)
        else _number(declared, column, ramps)
        for (name, declared), column in columns
        if declared.type != "date"
    }


def _fewest_for_a_flag(counts: Iterable[Integers], rows: int) -> int:
    ranked = np.sort(np.concatenate([np.zeros(MAX_CATEGORY_FLAGS + 1), *counts]))
    return max(int(ranked[-MAX_CATEGORY_FLAGS - 1]) + 1, min(MIN_CATEGORY_ROWS, rows // 100))


def _categories(declared: CategoryInput, kept: NDArray[np.bool_]) -> CategoryEncoding:
    return CategoryEncoding(type="category", values=tuple(compress(declared.values, kept)))


def _number(declared: NumberInput, column: Floats, ramps: int) -> NumberEncoding:
    seen = tuple(code for code in declared.codes if (column == code).any())
    ordinary = column[~np.isnan(column) & ~np.isin(column, seen)]
    corners = _rounded(_corners(ordinary.clip(-LARGEST, LARGEST), ramps)) if len(ordinary) else ()
    return NumberEncoding(type="number", special=seen, corners=corners)


def _corners(numbers: Floats, ramps: int) -> Floats:
    """Quantiles, a little closer in the tails, where risk changes fastest."""
    low, high = np.quantile(numbers, [TAIL, 1 - TAIL], method="nearest")
    # If the tails are all that varies, they are the signal.
    distinct, counts = np.unique(
        numbers.clip(low, high) if low < high else numbers, return_counts=True
    )
    # However common a value is, it takes one ramp's share: a count that is mostly 0 keeps the rest.
    shares = counts.astype(float)
    for _ in range(5):
        shares = np.minimum(shares, shares.sum() / (ramps + 1))
    even = np.linspace(0, 1, ramps + 1)
    levels = 0.7 * even + 0.3 * np.sin(even * np.pi / 2) ** 2
    return np.unique(np.quantile(distinct, levels, weights=shares, method="inverted_cdf"))


def _rounded(corners: Floats) -> tuple[float, ...]:
    """Each to within a twentieth of the gap to its nearest neighbour."""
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
        crowding = np.sqrt(max(1, (first - start) / FEW_CATEGORIES))
        scales[start:first] = MISSING_SCALE if end > first else CATEGORY_SCALE / crowding
        scales[start] = MISSING_SCALE
        scales[start:first] *= counts[: first - start] > 0
        if end - first > 1:
            partial = np.bincount(rows - start, fractions, end - start)[first - start : -1]
            reached = counts[first - start :][::-1].cumsum()[::-1]
            means[first + 1 : end] = (reached[1:] + partial) / reached[0]
            scales[first + 1 : end] = 1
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


@kernel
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


@kernel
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
