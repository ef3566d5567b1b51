"""The report's figures for parts of the book: vintages, segments and protected groups."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from scorewright.analysis.report.book import Book, Columns, Loans, Rows
from scorewright.analysis.splits import MISSING, OTHERS, bands, input_split, read_split, vintages
from scorewright.analysis.statistics.calibration import MIN_LOANS, totals_by
from scorewright.analysis.statistics.fairness import Counts, Effective, Fairness, compare_groups
from scorewright.analysis.statistics.groups import MAX_GROUPS, OVERFLOW
from scorewright.analysis.statistics.metrics import effective_counts, probability_of
from scorewright.analysis.statistics.segments import Segment, Split, by_segment, mispredicted
from scorewright.document import Document
from scorewright.document.inputs import is_known
from scorewright.errors import DataError
from scorewright.scoring.policy import APPROVE
from scorewright.tables.columns import name_key
from scorewright.tables.dates import read_dates
from scorewright.tables.frames import Frame, headers_of, to_polars

_MOST_VALUES = 12  # Of a column that the model does not read, to be searched unasked.
_CERTAIN = 0.9  # A group that defaults this often is told by its outcome.
_LEAST_EXPECTED = 10  # And so is one without a default where so many were expected.


class Segments(NamedTuple):
    vintages: list[Segment] | None  # None unless there is a column of dates.
    asked: dict[str, list[Segment]]
    found: list[Segment]


class Groups(NamedTuple):
    """By protected attribute."""

    approvals: list[Fairness]
    calibration: dict[str, list[Segment]]
    mispredicted: list[Segment]
    absent: list[str]  # Protected in training, but not in this table.


def measure_segments(
    document: Document, frame: Frame, loans: Loans, rows: Rows, columns: Columns
) -> Segments:
    def measured(split: Split) -> list[Segment]:
        return by_segment(split.take(loans.places), loans.log_odds, loans.sample)

    asked = [read_split(frame, name) for name in columns.by]
    protected = (*document.protected, *columns.protected)
    taken = (rows.outcome.column, rows.weight, columns.date, columns.compare, *columns.by)
    known = {name_key(name) for name in (*taken, *protected) if name}
    searched = [
        *_input_splits(document, loans, known),
        *_other_splits(document, frame, loans, known),
    ]
    return Segments(
        measured(vintages(columns.date, read_dates(frame, columns.date))) if columns.date else None,
        {split.column: measured(split) for split in asked},
        mispredicted(searched, loans.log_odds, loans.sample),
    )


def measure_groups(
    document: Document, frame: Frame, book: Book, loans: Loans, columns: Columns
) -> Groups:
    """Rows that lack an attribute are in none of its groups."""
    headers = set(map(name_key, headers_of(frame)))
    absent = [name for name in document.protected if name_key(name) not in headers]
    wanted = [*(name for name in document.protected if name not in absent), *columns.protected]
    splits = {split.column: split for split in (read_split(frame, n, MAX_GROUPS) for n in wanted)}
    approved = book.scores.decision == APPROVE
    counts: dict[str, dict[str, Counts]] = {}
    effective: dict[str, dict[str, Effective]] = {}
    for name, split in splits.items():
        group = split.group[book.places]
        for at in np.unique(group[group < len(split.labels) - 1]).tolist():
            within = group == at
            label = OVERFLOW if split.labels[at] == OTHERS else split.labels[at]
            approvals, size = effective_counts(approved[within], book.weights[within])
            counts.setdefault(name, {})[label] = int(within.sum()), int(approved[within].sum())
            effective.setdefault(name, {})[label] = size, approvals
    of_loans = [splits[name].take(loans.places) for name in counts]
    calibration = {s.column: by_segment(s, loans.log_odds, loans.sample) for s in of_loans}
    return Groups(
        compare_groups(counts, effective),
        {name: [g for g in found if g.label != MISSING] for name, found in calibration.items()},
        mispredicted(of_loans, loans.log_odds, loans.sample),
        absent,
    )


def _input_splits(document: Document, loans: Loans, known: set[str]) -> Iterator[Split]:
    """Each input, and the thinness of the file."""
    gaps = np.zeros(len(loans.sample))
    for (name, spec), column in zip(document.inputs.items(), loans.sample.values, strict=True):
        if name not in document.dates and (present := is_known(spec, column)).any():
            gaps += ~present
            if name_key(name) not in known:
                yield input_split(name, spec, column)
    yield bands("missing inputs", gaps)


def _other_splits(
    document: Document, frame: Frame, loans: Loans, known: set[str]
) -> Iterator[Split]:
    """Columns of few values, such as a channel, unless they were filled in after the outcome."""
    known = known | set(map(name_key, document.inputs))
    probability = probability_of(loans.log_odds)
    for column in to_polars(frame, [h for h in headers_of(frame) if name_key(h) not in known]):
        if column.dtype.is_nested() or column.dtype.is_object() or column.n_unique() > _MOST_VALUES:
            continue
        with suppress(DataError):
            split = read_split(column.to_frame(), column.name).take(loans.places)
            if not any(
                group.default_rate >= _CERTAIN
                or (not group.defaults and group.predicted * group.loans >= _LEAST_EXPECTED)
                for group in totals_by(split.group, probability, loans.sample).values()
                if group.loans >= MIN_LOANS
            ):
                yield split
