"""Fitting the lines, the share and the statistics again, and leaving both scorers as they are."""

import numpy as np

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.decision import Calibration
from scorewright.formats.frames import Frame
from scorewright.learning.calibration import (
    along,
    best_share,
    fit_fuzzy_line,
    fit_rising_line,
    mixed,
    with_lines,
)
from scorewright.learning.outcome import Labels
from scorewright.learning.review import review
from scorewright.learning.sample import Sample, read_sample
from scorewright.learning.statistics import with_statistics
from scorewright.learning.summary import Fit, Progress, unheard
from scorewright.model import Model
from scorewright.neural.network import Perceptron


def run_recalibration(
    model: Model,
    frame: Frame,
    target: str,
    *,
    bad: Labels = None,
    good: Labels = None,
    progress: Progress = unheard,
) -> tuple[Model, Fit]:
    """The figures are from these rows, which are held out only if the model never saw them."""
    progress("Reading the rows", 0.0)
    sample = read_sample(model, frame, target, bad, good)
    progress("Calibrating", 0.3)
    model, fit = recalibrated(model.document, sample)
    progress("Done", 1.0)
    return model, fit


def recalibrated(document: Document, sample: Sample) -> tuple[Model, Fit]:
    output = Model(document).rules.infer(sample.values).fuzzy_output
    line = fit_fuzzy_line(document, output, sample.defaulted)
    log_odds: dict[str, Floats] = {"rules": along(line, output)}
    if document.network is None:
        document = with_lines(document, Calibration(fuzzy=line))
    else:
        log_odds["network"] = Perceptron(document.network, document.inputs).log_odds(sample.values)
        spoken = ~np.isnan(output)
        fuzzy, neural = (scorer[spoken] for scorer in log_odds.values())
        # The network may know these very rows, and would then seem better than it is. So its
        # share and the blend's slope can fall here, but only training can raise them.
        share = best_share(fuzzy, neural, sample.defaulted[spoken], document.network_share)
        steepest = document.lines.blend.slope
        blend = fit_rising_line(mixed(fuzzy, neural, share), sample.defaulted[spoken], steepest)
        log_odds["blend"] = along(blend, mixed(log_odds["rules"], log_odds["network"], share))
        document = with_lines(document, Calibration(fuzzy=line, blend=blend), share)
    protected = document.training.protected if document.training else ()
    model = Model(with_statistics(document, sample, protected))
    return model, review(model, sample, log_odds, [])
