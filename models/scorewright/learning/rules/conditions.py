"""Every condition that a learned rule may use, as a degree for each bin of its input."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import Floats, Integers, Records
from scorewright.document.inputs import CategoryInput, Input, NumberInput, is_known
from scorewright.learning.preparation.terms import BROAD, Flags, corners_of, term_name
from scorewright.scoring.warnings import ENOUGH_CASES

_BINS_BETWEEN_CORNERS = 3  # Finer bins find the same rules.
_STEEPNESS_COST = 0.6  # In log-likelihood: of two ramps that do alike, the gentler one wins.
# Of one category. Each has a degree for every value, so with all of a long list, time and memory
# would grow with its square. The graded terms still speak for the others.
_MOST_NAMED_VALUES = 200


class Candidate(NamedTuple):
    """`input IS term`, or its negation. Without a term it is `input IS MISSING`."""

    input: str
    term: str | None
    negated: bool = False
    definition: dict[str, Any] | None = None  # None for a category value or a special code.
    trend: int = 0  # 1 if it holds more as the input rises, and -1 if less.
    cost: float = 0.0  # The log-likelihood that it must gain to pay for its detail.


class Conditions(NamedTuple):
    """One input's candidates: each row's bin, and their degrees [candidates, bins]."""

    bins: NDArray[np.uint16]
    candidates: list[Candidate]
    degrees: Floats


def least_support(rows: int) -> float:
    """The fewest applicants that a rule may rest on."""
    return min(ENOUGH_CASES, rows / 10)


def number_conditions(inputs: Mapping[str, Input], values: Floats) -> dict[str, Conditions]:
    """These never see an outcome, so every fold can share them."""
    return {
        name: _number_offer(name, spec, column)
        for (name, spec), column in zip(inputs.items(), values, strict=True)
        if isinstance(spec, NumberInput)
    }


def _number_offer(name: str, spec: NumberInput, column: Floats) -> Conditions:
    known = is_known(spec, column)
    quantities = column[known]
    corners = corners_of(quantities)
    steps = np.arange(0, len(corners) - 1, 1 / _BINS_BETWEEN_CORNERS)
    between = np.interp(steps, np.arange(len(corners)), corners) if len(steps) else corners
    edges = np.unique([*between, *np.nextafter(corners, np.inf)])
    places = np.searchsorted(edges, quantities, side="right")
    filled = np.bincount(places) > 0
    places = (np.cumsum(filled) - 1)[places]
    counts = np.bincount(places)
    means = np.bincount(places, quantities) / counts

    bins = np.full(len(column), len(means), np.uint16)
    bins[known] = places
    for offset, code in enumerate(spec.codes, start=1):
        bins[column == code] = len(means) + offset
    slot = np.arange(len(means) + 1 + len(spec.codes))

    left, right = np.triu_indices(len(corners), 1)
    ramps = ((means - corners[left, None]) / (corners[right] - corners[left])[:, None]).clip(0, 1)
    shares = ramps @ counts / max(len(quantities), 1)
    candidates = []
    for a, b, share in zip(left.tolist(), right.tolist(), shares.tolist(), strict=True):
        cost = _STEEPNESS_COST * (len(corners) - 1 - (b - a)) / len(corners)
        candidates += _both_ways(name, spec, [float(corners[a]), float(corners[b])], share, cost)
    degrees = np.zeros((len(candidates), len(slot)))
    degrees[0::2, : len(means)], degrees[1::2, : len(means)] = ramps, 1 - ramps

    # A rule that names a gap lifts the policy's doubt about it, so the gap must be a common one.
    seen = np.bincount(bins, minlength=len(slot))[len(means) :]
    common = (seen == 0) | (seen >= ENOUGH_CASES)
    absences = [
        (Candidate(name, code), slot == len(means) + offset)
        for offset, code in enumerate(spec.special, start=1)
        if seen[offset] >= ENOUGH_CASES
    ]
    if seen.any() and common.all():
        absences += _missing_or_not(name, slot >= len(means))
    candidates += [candidate for candidate, _ in absences]
    return Conditions(bins, candidates, np.vstack([degrees, *(row for _, row in absences)]))


def _both_ways(
    name: str, spec: NumberInput, ends: list[float], share: float, cost: float
) -> list[Candidate]:
    """A ramp that rises to cover `share` of the rows, and its complement."""

    def worded(kind: str, covered: float, trend: int) -> Candidate:
        term = term_name(covered, rising=trend > 0)
        term += "_value" if term in spec.special else ""
        return Candidate(name, term, False, {kind: ends}, trend, cost)

    rising, falling = worded("rising", share, 1), worded("falling", 1 - share, -1)
    if share < BROAD:
        return [rising, rising._replace(negated=True, trend=-1)]
    if 1 - share < BROAD:
        return [falling._replace(negated=True, trend=1), falling]
    return [rising, falling]  # Nobody says "not fairly high".


def category_conditions(
    name: str, spec: CategoryInput, column: Floats, defaulted: Floats, rows: Integers
) -> Conditions:
    """It has a bin for every row, but learns from the outcomes of `rows` alone."""
    missing = len(spec.values)
    bins = np.where(is_known(spec, column), column, missing).astype(np.uint16)
    counts = np.bincount(bins[rows], minlength=missing + 1)
    slot = np.arange(missing + 1)
    conditions_tried = (
        _missing_or_not(name, slot == missing) if counts[missing] >= ENOUGH_CASES else []
    )
    defaults = np.bincount(bins[rows], defaulted[rows], minlength=missing + 1).astype(float)
    common = np.flatnonzero(counts[:missing] >= least_support(len(rows)))
    evidence = (defaults - defaulted[rows].mean() * counts)[common] ** 2 / counts[common]
    for code in np.sort(common[np.argsort(-evidence, kind="stable")[:_MOST_NAMED_VALUES]]):
        conditions_tried.append((Candidate(name, spec.values[code]), slot == code))
        if missing > 2:
            others = (slot != code) & (slot != missing)
            conditions_tried.append((Candidate(name, spec.values[code], negated=True), others))
    conditions_tried += _risk_groups(name, spec, counts[:missing], defaults[:missing])
    degrees = np.array([row for _, row in conditions_tried], dtype=float).reshape(-1, missing + 1)
    return Conditions(bins, [candidate for candidate, _ in conditions_tried], degrees)


def _missing_or_not(name: str, missing: Flags) -> list[tuple[Candidate, Records]]:
    return [(Candidate(name, None), missing), (Candidate(name, None, negated=True), ~missing)]


def _risk_groups(
    name: str, spec: CategoryInput, counts: Integers, defaults: Floats
) -> Iterator[tuple[Candidate, Floats]]:
    """Graded terms over the values, from default rates shrunk as far as chance explains them."""
    seen = np.count_nonzero(counts)
    if seen < 3 or not 0 < defaults.sum() < counts.sum():
        return
    rate = defaults.sum() / counts.sum()
    noise = rate * (1 - rate)
    surplus = defaults - rate * counts
    scatter = (surplus**2 / np.maximum(counts, 1)).sum() - (seen - 1) * noise
    spread = scatter / (counts.sum() - (counts**2).sum() / counts.sum())
    if spread <= 0:
        return
    trust = counts / (counts + noise / spread)
    rates = rate + trust * surplus / np.maximum(counts, 1)
    effects = np.log(rates / (1 - rates))
    least, most = np.quantile(effects, [0.02, 0.98], weights=counts, method="inverted_cdf")
    if least == most:
        return
    risky = ((effects - least) / (most - least)).clip(0, 1).round(1)
    for term, degrees in (("high_risk", risky), ("low_risk", (1 - risky).round(1))):
        if spec.code_of(term) < 0:
            members = {v: d for v, d in zip(spec.values, degrees.tolist(), strict=True) if d}
            cost = float(trust.sum()) / 2  # What as many free figures would gain by chance.
            yield Candidate(name, term, False, {"values": members}, 0, cost), np.append(degrees, 0)
