"""Each input as a few bins, which are all that fitting sees. Outcomes play no part in them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from scorewright.compiled import Floats, Integers
from scorewright.document.inputs import CategoryInput, Input, NumberInput, is_known
from scorewright.document.network import Singles
from scorewright.learning.preparation.terms import Flags, round_to
from scorewright.scoring.warnings import ENOUGH_CASES

# Corners are offered at these quantiles; risk often sits in a thin tail.
_TAIL, _LOWER = 0.005, np.array([0.015, 0.03, 0.06, 0.1, 0.2, 0.3, 0.4])
_QUANTILES = np.concatenate([_LOWER, [0.5], 1 - _LOWER[::-1]])
_TAIL_ROWS = 15  # At or beyond an end corner, so that no term rests on a handful of loans.
_MASS_POINT = 0.02  # A value that this share of applicants hold is a corner as it stands.
_MOST_CATEGORIES = 60  # With a bin of their own; the rest share one.
_TWIN_CORRELATION = 0.98
_TWIN_ROWS = 20_000  # Enough to know such a correlation to three places.


class Bins(NamedTuple):
    """An input's known bins, then one for missing, then one for each special code.

    A number's known bins are corners, and a value between two is shared between them.
    """

    name: str
    spec: Input
    corners: Floats  # For a category, just 0, 1, 2 and so on.
    of_value: Integers  # The bin of each of a category's values.
    rows: Floats  # In each bin.

    @property
    def known(self) -> int:
        return len(self.corners)

    @property
    def is_category(self) -> bool:
        return isinstance(self.spec, CategoryInput)

    @property
    def is_often_missing(self) -> bool:
        return self.known in self.missing_bins

    @property
    def missing_bins(self) -> list[int]:
        """The bins of the ways of being missing that were seen often enough to learn from."""
        return [at for at in range(self.known, len(self.rows)) if self.rows[at] >= ENOUGH_CASES]


def bin_inputs(specs: Mapping[str, Input], values: Floats) -> tuple[list[Bins], Singles]:
    """The bins, and each value's place [rows, inputs]: 2.25 is a quarter of the way to bin 3."""
    all_bins, places = [], np.empty(values.shape[::-1], np.float32)
    for index, ((name, spec), column) in enumerate(zip(specs.items(), values, strict=True)):
        known = is_known(spec, column)
        if isinstance(spec, NumberInput):
            corners, of_value, codes = _corners(column[known]), np.empty(0, np.int64), spec.codes
            place = np.interp(column, corners, np.arange(len(corners)))
        else:
            assert isinstance(spec, CategoryInput)  # Nothing is learned from a date itself.
            listed = np.where(known, column, 0).astype(np.int64)
            of_value, codes = _category_bins(listed[known], len(spec.values)), ()
            corners, place = np.arange(of_value.max() + 1.0), of_value[listed]
        place[~known] = len(corners)
        # `IS MISSING` holds for a special code too, so a rare one falls to that rule, if any.
        has_rule = np.count_nonzero(np.isnan(column)) >= ENOUGH_CASES
        for at, code in enumerate(codes, len(corners) + 1):
            if np.count_nonzero(holders := column == code) >= ENOUGH_CASES or not has_rule:
                place[holders] = at
        places[:, index] = place
        rows = np.bincount(nearest(place), minlength=len(corners) + 1 + len(codes))
        all_bins.append(Bins(name, spec, corners, of_value, rows.astype(float)))
    return all_bins, places


def fewest_rows(rows: float) -> float:
    """For a category's values to be judged apart from the others."""
    return min(ENOUGH_CASES, rows / 40)


def nearest(places: Floats | Singles) -> Integers:
    return (places + 0.5).astype(np.int64)


def _corners(quantities: Floats) -> Floats:
    if not len(quantities):
        return np.zeros(1)
    ordered, last = np.sort(quantities), len(quantities) - 1
    edge = min(_TAIL_ROWS - 1, last // 4)
    ranks = nearest(_QUANTILES * last)
    ranks = ranks[(ranks > 1.5 * edge) & (ranks < last - 1.5 * edge)]
    ends = max(edge, int(_TAIL * last))
    candidates = np.unique(ordered[[ends, *ranks, last - ends]])
    if len(candidates) < 2:  # Nearly all hold one value, so the few who do not are the signal.
        candidates = np.unique(ordered[[edge, last // 2, last - edge]])
    if len(candidates) < 2:
        return candidates
    gaps = np.diff(candidates)
    before, after = np.append(gaps[0], gaps), np.append(gaps, gaps[-1])
    room = np.minimum(np.sqrt(before * after), 3 * np.minimum(before, after))
    holders = np.searchsorted(ordered, candidates, "right") - np.searchsorted(ordered, candidates)
    room[holders > _MASS_POINT * len(ordered)] /= 100
    return np.unique([round_to(corner, gap) for corner, gap in zip(candidates, room, strict=True)])


def _category_bins(listed: Integers, values: int) -> Integers:
    """The commonest value comes first, and the rare ones share the last bin."""
    rows = np.bincount(listed, minlength=values)
    common = int(np.count_nonzero(rows >= fewest_rows(len(listed))))
    ranks = np.argsort(np.argsort(-rows, kind="stable"))
    return np.minimum(ranks, min(common, _MOST_CATEGORIES, max(int(np.count_nonzero(rows)) - 1, 0)))


def find_twins(all_bins: list[Bins], places: Singles) -> Flags:
    """[inputs, inputs]: which rank the applicants all but alike, gaps included."""
    sample = places[:: 1 + len(places) // _TWIN_ROWS]
    ranks = np.empty(sample.shape[::-1])
    for index, bins in enumerate(all_bins):
        middles = (bins.rows.cumsum() - bins.rows / 2) / bins.rows[: bins.known].sum().clip(1)
        middles[bins.known :] = 0.5
        ranks[index] = np.interp(sample[:, index], np.arange(len(middles)), middles)
    ranks -= ranks.mean(axis=1, keepdims=True)
    ranks /= np.linalg.norm(ranks, axis=1, keepdims=True).clip(1e-9)
    twins: Flags = np.abs(ranks @ ranks.T) >= _TWIN_CORRELATION
    absent = (sample >= [bins.known for bins in all_bins]).astype(np.float32)
    differing = absent.T @ (1 - absent)
    return twins & (differing + differing.T <= (1 - _TWIN_CORRELATION) * len(sample))
