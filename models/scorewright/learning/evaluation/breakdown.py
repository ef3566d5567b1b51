"""A trained model out of time, by vintage, by segment, and beside the incumbent."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scorewright.analysis.splits import read_incumbent, read_split, vintages
from scorewright.analysis.statistics.incumbent import (
    Incumbent,
    IncumbentComparison,
    compare_incumbent,
)
from scorewright.analysis.statistics.metrics import Estimate, auc, performance
from scorewright.analysis.statistics.sample import Sample
from scorewright.analysis.statistics.segments import Segment, Split, by_segment
from scorewright.compiled import Floats, Integers
from scorewright.errors import DataError, Option
from scorewright.learning.options import TrainingOptions
from scorewright.learning.preparation.out_of_time import later_loans
from scorewright.learning.preparation.sample import TableSample
from scorewright.learning.preparation.terms import Flags
from scorewright.learning.summary import Note, OutOfTime
from scorewright.model import Model
from scorewright.scoring.batch import Batch
from scorewright.scoring.policy import APPROVE
from scorewright.tables.columns import name_key
from scorewright.tables.dates import Dates, read_dates
from scorewright.tables.frames import Frame, column_named


class Columns(NamedTuple):
    """What the options ask to see the model by. Each has a row for each row of the table."""

    date: str
    dates: Dates | None
    splits: list[Split]
    incumbent: Incumbent | None


class Breakdown(NamedTuple):
    out_of_time: OutOfTime | None
    vintages: list[Segment]
    by_segment: list[Segment]
    incumbent: IncumbentComparison | None
    notes: list[Note]


class _Scored(NamedTuple):
    """The loans that have a score."""

    rows: Integers
    sample: Sample
    log_odds: Floats
    approved: Flags


def read_columns(
    frame: Frame, target: str, options: TrainingOptions, base: Model | None
) -> Columns:
    """Before training, so that a fault in one costs no wait."""
    taken = {name_key(target): "the outcome"}
    if base:
        taken |= dict.fromkeys(map(name_key, base.document.scored_inputs), "an input of the rules")
    for option in ("weight", "date", "compare"):
        if (name := getattr(options, option)) and (role := taken.get(name_key(name))):
            raise DataError(f"`{name}` is {role}, so it cannot be ", Option(option))
    return Columns(
        column_named(frame, options.date).name if options.date else "",
        read_dates(frame, options.date) if options.date else None,
        [read_split(frame, name) for name in options.by],
        read_incumbent(frame, options.compare) if options.compare else None,
    )


def break_down(
    model: Model, frame: Frame, columns: Columns, sample: TableSample, held_out: Floats
) -> Breakdown:
    """Segments and the incumbent are judged out of time if there are dates, else out of fold."""
    if columns.dates is None and not (columns.splits or columns.incumbent):
        return Breakdown(None, [], [], None, [])
    test = trained = _scored(model, sample, held_out)
    out_of_time, by_vintage = None, []
    notes: list[Note] = []
    if columns.dates is not None:
        later = later_loans(model, frame, sample, columns.dates)
        test = _scored(model, later)
        out_of_time = _out_of_time(columns.date, columns.dates, test)
        by_vintage = _by_vintage(columns.date, columns.dates, trained, test)
        notes += _cautions(out_of_time, auc(trained.log_odds, trained.sample), later)
    segments = [
        segment
        for split in columns.splits
        for segment in by_segment(split.take(test.rows), test.log_odds, test.sample)
    ]
    comparison = None
    if incumbent := columns.incumbent:
        rival = incumbent.take(test.rows)
        comparison = compare_incumbent(rival, test.log_odds, test.sample, test.approved)
        if comparison is None:
            message = f"too few of the loans have a `{rival.column}` to compare with"
            notes.append(Note("few_to_compare", rival.column, message))
    return Breakdown(out_of_time, by_vintage, segments, comparison, notes)


def _scored(model: Model, sample: TableSample, log_odds: Floats | None = None) -> _Scored:
    scores = model.decide(Batch(sample.values, {}), reasons=False)
    if log_odds is None:
        log_odds = model.document.scale.log_odds(scores.score)
    has, approved = ~np.isnan(log_odds), scores.decision == APPROVE
    return _Scored(sample.rows[has], sample.outcomes[has], log_odds[has], approved[has])


def _out_of_time(column: str, dates: Dates, test: _Scored) -> OutOfTime:
    since = str(dates[test.rows].min())
    whole = Split(column, [f"from {since}"], np.zeros(len(test.rows), np.int64))
    approved = test.sample[test.approved]
    return OutOfTime(
        since=since,
        loans=by_segment(whole, test.log_odds, test.sample)[0],
        figures=performance(test.log_odds, test.sample),
        approved=test.sample.mean(test.approved),
        default_rate_if_approved=approved.default_rate if len(approved) else None,
    )


def _by_vintage(column: str, dates: Dates, *parts: _Scored) -> list[Segment]:
    joined = ((p.rows, p.log_odds, p.sample.defaulted, p.sample.weights) for p in parts)
    rows, log_odds, defaulted, weights = map(np.concatenate, zip(*joined, strict=True))
    return by_segment(vintages(column, dates[rows]), log_odds, Sample.of(defaulted, weights))


def _cautions(test: OutOfTime, earlier: Estimate, later: TableSample) -> Iterator[Note]:
    loans, area = test.loans, test.figures.auc
    for cause, rows in later.left_out.items():
        yield Note("not_tested", None, f"the test does without {rows:,} of its rows: {cause}")
    # The two samples are independent, so their margins of error add in squares.
    if earlier.value - area.value > np.hypot(earlier.value - earlier.low, area.high - area.value):
        message = (
            f"the score ranks the latest loans clearly worse: its AUC falls from "
            f"{earlier.value:.3f} to {area.value:.3f}"
        )
        yield Note("worse_out_of_time", loans.column, message)
    if loans.is_mispredicted:
        advice = "recalibrate if that is to last"
        if loans.status == "overestimated":
            advice = "they may be too young to have defaulted yet"
        message = (
            f"the latest loans defaulted at {loans.observed.value:.1%}, against "
            f"{loans.predicted:.1%} predicted; {advice}"
        )
        yield Note("miscalibrated_out_of_time", loans.column, message)
