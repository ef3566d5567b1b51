"""The strategy table of a model on a table of past loans."""

import numpy as np

from scorewright.analysis.overlap import has_seen
from scorewright.analysis.strategy import Strategy, strategy_table
from scorewright.compiled import Floats
from scorewright.errors import Option, ScorewrightError
from scorewright.learning.calibration.long_run import earlier_rate, is_oversampled, weighted_to
from scorewright.learning.evaluation.figures import rows_of, unknown_category_notes
from scorewright.learning.options import check_default_rate
from scorewright.learning.preparation.sample import TableSample, read_sample
from scorewright.learning.summary import NOT_HELD_OUT, Note, Rows
from scorewright.model import Model
from scorewright.tables.frames import Frame
from scorewright.tables.target import Labels
from scorewright.tables.weights import LARGEST_AMOUNT, read_amounts


class StrategySummary(Strategy, frozen=True):
    rows: Rows
    notes: list[Note]


def cutoffs(
    model: Model,
    frame: Frame,
    target: str,
    *,
    bad: Labels = None,
    good: Labels = None,
    weight: str | None = None,
    default_rate: float | None = None,
    gain: float | str | None = None,
    loss: float | str | None = None,
) -> StrategySummary:
    """Return the strategy table, as `cut_offs`, with the `current` and a `proposed` policy.

    Args:
        model: The model whose score to cut off.
        frame, target, bad, good, weight: As for `train`.
        default_rate: Weights the rows so that they default at this rate.
        gain: What a repaid loan earns, or the column that says so.
        loss: What a default costs, or the column that says so.
    """
    if (gain is None) != (loss is None):
        raise ScorewrightError("a profit needs both ", Option("gain"), " and ", Option("loss"))
    check_default_rate(default_rate)
    sample = read_sample(model, frame, target, bad, good, weight)
    notes = [NOT_HELD_OUT] if has_seen(model.document, sample.values) else []
    rate = earlier_rate(model.document)
    if default_rate is None and notes and rate and is_oversampled(sample, rate):
        default_rate = rate  # As these same rows were weighted in training.
    if default_rate is not None:
        sample = weighted_to(sample, default_rate)
    gains, losses = _amounts(frame, gain, "gain", sample), _amounts(frame, loss, "loss", sample)
    notes += unknown_category_notes(model.document, sample)
    table = strategy_table(model, sample, gains, losses)
    return StrategySummary(table.cut_offs, table.current, table.proposed, rows_of(sample), notes)


def _amounts(
    frame: Frame, given: float | str | None, role: str, sample: TableSample
) -> Floats | float | None:
    """Only a repaid loan needs its gain, and only a default its loss."""
    if isinstance(given, str):
        needed = np.zeros(len(frame), bool)
        needed[sample.rows] = sample.defaulted == (role == "loss")
        return read_amounts(frame, given, needed, role)[1][sample.rows]
    if given is not None and not 0 <= given <= LARGEST_AMOUNT:
        raise ScorewrightError(Option(role), " is an amount of 0 or more, or a column of them")
    return given
