"""Finding columns that give away the outcome, alone or together."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping

import numpy as np
from scipy.special import expit

from scorewright.analysis.statistics.metrics import auc
from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats, Integers
from scorewright.document.inputs import CategoryInput, Input, is_known
from scorewright.errors import DataError, Option, Part
from scorewright.learning.summary import Note
from scorewright.tables.columns import name_key

LEAK_AUC = 0.98  # The best models of the most predictable honest books reach 0.97.
_ROWS = 20_000  # Enough to know such an AUC to the third decimal.
_BINS = 40
_LEAST_CASES = 30  # Fewer can fall on one side by chance, in one of many columns.
_SUSPECT_AUC = 0.9  # The strongest honest columns stay under this.
_MOST_CANDIDATES, _MOST_TOGETHER = 40, 8
_AFTERWARDS = re.compile(
    "recover|pymnt|prncp|repaid|paidtodate|paymentsmade|paymentsreceived|writeoff|writtenoff"
    "|chgoff|lastfico|principalloss|principalpayments"
)


def auc_alone(spec: Input, column: Floats, sample: Sample) -> float:
    """How well one column tells the outcome: by its order, or by rates from the other rows."""
    rows = _spread_rows(sample.defaulted, _ROWS)
    column, defaulted = column[rows], sample.defaulted[rows]
    known = is_known(spec, column)
    if isinstance(spec, CategoryInput):
        bins, by_order = np.where(known, column + 1, 0).astype(np.int64), 0.5
    else:
        filled = np.where(known, column, -np.inf)
        by_order = 0.5 + abs(auc(filled, Sample.of(defaulted)).value - 0.5)
        edges = np.unique(np.sort(filled)[:: max(len(rows) // _BINS, 1)])
        bins = np.searchsorted(edges, filled, "left") + np.searchsorted(edges, filled, "right")
    rates, rate = np.empty(len(rows)), defaulted.mean()
    for half in (0, 1):
        others, size = slice(1 - half, None, 2), bins.max() + 1
        seen = np.bincount(bins[others], defaulted[others], size) + rate
        rates[half::2] = (seen / (np.bincount(bins[others], minlength=size) + 1))[bins[half::2]]
    return max(by_order, auc(rates, Sample.of(defaulted)).value)


def _spread_rows(defaulted: Floats, most: int) -> Integers:
    """Up to half the limit of each outcome, in a fixed random order."""
    order = np.random.default_rng(0).permutation(len(defaulted))
    return np.concatenate([order[defaulted[order] == kind][: most // 2] for kind in (0, 1)])


def plain_leaks(
    specs: Mapping[str, Input], sample: Sample, areas: Mapping[str, float], keep: Collection[str]
) -> list[Part]:
    """A message on the leaks that show without a model, if any. `areas` are the AUCs alone."""
    columns = dict(zip(specs, sample.values, strict=True))
    found: dict[str, str] = {}
    for name in (name for name in specs if name not in keep):
        if areas[name] >= LEAK_AUC:
            found[name] = f"`{name}` alone all but gives away the outcome (AUC {areas[name]:.3f})"
        elif rows := _filled_for_defaults(columns[name], sample):
            found[name] = (
                f"`{name}` gives away the outcome: it is the same for nearly every repayment, and "
                f"differs for {rows:,} of the defaults"
            )
    numbers = {n: columns[n] for n in specs if specs[n].type == "number" and areas[n] < LEAK_AUC}
    for lower, higher, of_bad, of_good in _telling_pairs(numbers, sample):
        if lower not in keep and higher not in keep:
            found.setdefault(
                max(lower, higher, key=areas.__getitem__),
                f"`{lower}` is under `{higher}` for {of_bad:.0%} of the defaults and {of_good:.0%} "
                "of the repayments, which gives away the outcome",
            )
    return _message(list(found.values()), {*found, *keep}, areas)


def leak_notes(areas: Mapping[str, float], keep: Collection[str]) -> Iterator[Note]:
    """On the columns that may be leaks, though they could be honest."""
    for name, area in areas.items():
        if name not in keep and (area >= _SUSPECT_AUC or _AFTERWARDS.search(name_key(name))):
            finding = f"`{name}` may be a leak (its AUC alone is {area:.2f})"
            advice = "if it is not known when someone applies, use "
            yield Note.of("likely_leak", name, finding, advice, Option("exclude", [name]))


def _filled_for_defaults(column: Floats, sample: Sample) -> int:
    """The defaults in which it differs from what repayments hold, as recoveries do from 0."""
    bad, column = sample.defaulted > 0, np.nan_to_num(column, nan=0.0)
    differs = column != np.median(column[~bad])
    of_bad, of_good = np.count_nonzero(differs[bad]), np.count_nonzero(differs[~bad])
    is_common = of_bad >= max(_LEAST_CASES, sample.defaults / 10)
    is_pure = of_good / sample.repayments <= of_bad / sample.defaults / 200
    return int(of_bad) if is_common and is_pure and of_good <= of_bad / 50 else 0


def _telling_pairs(
    numbers: Mapping[str, Floats], sample: Sample
) -> Iterator[tuple[str, str, float, float]]:
    """As the principal repaid is under the amount lent for the defaults, and for no others."""
    if min(sample.defaults, sample.repayments) < _LEAST_CASES:
        return
    rows, names = _spread_rows(sample.defaulted, 1_000), list(numbers)
    values = np.array([column[rows] for column in numbers.values()])
    goods = np.count_nonzero(sample.defaulted[rows] == 0)
    for name, column in zip(names, values, strict=True):
        under = column < values
        of_good, of_bad = under[:, :goods].mean(axis=1), under[:, goods:].mean(axis=1)
        for other in np.flatnonzero(np.abs(of_bad - of_good) >= 0.9):
            yield name, names[other], of_bad[other], of_good[other]


def stop_if_too_good(
    specs: Mapping[str, Input], sample: Sample, held_out: Iterable[Floats], keep: Collection[str]
) -> None:
    """Stop if any of these log-odds rank too well to be true, and name the columns behind it.

    The user vouches for the columns in `keep`. `specs` describe the first inputs of the sample.
    """
    reached = max(auc(log_odds, Sample.of(sample.defaulted)).value for log_odds in held_out)
    if reached < LEAK_AUC:
        return
    keep = [name for name in specs if name_key(name) in map(name_key, keep)]
    sample = sample[_spread_rows(sample.defaulted, 3_000)]
    columns = dict(zip(specs, sample.values, strict=False))
    areas = {name: auc_alone(specs[name], columns[name], sample) for name in specs}
    strongest = sorted(areas, key=areas.__getitem__, reverse=True)[:_MOST_CANDIDATES]
    left = {name: _features(specs[name], columns[name]) for name in strongest}
    lines: list[str] = []
    named = set(keep)
    group, _ = _fewest_columns(left, sample)
    while group:
        rest = [left[name] for name in group if name not in keep]
        if len(rest) == len(group) or (rest and _held_out_auc(np.hstack(rest), sample) >= LEAK_AUC):
            listed = ", ".join(f"`{name}` (AUC {areas[name]:.2f} alone)" for name in group)
            lines.append(f"These columns make it so: {listed}")
        named.update(group)
        left = {name: features for name, features in left.items() if name not in group}
        group, area = _fewest_columns(left, sample)
        group = group if area >= LEAK_AUC else []
    first = f"the model is too good to be true: its AUC on held-out rows is {reached:.3f}"
    if lines:
        raise DataError(*_message([first, *lines], named, areas))


def _fewest_columns(features: Mapping[str, Floats], sample: Sample) -> tuple[list[str], float]:
    """Forward selection, for as long as a column mends a good part of the ranking's errors."""
    chosen: list[str] = []
    best = 0.5
    while len(chosen) < min(_MOST_TOGETHER, len(features)):
        tried = {
            name: _held_out_auc(np.hstack([features[n] for n in (*chosen, name)]), sample)
            for name in features
            if name not in chosen
        }
        name = max(tried, key=tried.__getitem__)
        if chosen and tried[name] - best < max(0.003, (1 - best) / 10):
            break
        chosen, best = [*chosen, name], tried[name]
    return chosen, best


def _features(spec: Input, column: Floats) -> Floats:
    """[rows, features]: a flag for each common category, or a ramp between each two quantiles."""
    known = is_known(spec, column)
    if isinstance(spec, CategoryInput) or not known.any():
        codes, counts = np.unique(column[known], return_counts=True)
        return np.column_stack([~known, column[:, None] == codes[np.argsort(-counts)[:20]]]) * 1.0
    corners = np.unique(np.quantile(column[known], np.linspace(0, 1, 9)))
    filled = np.where(known, column, corners[0])[:, None]
    ramps = ((filled - corners[:-1]) / np.diff(corners)).clip(0, 1)
    return np.column_stack([~known, filled > corners[0], ramps])


def _held_out_auc(features: Floats, sample: Sample) -> float:
    """Of a ridge logistic regression, with each half of the rows scored by the other's."""
    design = np.column_stack([np.ones(len(sample)), features])
    ridge, log_odds = 0.1 * np.eye(design.shape[1]), np.empty(len(sample))
    for half in (0, 1):
        rows, outcomes = design[1 - half :: 2], sample.defaulted[1 - half :: 2]
        slopes = np.zeros(design.shape[1])
        for _ in range(7):
            risk = expit(rows @ slopes)
            curvature = (rows.T * (risk * (1 - risk))) @ rows + ridge
            slopes += np.linalg.solve(curvature, rows.T @ (outcomes - risk) - ridge @ slopes)
        log_odds[half::2] = design[half::2] @ slopes
    return auc(log_odds, Sample.of(sample.defaulted)).value


def _message(lines: list[str], named: Collection[str], areas: Mapping[str, float]) -> list[Part]:
    if not lines:
        return []
    suspects = [
        f"`{name}` is suspect too (AUC {area:.2f} alone)"
        for name, area in areas.items()
        if area >= _SUSPECT_AUC and name not in named
    ]
    text = "\n".join([*lines, *suspects, "Leave out what is not known when someone applies with "])
    return [text, Option("exclude"), ", or else use ", Option("keep")]
