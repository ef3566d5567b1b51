"""The characteristic analysis: what each input says of default, and what it earns."""

from typing import NamedTuple

import numpy as np

from scorewright.analysis.report.book import Loans
from scorewright.analysis.splits import input_split
from scorewright.analysis.statistics.calibration import Totals, totals_by
from scorewright.analysis.statistics.metrics import probability_of
from scorewright.analysis.statistics.sample import Sample, effective_size
from scorewright.compiled import Floats, Integers
from scorewright.document.inputs import Input, NumberInput, is_known
from scorewright.model import Model
from scorewright.scoring.batch import Batch

_MOST_EXPLAINED = 20_000  # Rows whose points are shared out. More would not move a mean.
_LEAST_PER_BIN = 20  # Of the rarer outcome, on average, for tenths in place of fifths.
_CURVE_STEPS = 40


class Bin(NamedTuple):
    label: str
    share: float
    totals: Totals
    evidence: float  # The weight of evidence: above 0 is safer than the book.
    points: float | None  # The mean contribution to the score.
    middle: float | None  # The median, in a bin of quantities.


class Characteristic(NamedTuple):
    name: str
    bins: list[Bin]
    information_value: float
    chance_value: float  # What an input that says nothing would get, on average.
    spread: float  # The standard deviation of its contribution.
    importance: float  # Its share of the sum of the spreads.
    curve: tuple[Floats, Floats] | None  # A number's values, and their mean contributions.


def characteristics(model: Model, loans: Loans) -> list[Characteristic]:
    """For each scored input, the most important first. It takes enough of each outcome."""
    document, sample = model.document, loans.sample
    if not sample.has_enough_cases:
        return []
    explained = np.sort(np.random.default_rng(0).permutation(len(sample))[:_MOST_EXPLAINED])
    points = model.decide(Batch(sample[explained].values, {})).contributions
    columns = dict(zip(document.inputs, sample.values, strict=True))
    found = [
        _characteristic(name, document.inputs[name], columns[name], loans, explained, own)
        for name, own in zip(document.scored_inputs, points.T, strict=True)
    ]
    total = sum(each.spread for each in found) or 1.0
    found.sort(key=lambda each: -each.spread)
    return [each._replace(importance=each.spread / total) for each in found]


def _characteristic(
    name: str, spec: Input, column: Floats, loans: Loans, explained: Integers, points: Floats
) -> Characteristic:
    sample, weights = loans.sample, loans.sample.weights[explained]
    count = 10 if min(sample.defaults, sample.repayments) >= 10 * _LEAST_PER_BIN else 5
    split = input_split(name, spec, column, count)
    groups = totals_by(split.group, probability_of(loans.log_odds), sample)
    (bad, bads), (good, goods) = (_shares(split.group, sample, outcome) for outcome in (1, 0))
    evidence = np.log(good / bad)
    quantity = is_known(spec, column) & isinstance(spec, NumberInput)
    bins = []
    for at, totals in groups.items():
        rows = split.group == at
        own = rows[explained]
        mean = float(np.average(points[own], weights=weights[own])) if own.any() else None
        middle = float(np.median(column[rows])) if quantity[rows].all() else None
        share = totals.weight / float(sample.weights.sum())
        bins.append(Bin(split.labels[at], share, totals, float(evidence[at]), mean, middle))
    on_curve = quantity[explained]
    return Characteristic(
        name=name,
        bins=bins,
        information_value=float(((good - bad) * evidence)[list(groups)].sum()),
        chance_value=(len(bins) - 1) * (1 / bads + 1 / goods),
        spread=float(np.sqrt(np.cov(points, aweights=weights, ddof=0))),
        importance=0.0,
        curve=_curve(column[explained][on_curve], points[on_curve], weights[on_curve]),
    )


def _shares(group: Integers, sample: Sample, outcome: int) -> tuple[Floats, float]:
    """Each bin's share of one outcome, with half a loan for none; and the effective size."""
    weights = sample.weights * (sample.defaulted == outcome)
    shares, size = np.bincount(group, weights) / weights.sum(), effective_size(weights)
    return np.where(shares > 0, shares, 0.5 / size), size


def _curve(values: Floats, points: Floats, weights: Floats) -> tuple[Floats, Floats] | None:
    """The ends are left off, where one far value would squash the rest."""
    if not len(values) or not np.ptp(values):
        return None
    marks = np.unique(np.quantile(values, np.linspace(0.01, 0.99, _CURVE_STEPS), method="nearest"))
    inside = (values >= marks[0]) & (values <= marks[-1])
    step, weights = np.searchsorted(marks, values[inside]), weights[inside]
    x, y = (np.bincount(step, each[inside] * weights) for each in (values, points))
    total = np.bincount(step, weights)
    return (x / total, y / total) if len(marks) > 1 else None
