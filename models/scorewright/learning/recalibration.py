"""Fitting a model's probabilities of default again, and leaving both scorers as they are.

Recalibration refits the scale, so that no score and no decision moves. After tuning, a model with
one output gets new lines and a new share for its network, and the scores follow them.
"""

from collections.abc import Collection

import numpy as np

from scorewright.analysis.statistics.metrics import probability_of
from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.decision import Calibration, Scale
from scorewright.learning.calibration.lines import (
    best_share,
    chained,
    fit_fuzzy_line,
    fit_rising_line,
    mixed,
    rescaled,
    with_lines,
    with_scale,
)
from scorewright.learning.calibration.long_run import (
    at_rate,
    calibrated_to,
    long_run_of,
    long_run_shift,
    long_run_without_rows,
    with_long_run,
    with_odds_by_scale,
)
from scorewright.learning.calibration.statistics import with_statistics
from scorewright.learning.evaluation.figures import review, unknown_category_notes
from scorewright.learning.options import check_default_rate
from scorewright.learning.preparation.sample import TableSample, read_sample
from scorewright.learning.summary import Fit, Note, Progress, no_progress
from scorewright.model import Model
from scorewright.neural.network import Perceptron
from scorewright.scoring.batch import Batch
from scorewright.tables.frames import Frame
from scorewright.tables.target import Labels

_MOST_OPTIMISM = 1.25  # Chance or a small edit steepens the rules' line by less.


def run_recalibration(
    model: Model,
    frame: Frame,
    target: str,
    *,
    bad: Labels = None,
    good: Labels = None,
    weight: str | None = None,
    default_rate: float | None = None,
    progress: Progress = no_progress,
) -> tuple[Model, Fit]:
    """The figures are from these rows, which are held out only if the model never saw them."""
    progress("Reading the rows", 0.0)
    check_default_rate(default_rate)
    sample, notes = at_rate(read_sample(model, frame, target, bad, good, weight), default_rate)
    progress("Calibrating", 0.3)
    # An input's statistics decide who is referred, and what an adjusting network sees.
    before = model.document
    keep = before.inputs if before.policy or before.adds_points else ()
    model, fit = with_refitted_scale(model, sample, keep, default_rate)
    fit.notes.extend([*notes, *unknown_category_notes(before, sample)])
    progress("Done", 1.0)
    return model, fit


def at_default_rate(model: Model, rate: float) -> tuple[Model, list[Note]]:
    """Recalibrate without data, from the training statistics."""
    check_default_rate(rate)
    before = model.document
    long_run, note = long_run_without_rows(before, rate)
    document = with_odds_by_scale(before, long_run.shift - long_run_shift(before))
    return Model(with_long_run(document, long_run)), [note, _scale_note(before, document.scale)]


def with_refitted_scale(
    model: Model, sample: TableSample, keep: Collection[str], rate: float | None
) -> tuple[Model, Fit]:
    """With its scale refitted, and new statistics for all but the inputs in `keep`."""
    document, batch = model.document, Batch(sample.values, {})
    output = model.rules.infer(sample.values).fuzzy_output
    fit_fuzzy_line(document, output, sample)  # Stops if the rules are silent or run backwards.
    scores, covered = model.decide(batch, reasons=False), ~np.isnan(output)
    present, steepest = document.scale.line.inverse, np.inf
    if document.network:
        # The network may know these very rows, and would then seem better than it is. So only
        # the rules can show that the scale is too flat.
        rules = present.at(scores.fuzzy_score[covered])
        steepest = max(fit_rising_line(rules, sample[covered]).slope, 1.0)
    line = fit_rising_line(present.at(scores.score[covered]), sample[covered], steepest)
    scale = rescaled(document.scale, line)
    fitted = with_statistics(with_scale(document, scale), sample, document.protected, keep)
    if rate is not None:
        long_run = long_run_of(fitted, sample, rate)
        fitted = with_long_run(with_odds_by_scale(fitted, long_run.shift), long_run)
    model = Model(fitted)
    log_odds = {"rules": fitted.scale.log_odds(scores.fuzzy_score)}
    if document.network:
        log_odds["blend"] = fitted.scale.log_odds(scores.score)
    notes = [_scale_note(document, fitted.scale), *_unrecorded(model.document)]
    return model, review(model, sample, log_odds, notes)


def _scale_note(before: Document, scale: Scale) -> Note:
    message = (
        f"the scale is now odds of {scale.odds:.3g} to 1 at {scale.points:g} points, doubling "
        f"every {scale.pdo:.3g}"
    )
    if before.policy:
        cut_off = np.array(before.policy.approve_from)
        then, now = (probability_of(s.log_odds(cut_off)) for s in (before.scale, scale))
        message += (
            f"; the cut-off of {cut_off:g} stands for a probability of default of {now:.1%}, "
            f"where it stood for {then:.1%}"
        )
    return Note("new_scale", None, message)


def _unrecorded(document: Document) -> list[Note]:
    recorded = document.training.inputs if document.training else {}
    if not (names := [f"`{name}`" for name in document.scored_inputs if name not in recorded]):
        return []
    message = (
        f"the model has no training statistics for {', '.join(names)}, so it cannot see drift or "
        "unfamiliar values there; training or tuning records them"
    )
    return [Note("no_statistics", None, message)]


def optimism_of(model: Model, sample: Sample) -> float:
    """How many times surer the rules look on these rows than their calibration says."""
    output = model.rules.infer(sample.values).fuzzy_output
    line = fit_fuzzy_line(model.document, output, sample)  # Stops if it runs backwards.
    earlier = model.document.calibration
    return line.slope / earlier.fuzzy.slope if earlier and earlier.fuzzy else 1.0


def with_refitted_lines(
    document: Document, sample: TableSample, optimism: float, rate: float | None
) -> tuple[Model, Fit]:
    output = Model(document).rules.infer(sample.values).fuzzy_output
    line = fit_fuzzy_line(document, output, sample)
    log_odds: dict[str, Floats] = {"rules": line.at(output)}
    if document.network is None:
        document = with_lines(document, Calibration(fuzzy=line))
    else:
        log_odds["network"] = Perceptron(document.network, document.inputs).log_odds(sample.values)
        covered = ~np.isnan(output)
        fuzzy, neural = (scorer[covered] for scorer in log_odds.values())
        # The network may know these very rows, and would then seem better than it is. So its
        # share and the blend's slope can fall here, but only training can raise them.
        share = document.network_share
        if optimism <= _MOST_OPTIMISM:
            share = best_share(fuzzy, neural, sample[covered], share)
        else:  # The rules know them too, and must not take the network's share by it.
            shrinkage = fit_rising_line(fuzzy, sample[covered], 1 / optimism)
            line, fuzzy = chained(line, shrinkage), shrinkage.at(fuzzy)
            log_odds["rules"] = line.at(output)
        steepest = document.blend_line.slope
        blend = fit_rising_line(mixed(fuzzy, neural, share), sample[covered], steepest)
        log_odds["blend"] = blend.at(mixed(log_odds["rules"], log_odds["network"], share))
        document = with_lines(document, Calibration(fuzzy=line, blend=blend), share)
    model = Model(calibrated_to(document, sample, document.protected, rate))
    return model, review(model, sample, log_odds, [])
