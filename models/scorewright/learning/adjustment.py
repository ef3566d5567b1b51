"""Training the network on what the rules leave, so that it moves a score by at most a limit."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from scorewright.analysis.statistics.metrics import log_losses, shift_to
from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats
from scorewright.document.network import Network, pack
from scorewright.errors import DataError
from scorewright.learning.calibration.lines import fit_rising_line
from scorewright.learning.preparation.network_inputs import network_inputs
from scorewright.learning.summary import Note
from scorewright.model import Model
from scorewright.neural.setup import Base, RowWeights
from scorewright.neural.training import NetworkOptions, Report, Stopping, fit_network

# With the main effects taken, a smaller network does as well in a third of the time. What is left
# comes slowly, after stretches without progress, so it gets more patience.
ADJUSTING_NETWORK = NetworkOptions(hidden=(64,), folds=5, stopping=Stopping(patience=24))
# Fine ramps follow the noise where defaults are few, so each ramp of each input needs so many.
_CASES_PER_RAMP, _FEWEST_RAMPS, _MOST_RAMPS = 6, 4, 12
# A directed network can add to an input's effect and never take from it, so it cannot learn that
# two bad signs overlap. At the widest limit, learned rules leave it this share of their points.
_CEDED = 0.16
# Rules that hardly rank would make a point worth nothing, and pin the network to its limit.
_LEAST_SLOPE = 0.25
# The limit binds if it holds back this share of the rows by this much in log-odds.
_BOUND_ROWS, _HELD_BACK = 0.01, 0.1
# Shares of the log loss: too little to widen each limit for, however sure; and too much to give up.
# Doubling 20 points hands the network twice as many as doubling 10, so it must earn twice as much.
_TRIFLES, _MATERIAL = {10.0: 0.00075, 20.0: 0.0015}, 0.0025
_WIDEST = 40.0


class Adjustment(NamedTuple):
    network: Network  # With its limit.
    kept: float  # The share of their points that the rules are to keep beside it.
    held_out: Floats  # Each row's score; NaN where no rule fires.
    unlimited: Floats  # The same, were the network's output added as it is.
    binds: bool  # Whether the limit held training back, so that `unlimited` is a poor guide.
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
    it is the smallest of 10, 20 and 40 points that held-out rows cannot tell from 40.
    """
    document, values = model.document, sample.values
    read = {name for block in document.blocks.values() for name in block.inputs}
    inputs, notes = network_inputs(model, values, {*excluded, *(document.inputs.keys() - read)})
    if not inputs:
        raise DataError("no input is left for the network")
    scale = document.scale.line
    own = document.fuzzy_line.at(model.rules.infer(values).fuzzy_output)
    scored = ~np.isnan(own)
    own, outcomes = own[scored], sample.outcomes[scored]
    unseen = own if held_out is None else scale.inverse.at(held_out[scored])
    # The network must not spend its limit on rules that are too sure, or set too high.
    line = fit_rising_line(unseen, outcomes, flattest=_LEAST_SLOPE)
    widest, is_learned = limit or _WIDEST, held_out is not None
    ceded = _CEDED * min(widest / _WIDEST, 1) if is_learned else 0.0
    average = scale.inverse.at(np.array(document.base_points or 0.0))
    start = line.at(own - ceded * (own - average))
    base = Base(start, line.slope / scale.slope, widest)
    columns = values[[name in inputs for name in document.inputs]][:, scored]
    weighting = row_weights(outcomes)
    ramps = min(outcomes.defaults, outcomes.repayments) // (_CASES_PER_RAMP * len(inputs))
    ramps = options.ramps or min(max(ramps, _FEWEST_RAMPS), _MOST_RAMPS)
    options = replace(options, ramps=ramps)
    fit = fit_network(inputs, columns, outcomes.defaulted, options, progress, base, weighting)

    def part(within: float) -> float:
        """Under a narrower limit, the network gives back as much as the rules take back."""
        return within / widest if is_learned else 1.0

    def rules(within: float) -> Floats:
        return unseen - ceded * part(within) * (unseen - average)

    def adjustment(within: float) -> Floats:
        return within * np.tanh(part(within) * fit.held_out / within)

    def losses(within: float) -> Floats:
        log_odds = line.at(rules(within)) + base.slope * adjustment(within)
        if is_learned:  # The base points will make up the average, whatever the limit.
            log_odds += shift_to(outcomes.default_rate, log_odds, outcomes.weights)
        return log_losses(log_odds - weighting.shift, outcomes) * weighting.weights

    if not limit:
        at_widest = losses(widest)
        enough = (n for n in _TRIFLES if not _is_worse(losses(n), at_widest, _TRIFLES[n]))
        limit = next(enough, widest)
    limited, unlimited = np.full((2, len(scored)), np.nan)
    limited[scored] = scale.at(rules(limit)) + adjustment(limit)
    unlimited[scored] = scale.at(rules(widest)) + fit.held_out
    network = _limited(fit.network, limit, part(limit))
    held_back = np.abs(base.slope * (fit.held_out - adjustment(widest))) > _HELD_BACK
    kept, binds = 1 - ceded * part(limit), bool(held_back.mean() > _BOUND_ROWS)
    return Adjustment(network, kept, limited, unlimited, binds, fit.report, notes)


def _limited(network: Network, limit: float, multiplier: float) -> Network:
    data, (weights, biases) = network.model_dump(), network.arrays()[-1]
    data["layers"][-1].update(weights=pack(weights * multiplier), biases=pack(biases * multiplier))
    return Network.model_validate(data | {"limit": limit})


def row_weights(sample: Sample) -> RowWeights:
    balanced, shift = sample.balanced()
    return RowWeights(balanced.weights / balanced.weights.mean(), shift)


def _is_worse(losses: Floats, others: Floats, trifle: float) -> bool:
    """By the one-standard-error rule, within bounds."""
    differences, loss = losses - others, others.mean()
    error = differences.std() / np.sqrt(len(differences))
    return bool(differences.mean() > np.clip(error, trifle * loss, _MATERIAL * loss))
