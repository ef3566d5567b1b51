"""Directions for the network, in the number inputs that declare none."""

from collections.abc import Collection, Mapping

import numpy as np

from scorewright.analysis.statistics.sample import Sample
from scorewright.document import Document
from scorewright.document.inputs import Input, NumberInput, is_known
from scorewright.document.shapes import all_corners
from scorewright.learning.factors.bins import bin_inputs, nearest
from scorewright.learning.factors.trends import find_trend
from scorewright.model import Model

_PROBED_ROWS = 200
_QUANTILES = np.linspace(0, 1, 21)
# A centroid wavers where one rule takes over from another, which is no change of direction.
_MOST_WAVERING = 0.25


def directions_of_rules(model: Model, sample: Sample, free: Collection[str]) -> dict[str, str]:
    """Move each input through its range for some applicants, and see which way the rules go."""
    document, found = model.document, {}
    people = sample.values[:, :: max(len(sample) // _PROBED_ROWS, 1)]
    for position, (name, spec) in enumerate(document.inputs.items()):
        if not isinstance(spec, NumberInput) or spec.monotone or name in free:
            continue
        known = sample.values[position, is_known(spec, sample.values[position])]
        if name in document.idle_inputs or not len(known):
            continue
        corners = np.clip(all_corners(spec.terms.values()), known.min(), known.max())
        steps = np.setdiff1d(np.union1d(np.quantile(known, _QUANTILES), corners), spec.codes)
        values = np.repeat(people, len(steps), axis=1)
        values[position] = swept = np.tile(steps, people.shape[1])
        values = model.admit(values).values
        values[position] = swept  # A formula moves on its own.
        moves = np.diff(model.rules.infer(values).fuzzy_output.reshape(-1, len(steps)))
        moves = moves if document.higher_is == "safer" else -moves
        safer, riskier = moves[moves > 1e-9].sum(), -moves[moves < -1e-9].sum()
        if min(safer, riskier) < _MOST_WAVERING * max(safer, riskier):
            found[name] = "safer" if safer > riskier else "riskier"
    return found


def directions_of_data(specs: Mapping[str, Input], sample: Sample) -> dict[str, str]:
    """The trend of each number's own default rate, unless it bends."""
    found = {}
    read = {name: spec for name, spec in specs.items() if spec.type != "date"}
    all_bins, all_places = bin_inputs(read, sample.values[[name in read for name in specs]])
    weights = sample.balanced()[0].weights
    for bins, places in zip(all_bins, map(nearest, all_places.T), strict=True):
        loans = np.bincount(places, weights, len(bins.rows)).astype(float)
        defaults = np.bincount(places, weights * sample.defaulted, len(bins.rows)).astype(float)
        if direction := find_trend(bins, loans, defaults, free=False).direction:
            found[bins.name] = direction
    return found


def with_directions(document: Document, directions: Mapping[str, str | None]) -> Document:
    """None lifts a direction."""
    if not directions:
        return document
    inputs = document.to_data()["inputs"]
    for name, direction in directions.items():
        inputs[name].pop("monotone", None)
        inputs[name] |= {"monotone": direction} if direction else {}
    return document.replace(inputs=inputs)
