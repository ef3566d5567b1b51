"""Segments of similar applicants, found without outcomes: Oja's rule starts a Kohonen map."""

from collections.abc import Mapping

import numpy as np

from scorewright.compiled import Floats, Integers
from scorewright.document.inputs import Input
from scorewright.neural.encoding import encode, make_encoder
from scorewright.neural.ramps import choose_encodings, feature_blocks, measure_ramps

# Rows shown to each law, one at a time: over 500 a unit, Kohonen's own advice, up to a 4 × 4 map.
STEPS = 10_000
# Quartiles are enough to tell applicants apart, and keep a number from outweighing a category.
RAMPS = 4
# A map of a few units is placed as well by this many rows as by all.
SAMPLE_ROWS = 5000


def find_segments(
    inputs: Mapping[str, Input], values: Floats, shape: tuple[int, int] = (3, 3), seed: int = 0
) -> Integers:
    """Each row's unit on a map of that shape, numbered row by row."""
    encodings = choose_encodings(inputs, values, RAMPS)
    encoder = make_encoder(encodings, inputs)
    encoded = encode(encoder, np.ascontiguousarray(values))
    ramps = measure_ramps(encodings, encoder, encoded)
    ramps = ramps._replace(scales=np.sign(ramps.scales))
    random, rows = np.random.default_rng(seed), np.arange(values.shape[1])
    sample = random.permutation(rows)[:SAMPLE_ROWS]
    features = np.vstack([part for _, part in feature_blocks(ramps, encoded, sample)])
    units = kohonen_map(features, shape, random)
    return np.concatenate(
        [
            np.argmin((units**2).sum(axis=1) - 2 * part @ units.T, axis=1)
            for _, part in feature_blocks(ramps, encoded, rows)
        ]
    )


def oja_axes(features: Floats, count: int, random: np.random.Generator) -> Floats:
    """Principal axes by Δw = η·y(x − y·w), each learned from what the earlier ones leave."""
    rest = features - features.mean(axis=0)
    axes: Floats = random.standard_normal((count, rest.shape[1])) / np.sqrt(rest.shape[1])
    for axis in axes:
        rate = 0.25 / ((rest**2).sum(axis=1).max() or 1.0)  # No row can make it overshoot.
        for step, row in enumerate(random.integers(len(rest), size=STEPS)):
            output = rest[row] @ axis
            axis += rate * (1 - step / STEPS) * output * (rest[row] - output * axis)
        axis /= np.linalg.norm(axis)
        rest -= np.outer(rest @ axis, axis)
    return axes


def kohonen_map(features: Floats, shape: tuple[int, int], random: np.random.Generator) -> Floats:
    """The units [cells, features]: the winner and a shrinking neighbourhood follow each row."""
    cells = np.argwhere(np.ones(shape))
    gaps = ((cells[:, None] - cells) ** 2).sum(axis=2)
    axes = oja_axes(features, 2, random)
    offsets = (cells - cells.mean(axis=0)) * 2 / shape * (features @ axes.T).std(axis=0)
    units: Floats = features.mean(axis=0) + offsets @ axes
    radii, rates = np.geomspace(max(shape) / 2, 0.3, STEPS), np.geomspace(0.2, 0.005, STEPS)
    rows = random.integers(len(features), size=STEPS)
    for row, radius, rate in zip(rows, radii, rates, strict=True):
        pulls = features[row] - units
        winner = np.einsum("uf,uf->u", pulls, pulls).argmin()
        units += rate * np.exp(-gaps[winner, :, None] / (2 * radius**2)) * pulls
    return units
