"""One row's output set, on a universe fine enough for scikit-fuzzy to defuzzify it."""

import math
from collections.abc import Sequence

import numpy as np
import skfuzzy

from scorewright.analysis.verification.membership import membership
from scorewright.compiled import Floats
from scorewright.document.blocks import RuleBlock
from scorewright.document.shapes import all_corners
from scorewright.fuzzy import plain_operators

# The universe is split wherever the set strays from a straight line by this share of its peak,
# which keeps scikit-fuzzy's own error well under the tolerance.
_STRAYING = 4e-6
_FIRST_POINTS, _SPLITS, _ROUNDS = 129, 8, 9
_PLATEAU_POINTS = 50_001  # The mean of maximum counts points, so they must be many and even.
_ROUNDING = 1e-12
_FLATNESSES = (0.0, 1e-9)  # Where a curve levels off, rounding decides where its top begins.
_GAP_AREA = 1e-5  # Two bisectors with less of the area between them both halve it.

_MODES = {"mean_of_maximum": "mom", "smallest_of_maximum": "som", "largest_of_maximum": "lom"}


class OutputSet:
    def __init__(self, block: RuleBlock, terms: Sequence[str], levels: Floats) -> None:
        self._inference, output = block.inference, block.output
        self._fired = [(term, level) for term, level in zip(terms, levels, strict=True) if level]
        self._shapes = {term: output.terms[term] for term, _ in self._fired}
        self._low, self._high = output.range
        spikes = [shape.spike for shape in output.terms.values() if shape.spike is not None]
        self._samples = np.unique(spikes) if spikes else None
        if self._inference.samples and not spikes:
            self._samples = np.linspace(*output.range, self._inference.samples)

    def defuzzify(self, ours: float) -> float:
        """NaN for an empty set. Where several answers are right, the one nearest to `ours`."""
        if not self._fired:
            return math.nan
        x = self._universe() if self._samples is None else self._samples
        mu, method = self._mu(x), self._inference.defuzzifier
        if not mu.any():
            return math.nan
        if method in _MODES:
            answers = [self._of_maximum(x, mu, _MODES[method], flat) for flat in _FLATNESSES]
            return answers[0] if math.isnan(ours) else min(max(ours, min(answers)), max(answers))
        if self._samples is not None:
            return _weighted(x, mu, method)
        # scikit-fuzzy mishandles a tiny area, an empty stretch and a slope of rounding error.
        mu = (mu / mu.max()).round(10) + _ROUNDING
        width = self._high - self._low
        theirs = self._low + width * float(skfuzzy.defuzz((x - self._low) / width, mu, method))
        if method == "bisector" and abs(ours - theirs) > _GAP_AREA * width:
            areas = np.append(0, np.cumsum(np.diff(x) * (mu[:-1] + mu[1:])))
            if np.ptp(np.interp([ours, theirs], x, areas)) < _GAP_AREA * areas[-1]:
                return ours
        return theirs

    def _mu(self, x: Floats) -> Floats:
        imply = plain_operators.ANDS[self._inference.implication]
        curves = {term: membership(shape, x) for term, shape in self._shapes.items()}
        pairs = (np.stack([curves[term], np.full(len(x), level)]) for term, level in self._fired)
        return plain_operators.ORS[self._inference.aggregation](
            np.array([imply(p, 0) for p in pairs])
        )

    def _universe(self) -> Floats:
        corners = np.array(all_corners(self._shapes.values()))
        beside = _ROUNDING * (self._high - self._low)
        even = np.linspace(self._low, self._high, _FIRST_POINTS)
        first = np.concatenate([even, corners, corners - beside, corners + beside])
        x = np.unique(first.clip(self._low, self._high))
        found, starts, stops, peak = [x], x[:-1], x[1:], 0.0
        for _ in range(_ROUNDS):
            wide = stops - starts > 2 * beside
            trial = np.linspace(starts[wide], stops[wide], _SPLITS + 1)
            mu = self._mu(trial.ravel()).reshape(trial.shape)
            peak = max(peak, mu.max(initial=0))
            chords = np.linspace(mu[0], mu[-1], _SPLITS + 1)
            bent = np.abs(mu - chords).max(axis=0) > _STRAYING * peak
            if not bent.any():
                break
            found.append(trial[1:-1, bent].ravel())
            starts, stops = trial[:-1, bent].ravel(), trial[1:, bent].ravel()
        return np.unique(np.concatenate(found))

    def _of_maximum(self, x: Floats, mu: Floats, mode: str, flatness: float) -> float:
        top = mu >= mu.max() * (1 - flatness)
        if self._samples is None:
            # Spread even points over just the cells that touch the peak.
            lengths = np.append(0, np.cumsum(np.diff(x) * (top[:-1] | top[1:])))
            even = np.interp(np.linspace(0, lengths[-1], _PLATEAU_POINTS)[1:-1], lengths, x)
            closer = self._mu(even)
            peak = max(mu.max(), closer.max()) * (1 - flatness)
            top, on_top = mu >= peak, closer >= peak
            if mode != "mom":
                x, top = np.append(x, even), np.append(top, on_top)
            elif on_top.sum() > top.sum():
                x, top = even, on_top
            else:
                top &= ~np.append(False, top[:-1])  # A lone peak counts once.
        return float(skfuzzy.defuzz(x, top.astype(np.float64), mode))


def _weighted(x: Floats, mu: Floats, method: str) -> float:
    """Samples and singletons are point masses, which scikit-fuzzy would join with lines."""
    if method == "centroid":
        return float(np.average(x, weights=mu / mu.max()))
    half = mu.sum() / 2 * (1 - _ROUNDING)
    return float(x[mu.cumsum() >= half][0] + x[::-1][mu[::-1].cumsum() >= half][0]) / 2
