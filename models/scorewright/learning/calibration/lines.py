"""The lines from the scorers' outputs to log-odds of default, and the network's share."""

import math

import numpy as np

from scorewright.analysis.statistics.metrics import fit_logistic, shift_to
from scorewright.analysis.statistics.sample import FOLDS, MIN_CASES, Sample
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.decision import Blend, Calibration, Line, Scale
from scorewright.errors import DataError, Option

_LEAST_SLOPE = 0.001  # A scorer no better than chance gets a line that is all but flat.


def fit_fuzzy_line(document: Document, output: Floats, sample: Sample) -> Line:
    """From the fuzzy output, which is NaN where no rule fires."""
    covered = ~np.isnan(output)
    output, sample = output[covered], sample[covered]
    if not sample.has_enough_cases:
        raise DataError(
            f"the rules fire for fewer than {MIN_CASES} defaults or {MIN_CASES} repayments; "
            "check the inputs' units, or add an ALWAYS rule"
        )
    low, high = document.output.range if document.output else (0, document.scale.pdo)
    if np.ptp(output) < 1e-9 * (high - low):
        raise DataError("the rules give every row the same output, so they cannot be calibrated")
    (intercept, slope), _ = fit_logistic(output[np.newaxis], sample)
    higher_is = document.higher_is
    if (slope > 0) != (higher_is == "riskier"):
        claim = (
            f"the model says `higher_is: {higher_is}`"
            if document.output
            else "more points mean less risk"
        )
        raise DataError(
            f"{claim}, but the outcomes run the other way; "
            "check the rules' conclusions, and name the value that means a default with ",
            Option("bad"),
        )
    return _line(intercept, slope)


def fit_rising_line(
    scores: Floats, sample: Sample, steepest: float = np.inf, flattest: float = _LEAST_SLOPE
) -> Line:
    """The best line whose slope is from `flattest` to `steepest`."""
    (intercept, free), _ = fit_logistic(scores[np.newaxis], sample)
    slope = min(max(free, flattest), steepest)
    if slope != free:
        intercept += (free - slope) * sample.mean(scores)
        intercept += shift_to(sample.default_rate, intercept + slope * scores, sample.weights)
    return _line(intercept, slope)


def cross_fitted(scores: Floats, sample: Sample, seed: int) -> Floats:
    """Each row's log-odds by a line that was fitted without it. NaN stays NaN."""
    covered = np.flatnonzero(~np.isnan(scores))
    folds, log_odds = sample[covered].folds(seed), scores.copy()
    for fold in range(FOLDS):
        fitted, held = covered[folds != fold], covered[folds == fold]
        log_odds[held] = fit_rising_line(scores[fitted], sample[fitted]).at(scores[held])
    return log_odds


def chained(first: Line, second: Line) -> Line:
    return _line(**dict(first.then(second)))


def rescaled(scale: Scale, line: Line) -> Scale:
    """The scale that gives the same points the log-odds of `scale`, taken along `line`."""
    odds = math.exp(line.slope * math.log(scale.odds) - line.intercept)
    pdo = scale.pdo / line.slope
    return Scale(points=scale.points, odds=float(f"{odds:.6g}"), pdo=float(f"{pdo:.6g}"))


def best_share(fuzzy: Floats, neural: Floats, sample: Sample, most: float) -> float:
    """The network's share of the blend that predicts these rows best."""
    weights, covariance = fit_logistic(np.vstack([fuzzy, neural]), sample)
    slopes = weights[1:].clip(0)
    if not slopes.any():
        return 0.0
    # One member's predictions understate the averaged network, so doubt goes its way: by one
    # standard error, which is next to nothing on large data.
    share = (slopes[1] + np.sqrt(covariance[2, 2])) / slopes.sum()
    return min(round(float(share), 2), most)


def mixed(fuzzy: Floats, neural: Floats, share: float) -> Floats:
    return (1 - share) * fuzzy + share * neural


def with_lines(document: Document, lines: Calibration, share: float | None = None) -> Document:
    """The document, calibrated."""
    if share is not None:
        document = document.replace(blend=Blend(network_share=share))
    fitted = lines.model_copy(update={"fitted_to": document.scorers_hash})
    return document.replace(calibration=fitted)


def with_scale(document: Document, scale: Scale) -> Document:
    """The document, calibrated by its scale. Its lines take up the change, so no score moves.

    They are not rounded, since the last digits could tip a score's hundredths.
    """
    change, blend = document.scale.line.then(scale.line.inverse), document.blend_line
    lines = {"fuzzy": document.fuzzy_line.then(change)} if document.output else {}
    if document.network_share:
        lines = {"fuzzy": document.fuzzy_line, "blend": blend.then(change)}
    elif not document.network_limit and (document.network or blend != Calibration().blend):
        # With no share, the rules' line has taken up the change already.
        lines["blend"] = change.inverse.then(blend).then(change)
    return with_lines(document.replace(scale=scale), Calibration.model_validate(lines))


def _line(intercept: float, slope: float) -> Line:
    return Line(intercept=float(f"{intercept:.8g}"), slope=float(f"{slope:.8g}"))
