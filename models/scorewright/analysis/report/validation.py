"""Everything that the report measures on one table of applications and outcomes."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from scorewright.analysis.backtest import Outcomes
from scorewright.analysis.checks import Check, check
from scorewright.analysis.monitoring import Monitoring, Weighted, monitor
from scorewright.analysis.overlap import Overlap, find_overlap
from scorewright.analysis.report.book import Book, Columns, Rows, read_book
from scorewright.analysis.report.characteristics import Characteristic, characteristics
from scorewright.analysis.report.comparison import Comparison, compare_scorers
from scorewright.analysis.report.subgroups import Groups, Segments, measure_groups, measure_segments
from scorewright.analysis.splits import read_incumbent
from scorewright.analysis.statistics.incumbent import IncumbentComparison, compare_incumbent
from scorewright.analysis.statistics.sample import effective_size
from scorewright.analysis.strategy import Strategy, strategy_table
from scorewright.analysis.tally import Tallier, Tally
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.model import Model
from scorewright.scoring.batch import Batch
from scorewright.tables.frames import Frame
from scorewright.tables.target import Labels

_WEIGHT_UNITS = 1e6  # A tally holds whole numbers. This is the mean weight in one.


class Tallies(NamedTuple):
    """Of all the book's rows, and of those with each outcome."""

    everyone: Tally
    defaulted: Tally
    repaid: Tally


class Validation(NamedTuple):
    document: Document
    columns: Columns
    rows: Rows
    book: Book
    counted: Tallies  # For numbers of rows.
    weighted: Tallies  # For shares.
    effective_rows: float
    factor_spreads: dict[str, float]  # The standard deviation of each factor's points.
    explained: float | None  # Of an adjusted score's variance, the share that the rules explain.
    overlap: Overlap
    monitoring: Monitoring
    comparison: Comparison | None
    incumbent: IncumbentComparison | None
    segments: Segments
    groups: Groups
    strategy: Strategy | None
    characteristics: list[Characteristic]
    check: Check


def validate(
    model: Model,
    frame: Frame,
    target: str,
    *,
    bad: Labels = None,
    good: Labels = None,
    protected: Sequence[str] = (),
    weight: str | None = None,
    date: str | None = None,
    compare: str | None = None,
    by: Sequence[str] = (),
) -> Validation:
    """The figures behind `validation_report`, which takes the same options."""
    protected, by = ([names] if isinstance(names, str) else names for names in (protected, by))
    columns = Columns(protected, weight, date, compare, by)
    book, rows = read_book(model, frame, target, bad, good, columns)
    document, loans = model.document, book.loans(model.document)
    incumbent = None
    if compare:
        rival = read_incumbent(frame, compare).take(loans.places)
        incumbent = compare_incumbent(rival, loans.log_odds, loans.sample, loans.approved)
    segments = measure_segments(document, frame, loans, rows, columns)
    groups = measure_groups(document, frame, book, loans, columns)
    counted = weighted = _tallies(model, book, None)
    if rows.weight:
        units = np.rint(book.weights / book.weights.mean() * _WEIGHT_UNITS).clip(1)
        weighted = _tallies(model, book, units)
    effective_rows, enough = effective_size(book.weights), loans.sample.has_enough_cases
    return Validation(
        document=document,
        columns=columns,
        rows=rows,
        book=book,
        counted=counted,
        weighted=weighted,
        effective_rows=effective_rows,
        factor_spreads=_factor_spreads(document, book),
        explained=_explained(book),
        overlap=_overlap(document, book),
        monitoring=monitor(
            document,
            counted.everyone,
            outcomes=Outcomes(loans.score, loans.sample.outcomes),
            weighted=Weighted(weighted.everyone, effective_rows),
            fairness=groups.approvals,
        ),
        comparison=compare_scorers(document, book),
        incumbent=incumbent,
        segments=segments,
        groups=groups,
        strategy=strategy_table(model, book.sample(book.has_outcome)) if enough else None,
        characteristics=characteristics(model, loans),
        check=check(model, Batch(book.values, {})),
    )


def _tallies(model: Model, book: Book, weights: Floats | None) -> Tallies:
    tallier = Tallier(model)

    def count(rows: NDArray[np.bool_]) -> Tally:
        batch = Batch(book.values.compress(rows, axis=1), {})
        scores = model.decide(batch, reasons=False)
        return tallier.count(batch, scores, weights=None if weights is None else weights[rows])

    defaulted, repaid = count(book.defaulted == 1), count(book.defaulted == 0)
    return Tallies(defaulted + repaid + count(~book.has_outcome), defaulted, repaid)


def _overlap(document: Document, book: Book) -> Overlap:
    """Training left out rows without an outcome; in a log, only the approved have one."""
    parts = book.values, book.values[:, book.has_outcome]
    return min((find_overlap(document, values) for values in parts), key=get_args(Overlap).index)


def _factor_spreads(document: Document, book: Book) -> dict[str, float]:
    scored = np.isfinite(book.scores.score)
    points = zip(document.factors, book.scores.factor_points[scored].T, strict=True)
    return {name: _variance(own, book.weights[scored]) ** 0.5 for name, own in points}


def _explained(book: Book) -> float | None:
    scores = book.scores
    rows = np.isfinite(scores.adjustment) & np.isfinite(scores.score)
    score, weights = scores.score[rows], book.weights[rows]
    if not len(score) or not np.ptp(score):
        return None
    return max(0.0, 1 - _variance(scores.adjustment[rows], weights) / _variance(score, weights))


def _variance(figures: Floats, weights: Floats) -> float:
    return float(np.cov(figures, aweights=weights, ddof=0)) if len(figures) else 0.0
