"""Giving rules their network: one that adjusts their points, or one to blend with them."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from scorewright.analysis.statistics.metrics import shift_to
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.decision import Calibration
from scorewright.document.sections import FORMAT
from scorewright.errors import DataError
from scorewright.learning.adjustment import fit_adjustment, row_weights
from scorewright.learning.calibration.lines import (
    cross_fitted,
    fit_rising_line,
    mixed,
    rescaled,
    with_lines,
)
from scorewright.learning.directions import with_directions
from scorewright.learning.factors.learner import with_points
from scorewright.learning.preparation.network_inputs import network_inputs
from scorewright.learning.start import Start
from scorewright.learning.summary import Note
from scorewright.model import Model
from scorewright.neural.training import NetworkFit, NetworkOptions, fit_network

_Directions = Mapping[str, str | None]
_Progress = Callable[[float], None]


class Scorers(NamedTuple):
    """A calibrated document, and log-odds for each row from networks that never saw it."""

    document: Document
    score: Floats
    network: Floats | None = None
    unlimited: Floats | None = None  # The score, were an adjustment not held to its limit.
    report: str = ""
    notes: tuple[Note, ...] = ()
    binds: bool = False  # Whether an adjustment's limit held its training back.


class Trainer(NamedTuple):
    """With a `share` it trains a blend, and otherwise an adjustment. A `limit` of 0 is neither."""

    options: NetworkOptions
    limit: float | None
    share: float | None

    def fit(self, start: Start, directions: _Directions, progress: _Progress) -> Scorers:
        """`directions` are for the network, beside those that the inputs declare."""
        progress(0.0)
        if self.share is not None:
            return self._blended(start, directions, self.share, progress)
        if self.limit != 0:
            return self._adjusted(start, directions, progress)
        lines = start.document.calibration or Calibration()
        return Scorers(with_lines(start.document, lines), start.held_out)

    def _adjusted(self, start: Start, directions: _Directions, progress: _Progress) -> Scorers:
        document, sample, scale = start.document, start.sample, start.document.scale.line
        fit = fit_adjustment(
            Model(with_directions(document, directions)),
            sample,
            held_out=scale.at(start.held_out) if start.learned else None,
            limit=self.limit,
            excluded=start.excluded,
            options=self.options,
            progress=progress,
        )
        document = document.replace(format=FORMAT, network=fit.network)
        score, unlimited = scale.inverse.at(fit.held_out), scale.inverse.at(fit.unlimited)
        if start.learned:
            # A network at its limit cannot mend the average, so the base points do.
            shift = round(shift_to(sample.default_rate, score, sample.weights) * scale.slope)
            document = with_points(document, start.learned.points, fit.kept)
            document = document.replace(base_points=(document.base_points or 0) + shift)
            score = score + shift / scale.slope
        network = logit(sample.default_rate) + np.nan_to_num(score - start.held_out)
        if document.factors and not start.learned:  # Written points stay, so the scale must give.
            covered = ~np.isnan(score)
            line = fit_rising_line(
                score[covered], sample[covered], 1.0 if start.is_seen else np.inf
            )
            document = document.replace(scale=rescaled(document.scale, line))
            score, unlimited = (
                cross_fitted(each, sample, self.options.seed) for each in (score, unlimited)
            )
        document = with_lines(document, document.calibration or Calibration())
        return Scorers(
            document, score, network, unlimited, str(fit.report), tuple(fit.notes), fit.binds
        )

    def _blended(
        self, start: Start, directions: _Directions, share: float, progress: _Progress
    ) -> Scorers:
        fit, notes = fit_on_every_input(start, directions, self.options, progress)
        blend, covered = mixed(start.held_out, fit.held_out, share), ~np.isnan(start.held_out)
        line = fit_rising_line(blend[covered], start.sample[covered])
        lines = (start.document.calibration or Calibration()).model_copy(update={"blend": line})
        document = with_lines(start.document.replace(network=fit.network), lines, share)
        score = cross_fitted(blend, start.sample, self.options.seed)
        return Scorers(document, score, fit.held_out, None, str(fit.report), tuple(notes))


def fit_on_every_input(
    start: Start, directions: _Directions, options: NetworkOptions, progress: _Progress
) -> tuple[NetworkFit, list[Note]]:
    model, values = Model(with_directions(start.document, directions)), start.sample.values
    inputs, notes = network_inputs(model, values, start.excluded)
    if not inputs:
        raise DataError("no input is left for the network")
    if len(inputs) < len(values):
        values = values[[name in inputs for name in start.document.inputs]]
    defaulted, weighting = start.sample.defaulted, row_weights(start.sample)
    return fit_network(inputs, values, defaulted, options, progress, weighting=weighting), notes
