"""Calibrating to a long-run default rate.

Rows that default at over twice that rate were sampled by outcome, which moves only the intercept.
Any others are the book in better or worse years, and their mean probability becomes that rate.
"""

import numpy as np
import scipy  # It loads `interpolate` at the first use, which training never comes to.
from scipy.optimize import brentq
from scipy.special import expit, logit, ndtri

from scorewright.analysis.statistics.metrics import shift_to
from scorewright.analysis.statistics.sample import Sample
from scorewright.document import Document
from scorewright.document.decision import Line, Scale
from scorewright.document.training import Bins, LongRun
from scorewright.errors import DataError
from scorewright.learning.calibration.lines import chained, rescaled, with_lines, with_scale
from scorewright.learning.calibration.statistics import with_statistics
from scorewright.learning.preparation.sample import TableSample
from scorewright.learning.summary import Note
from scorewright.model import Model
from scorewright.scoring.batch import Batch

_MOST_OF_A_CYCLE = 2
_NORMAL_SCORES = ndtri((np.arange(2_000) + 0.5) / 2_000)
_STRETCHES = (0.01, 20.0)


def at_rate(sample: TableSample, rate: float | None) -> tuple[TableSample, list[Note]]:
    """If the rows oversample defaults, each repayment stands for as many as the rate implies."""
    if rate is None:
        return sample, []
    notes = [_note(rate, sample.default_rate, is_weighted=sample.is_weighted)]
    return weighted_to(sample, rate) if is_oversampled(sample, rate) else sample, notes


def is_oversampled(sample: Sample, rate: float) -> bool:
    """Weights have undone whatever sampling there was."""
    return not sample.is_weighted and _is_far_above(sample.default_rate, rate)


def weighted_to(sample: TableSample, rate: float) -> TableSample:
    return sample.with_repayments_times(float(np.exp(logit(sample.default_rate) - logit(rate))))


def calibrated_to(
    document: Document,
    sample: TableSample,
    protected: tuple[str, ...],
    rate: float | None,
    *,
    keep_points: bool = False,
) -> Document:
    """A model that fits these rows, with their statistics, and at the long-run rate if any."""
    document = with_statistics(document, sample, protected)
    if rate is None:
        return document
    long_run = long_run_of(document, sample, rate)
    shifted = with_odds_by_scale if keep_points and document.factors else _with_odds_by_score
    document = with_statistics(shifted(document, long_run.shift), sample, protected)
    return with_long_run(document, long_run)


def long_run_of(document: Document, sample: Sample, rate: float) -> LongRun:
    """For a model that is calibrated to this sample."""
    scores = Model(document).decide(Batch(sample.values, {}), reasons=False).score
    scored = ~np.isnan(scores)
    log_odds = document.scale.log_odds(scores[scored])
    return _long_run(rate, shift_to(rate, log_odds, sample.weights[scored]))


def long_run_without_rows(document: Document, rate: float) -> tuple[LongRun, Note]:
    """From what the model remembers of the rows to which it was calibrated."""
    training = document.training
    if not (document.calibrated and training and training.score and training.defaults):
        raise DataError(
            "the model is not calibrated, or was edited since; give it data with outcomes too"
        )
    own, bins = training.defaults / training.rows, training.score
    if training.weighted:
        own, bins = training.weighted.default_rate, training.weighted.score
    note = _note(rate, own, is_weighted=bool(training.weighted))
    if not training.weighted and _is_far_above(own, rate):
        return _long_run(rate, logit(rate) - logit(own)), note
    line = chained(document.scale.line.inverse, Line(intercept=-long_run_shift(document), slope=1))
    return _long_run(rate, _shift_of_histogram(bins, line, own, rate)), note


def earlier_rate(document: Document | None) -> float | None:
    long_run = document.training.long_run if document and document.training else None
    return long_run.default_rate if long_run else None


def long_run_shift(document: Document) -> float:
    long_run = document.training.long_run if document.training else None
    return long_run.shift if long_run else 0.0


def with_odds_by_scale(document: Document, shift: float) -> Document:
    """With `shift` added to every log-odds of default, and no score moved."""
    return with_scale(document, _shifted(document.scale, shift))


def _with_odds_by_score(document: Document, shift: float) -> Document:
    """With `shift` added to every log-odds of default, on the same scale."""
    lines, step = document.calibration, Line(intercept=shift, slope=1)
    assert lines is not None
    if document.network_share:
        return with_lines(document, lines.model_copy(update={"blend": chained(lines.blend, step)}))
    if document.base_points is None:
        fuzzy = chained(document.fuzzy_line, step)
        return with_lines(document, lines.model_copy(update={"fuzzy": fuzzy}))
    points = round(document.base_points + document.scale.line.slope * shift, 1)
    return with_lines(document.replace(base_points=points), lines)


def with_long_run(document: Document, long_run: LongRun) -> Document:
    assert document.training is not None
    return document.replace(training=document.training.model_copy(update={"long_run": long_run}))


def _note(rate: float, rows_rate: float, *, is_weighted: bool) -> Note:
    """`rows_rate` is that of the rows as they were given."""
    message = f"the rows default at {rows_rate:.2%}; their mean probability of default is now"
    if not is_weighted and _is_far_above(rows_rate, rate):
        message = (
            f"the rows default at {rows_rate:.2%}, so they are taken to oversample defaults; the "
            "book that they were drawn from now has a mean probability of default of"
        )
    return Note("long_run", None, f"{message} {rate:.2%}")


def _is_far_above(rows_rate: float, rate: float) -> bool:
    return rows_rate > _MOST_OF_A_CYCLE * rate


def _long_run(rate: float, shift: float) -> LongRun:
    return LongRun(default_rate=rate, shift=round(float(shift), 6))


def _shifted(scale: Scale, shift: float) -> Scale:
    return rescaled(scale, Line(intercept=shift, slope=1)).model_copy(update={"pdo": scale.pdo})


def _shift_of_histogram(bins: Bins, line: Line, own: float, rate: float) -> float:
    """Deciles say little of the riskiest tail, so it is stretched to give the rows' `own` rate."""
    shares, places = np.unique(np.cumsum(bins.counts)[:-1] / sum(bins.counts), return_index=True)
    inside = (shares > 0) & (shares < 1)
    marks, edges = ndtri(shares[inside]), line.at(np.array(bins.edges)[places[inside]])
    if len(marks) < 2:
        return float(logit(rate) - logit(own))
    log_odds = scipy.interpolate.make_interp_spline(marks, edges, k=1)(_NORMAL_SCORES)
    tail = (log_odds - edges[0]).clip(0)

    def excess(stretch: float) -> float:
        return float(expit(log_odds + (stretch - 1) * tail).mean() - own)

    if excess(_STRETCHES[0]) < 0 < excess(_STRETCHES[1]):
        log_odds += (brentq(excess, *_STRETCHES) - 1) * tail
    equal = np.ones(len(log_odds))
    return shift_to(rate, log_odds, equal) - shift_to(own, log_odds, equal)
