"""Describing the segments of a Kohonen map, to show where the rules are thin."""

from collections.abc import Iterator, Mapping

import numpy as np

from scorewright.compiled import Floats
from scorewright.document.inputs import CategoryInput, Input, is_known
from scorewright.learning.preparation.sample import TableSample
from scorewright.learning.preparation.terms import Flags
from scorewright.learning.summary import Segment
from scorewright.model import Model
from scorewright.neural.segments import find_segments

_SIDE = 3  # Nine segments fit on a screen, and each is large enough to have a default rate.
_TRAITS = 3


def describe_segments(model: Model, sample: TableSample, seed: int) -> list[Segment]:
    """The segment to which the rules speak least comes first."""
    inputs = {name: spec for name, spec in model.document.inputs.items() if spec.type != "date"}
    values = sample.values[[name in inputs for name in model.document.inputs]]
    units = find_segments(inputs, values, (_SIDE, _SIDE), seed)
    match_index = model.rules.infer(sample.values).match_index
    sizes, loans = np.bincount(units), np.bincount(units, sample.weights)
    # Each trait's share within each segment, less its share of everyone.
    surplus = {
        trait: np.bincount(units, holds * sample.weights) / np.where(sizes, loans, 1)
        - sample.mean(holds)
        for trait, holds in _traits(inputs, values)
    }
    segments = []
    for unit in np.flatnonzero(sizes).tolist():
        members = units == unit
        marked = sorted(((shares[unit], trait) for trait, shares in surplus.items()), reverse=True)
        segments.append(
            Segment(
                *divmod(unit, _SIDE),
                rows=int(sizes[unit]),
                default_rate=sample.outcomes[members].default_rate,
                match_index=sample.outcomes[members].mean(match_index[members]),
                traits=[trait for share, trait in marked[:_TRAITS] if share > 0],
            )
        )
    return sorted(segments, key=lambda segment: segment.match_index)


def _traits(inputs: Mapping[str, Input], values: Floats) -> Iterator[tuple[str, Flags]]:
    for (name, spec), column in zip(inputs.items(), values, strict=True):
        known = is_known(spec, column)
        yield f"no {name}", ~known
        if isinstance(spec, CategoryInput):
            counts = np.bincount(column[known].astype(np.int64))
            for code in np.argsort(-counts, kind="stable")[: _SIDE**2].tolist():
                yield f"{name} is {spec.values[code]}", column == code
        elif known.any():
            low, high = np.quantile(column[known], [0.4, 0.6])
            yield f"low {name}", known & (column < low)
            yield f"high {name}", known & (column > high)
