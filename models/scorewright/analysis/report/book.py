"""The table that a report is made on: its rows, their scores, outcomes and weights."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats, Integers
from scorewright.document import Document
from scorewright.errors import DataError, Option
from scorewright.model import Model
from scorewright.scoring.batch import Batch
from scorewright.scoring.policy import APPROVE
from scorewright.scoring.scores import Scores
from scorewright.tables.columns import name_key
from scorewright.tables.frames import Frame
from scorewright.tables.scoring.inputs import read_batch
from scorewright.tables.scoring.past_loans import is_undated, with_as_of
from scorewright.tables.target import Labels, Target, outcome_column, read_outcome
from scorewright.tables.weights import read_weights, weight_column


class Columns(NamedTuple):
    """What the table's other columns are for."""

    protected: Sequence[str] = ()
    weight: str | None = None
    date: str | None = None
    compare: str | None = None
    by: Sequence[str] = ()


class Rows(NamedTuple):
    """A row without an outcome counts towards decisions, drift and fairness all the same."""

    read: int
    refused: dict[str, int]  # By cause.
    weightless: int
    outcome: Target
    weight: str | None
    is_undated: bool  # Formulas read `today`, and the table does not say when that was.


class Loans(NamedTuple):
    """The rows that have both a score and an outcome."""

    places: Integers  # In the table.
    sample: Sample
    score: Floats
    log_odds: Floats
    approved: NDArray[np.bool_]


class Book(NamedTuple):
    """The rows that the model accepts, and that have a weight."""

    places: Integers  # In the table.
    values: Floats
    scores: Scores
    defaulted: Floats  # NaN without an outcome.
    weights: Floats

    @property
    def has_outcome(self) -> NDArray[np.bool_]:
        return np.asarray(~np.isnan(self.defaulted))

    @property
    def is_loan(self) -> NDArray[np.bool_]:
        return np.asarray(self.has_outcome & np.isfinite(self.scores.score))

    def sample(self, rows: NDArray[np.bool_]) -> Sample:
        return Sample(self.values, self.defaulted, weights=self.weights)[rows]

    def loans(self, document: Document) -> Loans:
        rows = self.is_loan
        score, approved = self.scores.score[rows], self.scores.decision[rows] == APPROVE
        log_odds = document.scale.log_odds(score)
        return Loans(self.places[rows], self.sample(rows), score, log_odds, approved)


def read_book(
    model: Model, frame: Frame, target: str, bad: Labels, good: Labels, columns: Columns
) -> tuple[Book, Rows]:
    column = outcome_column(model.document, frame, target)
    _refuse_outcome(column.name, columns)
    frame = with_as_of(model, frame, columns.date)
    undated = is_undated(model, frame)
    batch = read_batch(model, frame)
    refused = dict(Counter(errors[0].message for errors in batch.errors.values()).most_common())
    if len(batch.errors) == len(column):
        causes = "".join(f"\n{rows:,} refused: {cause}" for cause, rows in refused.items())
        raise DataError(f"the table has no row that the model can score{causes}")
    outcome = read_outcome(model.document, column, bad, good)
    weight = weight_column(model.document, frame, columns.weight)
    _, weights = read_weights(frame, weight, outcome)
    accepted = np.ones(len(column), bool)
    accepted[list(batch.errors)] = False
    if not len(places := np.flatnonzero(accepted & (weights > 0))):
        raise DataError(f"the weight `{weight}` is above 0 in no row that the model can score")
    values = batch.values.take(places, axis=1)
    scores = model.decide(Batch(values, {}), reasons=False)
    weightless = int(accepted.sum()) - len(places)
    return (
        Book(places, values, scores, outcome.defaulted[places], weights[places]),
        Rows(len(column), refused, weightless, outcome, weight, undated),
    )


def _refuse_outcome(target: str, columns: Columns) -> None:
    for option, names in columns._asdict().items():
        if name_key(target) in map(name_key, [names] if isinstance(names, str) else names or ()):
            raise DataError(f"`{target}` is the outcome, so it cannot be given as ", Option(option))
