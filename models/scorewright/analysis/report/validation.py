"""Everything that the report measures on one table of applications and outcomes."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from scorewright.analysis.backtest import Outcomes
from scorewright.analysis.checks import Check, check
from scorewright.analysis.monitoring import Monitoring, monitor
from scorewright.analysis.report.comparison import Comparison, compare
from scorewright.analysis.report.overlap import Overlap, find_overlap
from scorewright.analysis.tally import Tallier, Tally
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.errors import DataError
from scorewright.model import Model
from scorewright.scoring.batch import Batch
from scorewright.scoring.scores import Scores
from scorewright.tables.cells import ODD_SPACES, read_labels
from scorewright.tables.columns import match_columns, name_key
from scorewright.tables.frames import Frame, headers_of, to_polars
from scorewright.tables.scoring.inputs import read_batch
from scorewright.tables.target import Labels, Target, outcome_column, read_target


class Rows(NamedTuple):
    """A row without an outcome counts towards decisions, drift and fairness all the same."""

    read: int
    refused: dict[str, int]  # By cause.
    target: str
    outcome: Target


class Validation(NamedTuple):
    document: Document
    rows: Rows
    values: Floats  # Of the rows that were not refused.
    factor_spreads: dict[str, float]  # The standard deviation of each factor's points.
    explained: float | None  # Of an adjusted score's variance, the share that the rules explain.
    defaulted: Tally
    repaid: Tally
    overlap: Overlap
    monitoring: Monitoring
    comparison: Comparison | None
    check: Check
    absent_attributes: list[str]  # Protected in training, but not in this table.


def validate(
    model: Model,
    frame: Frame,
    target: str,
    *,
    bad: Labels = None,
    good: Labels = None,
    protected: Sequence[str] = (),
) -> Validation:
    """`protected` names columns to compare approvals by, besides those that training was given."""
    document = model.document
    batch, rows = _read(model, frame, target, bad, good)
    attributes, absent = _attributes(document, frame, protected)
    tallier, scores = Tallier(model), model.decide(batch, reasons=False)
    tally = tallier.count(
        batch, scores, attributes.iter_rows(named=True) if len(attributes) else None
    )

    admitted = np.ones(rows.read, bool)
    admitted[list(batch.errors)] = False
    outcome = np.where(admitted, rows.outcome.defaulted, np.nan)
    parts = (Batch(batch.values.compress(outcome == code, axis=1), {}) for code in (1, 0))
    defaulted, repaid = (tallier.count(part, model.decide(part, reasons=False)) for part in parts)
    known = ~np.isnan(outcome)
    values = batch.values.compress(admitted, axis=1) if batch.errors else batch.values
    return Validation(
        document=document,
        rows=rows,
        values=values,
        factor_spreads=_factor_spreads(document, scores),
        explained=_explained(scores),
        defaulted=defaulted,
        repaid=repaid,
        overlap=find_overlap(document, defaulted + repaid),
        monitoring=monitor(
            document, tally, outcomes=Outcomes.of(scores.score[known], outcome[known])
        ),
        comparison=compare(document, batch.values, scores, outcome),
        check=check(model, Batch(values, {})),
        absent_attributes=absent,
    )


def _factor_spreads(document: Document, scores: Scores) -> dict[str, float]:
    points = scores.factor_points[np.isfinite(scores.score)]
    spreads = points.std(axis=0) if len(points) else np.zeros(len(document.factors))
    return dict(zip(document.factors, spreads.tolist(), strict=True))


def _explained(scores: Scores) -> float | None:
    adjusted = np.isfinite(scores.adjustment) & np.isfinite(scores.score)
    score, adjustment = scores.score[adjusted], scores.adjustment[adjusted]
    if not len(score) or not np.ptp(score):
        return None
    return max(0.0, float(1 - adjustment.var() / score.var()))


def _read(model: Model, frame: Frame, target: str, bad: Labels, good: Labels) -> tuple[Batch, Rows]:
    column = outcome_column(model.document, frame, target)
    batch = read_batch(model, frame)
    refused = dict(Counter(errors[0].message for errors in batch.errors.values()).most_common())
    if len(batch.errors) == len(column):
        causes = "".join(f"\n{rows:,} refused: {cause}" for cause, rows in refused.items())
        raise DataError(f"the table has no row that the model can score{causes}")
    return batch, Rows(len(column), refused, column.name, read_target(column, bad, good))


def _attributes(
    document: Document, frame: Frame, asked: Sequence[str]
) -> tuple[pl.DataFrame, list[str]]:
    headers = headers_of(frame)
    keys = set(map(name_key, headers))
    remembered = document.training.protected if document.training else ()
    absent = [name for name in remembered if name_key(name) not in keys]
    wanted = (name for name in (*remembered, *asked) if name not in absent or name in asked)
    matched = dict.fromkeys(match_columns([name], headers)[name] for name in wanted)
    return pl.DataFrame([_groups(column) for column in to_polars(frame, matched)]), absent


def _groups(column: pl.Series) -> pl.Series:
    """Numbers where every cell is one, so that a text file gives the groups that Parquet does."""
    labels = read_labels(column).str.replace_many(ODD_SPACES)
    numbers = labels.cast(pl.Float64, strict=False)
    return numbers if numbers.null_count() == labels.null_count() else labels
