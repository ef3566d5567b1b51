"""Whether the score and the inputs still look as they did in training."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import msgspec
import numpy as np
import scipy  # It loads `special` at the first use, so a worker that only scores never does.

from scorewright.analysis.statistics.bins import Binning, input_binnings, score_binning
from scorewright.analysis.statistics.significance import DRIFT_LEVEL, holm_levels
from scorewright.compiled import Floats
from scorewright.document import Document

MIN_ROWS = 50  # With fewer, even deciles are pooled, and "stable" would mean little.
MATERIAL_PSI = 0.1  # The customary level. In a large book, far less is beyond chance.
_LEAST_EXPECTED = 5  # Below it, the chi-square law does not hold.
_PLAINLY_THERE = 10  # So many rows where under five were expected must not be pooled away.


Status = Literal["stable", "drifted", "too_little_data", "no_reference"]


class Bin(msgspec.Struct, frozen=True):
    """`share` is of the rows now, and `trained` is the share that training had."""

    label: str
    rows: int
    share: float
    trained: float | None


class Drift(msgspec.Struct, frozen=True):
    """It is `drifted` when `psi` is above `threshold`: 0.1, or more if chance could give that."""

    name: str
    status: Status
    bins: list[Bin]
    psi: float | None = None
    threshold: float | None = None
    p_value: float | None = None

    @property
    def most_moved(self) -> Bin:
        """The bin that gained the most."""
        return max(self.bins, key=lambda bin: bin.share - (bin.trained or 0))


class Stability(NamedTuple):
    """A population stability index, and what chance alone would make of it."""

    psi: float
    bins: int  # After pooling.
    noise: float  # 1/n + 1/m

    @property
    def p_value(self) -> float:
        return float(scipy.special.chdtrc(max(self.bins - 1, 1), self.psi / self.noise))

    def threshold(self, level: float = DRIFT_LEVEL) -> float:
        return self.noise * float(scipy.special.chdtri(max(self.bins - 1, 1), level))


def stability(actual: Sequence[float], expected: Sequence[float]) -> Stability:
    """The PSI of counts now against counts in training."""
    counts = np.array([actual, expected], float)
    smoothed = _pooled(counts[:, counts.any(axis=0)]) + 0.5  # Half a row keeps each log finite.
    now, then = smoothed / smoothed.sum(axis=1, keepdims=True)
    psi = float((now - then) @ np.log(now / then))
    return Stability(psi, len(now), 1 / sum(actual) + 1 / sum(expected))


def find_drift(
    document: Document, score: Sequence[float], inputs: Mapping[str, Sequence[float]]
) -> tuple[Drift, list[Drift]]:
    """The score's drift and each input's, from bin counts. They are tested as one family.

    An input that nothing reads is left out: callers may stop sending it, and no decision changes.
    """
    columns = [("score", score_binning(document), score)]
    columns += [
        (name, bins, inputs[name])
        for name, bins in input_binnings(document).items()
        if name not in document.idle_inputs
    ]
    tests = {
        place: stability(counts, binning.trained)
        for place, (_, binning, counts) in enumerate(columns)
        if binning.trained and min(sum(counts), sum(binning.trained)) >= MIN_ROWS
    }
    levels = iter(holm_levels([test.p_value for test in tests.values()], DRIFT_LEVEL))
    drifts = []
    for place, (name, binning, counts) in enumerate(columns):
        status: Status = "too_little_data" if any(binning.trained or ()) else "no_reference"
        figures: tuple[float, ...] = ()
        if test := tests.get(place):
            threshold = max(test.threshold(next(levels)), MATERIAL_PSI)
            status = "drifted" if test.psi > threshold else "stable"
            figures = test.psi, threshold, test.p_value
        drifts.append(Drift(name, status, _bins(binning, counts), *figures))
    return drifts[0], drifts[1:]


def _bins(binning: Binning, counts: Sequence[float]) -> list[Bin]:
    trained = binning.trained or [0] * len(counts)
    now, then = sum(counts), sum(trained)
    return [
        Bin(label, round(rows), rows / max(now, 1), before / then if then else None)
        for label, rows, before in zip(binning.labels, counts, trained, strict=True)
        if rows or before
    ]


def _pooled(counts: Floats) -> Floats:
    """Join the bins [2, bins] that expect too few rows, each with the next such ones."""
    sizes = counts.sum(axis=1)
    # A bin is as thin as the smaller of the two samples makes it.
    seen, expected = counts * sizes.min() / sizes[:, None]
    thin = expected < _LEAST_EXPECTED
    pools = [[place] for place in np.flatnonzero(~thin).tolist()]
    rest: list[int] = []
    gathered = 0.0
    for place in np.flatnonzero(thin).tolist():
        rest.append(place)
        gathered += expected[place]
        if gathered >= _LEAST_EXPECTED:
            pools.append(rest)
            rest, gathered = [], 0.0
    if not pools or seen[rest].sum() >= _PLAINLY_THERE:
        pools.append(rest)
    else:
        min(pools, key=lambda pool: expected[pool].sum()).extend(rest)
    return np.array([counts[:, pool].sum(axis=1) for pool in pools]).T
