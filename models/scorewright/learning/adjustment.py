"""Training the network on what the rules leave, so that it moves a score by at most a limit."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from scorewright.analysis.statistics.metrics import log_losses
from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats
from scorewright.document.network import Network
from scorewright.errors import DataError
from scorewright.learning.calibration.lines import along, fit_rising_line
from scorewright.learning.preparation.network_inputs import network_inputs
from scorewright.learning.summary import Note
from scorewright.model import Model
from scorewright.neural.setup import Base, RowWeights
from scorewright.neural.training import NetworkOptions, Report, Stopping, fit_network

LIMITS = (10.0, 20.0, 40.0)
# With the main effects taken, a smaller network does as well in a third of the time. What is left
# comes slowly, after stretches without progress, so it gets more patience.
ADJUSTING_NETWORK = NetworkOptions(hidden=(64,), ramps=12, folds=5, stopping=Stopping(patience=24))
# Rules that hardly rank would make a point worth nothing, and pin the network to its limit.
_LEAST_SLOPE = 0.25
_TRIFLE = 1e-4  # Of log loss: too little to widen the limit for, however sure.


class Adjustment(NamedTuple):
    network: Network  # With its limit.
    held_out: Floats  # Each row's score; NaN where no rule fires.
    unlimited: Floats  # The same, were the network's output added as it is.
    report: Report
    notes: list[Note]


def fit_adjustment(
    model: Model,
    sample: Sample,
    *,
    held_out: Floats | None = None,
    limit: float | None = None,
    excluded: Collection[str] = (),
    options: NetworkOptions = ADJUSTING_NETWORK,
    progress: Callable[[float], None] | None = None,
) -> Adjustment:
    """Adjust a model's rules, be they factors or one output.

    Rules that were learned on these rows come with their `held_out` points. Without a `limit`,
    it is the smallest of `LIMITS` that held-out rows cannot tell from the largest.
    """
    document, values = model.document, sample.values
    read = {name for block in document.blocks.values() for name in block.inputs}
    inputs, notes = network_inputs(model, values, {*excluded, *(document.inputs.keys() - read)})
    if not inputs:
        raise DataError("no input is left for the network")
    scale = document.scale.line
    own = along(document.fuzzy_line, model.rules.infer(values).fuzzy_output)
    scored = ~np.isnan(own)
    own, outcomes = own[scored], sample.outcomes[scored]
    unseen = own if held_out is None else along(scale.inverse, held_out[scored])
    # The network must not spend its limit on rules that are too sure, or set too high.
    line = fit_rising_line(unseen, outcomes, flattest=_LEAST_SLOPE)
    base = Base(along(line, own), line.slope / scale.slope, limit or LIMITS[-1])
    columns = values[[name in inputs for name in document.inputs]][:, scored]
    weighting = row_weights(outcomes)
    fit = fit_network(inputs, columns, outcomes.defaulted, options, progress, base, weighting)

    def losses(within: float) -> Floats:
        adjustment = within * np.tanh(fit.held_out / within)
        log_odds = along(line, unseen) + base.slope * adjustment - weighting.shift
        return log_losses(log_odds, outcomes) * weighting.weights

    limit = limit or next(n for n in LIMITS if not _is_above_zero(losses(n) - losses(LIMITS[-1])))
    limited, unlimited = np.full((2, len(scored)), np.nan)
    limited[scored] = along(scale, unseen) + limit * np.tanh(fit.held_out / limit)
    unlimited[scored] = along(scale, unseen) + fit.held_out
    network = fit.network.model_validate(fit.network.model_dump() | {"limit": limit})
    return Adjustment(network, limited, unlimited, fit.report, notes)


def row_weights(sample: Sample) -> RowWeights:
    balanced, shift = sample.balanced()
    return RowWeights(balanced.weights / balanced.weights.mean(), shift)


def _is_above_zero(differences: Floats) -> bool:
    """The one-standard-error rule."""
    return bool(differences.mean() > max(differences.std() / np.sqrt(len(differences)), _TRIFLE))
