"""Training from end to end: rules, network, blend, statistics and cut-offs."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.decision import Calibration
from scorewright.errors import DataError
from scorewright.learning.calibration.cut_offs import propose_policy
from scorewright.learning.calibration.lines import (
    MAX_NETWORK_SHARE,
    best_share,
    cross_fitted,
    fit_rising_line,
    mixed,
    with_lines,
)
from scorewright.learning.calibration.statistics import with_statistics
from scorewright.learning.evaluation.figures import review
from scorewright.learning.evaluation.segments import describe_segments
from scorewright.learning.options import TrainingOptions
from scorewright.learning.preparation.network_inputs import network_inputs
from scorewright.learning.start import Start, start_afresh, start_from
from scorewright.learning.summary import Note, Progress, TrainingSummary, unheard
from scorewright.model import Model
from scorewright.neural.training import LINEAR_BASELINE, NetworkFit, fit_network
from scorewright.tables.frames import Frame
from scorewright.tables.target import Labels


class _Networks(NamedTuple):
    full: NetworkFit
    linear: NetworkFit
    notes: list[Note]


def run_training(
    frame: Frame,
    target: str,
    *,
    bad: Labels = None,
    good: Labels = None,
    base: Model | None = None,
    replacing: Document | None = None,
    options: TrainingOptions | None = None,
    progress: Progress = unheard,
) -> tuple[Model, TrainingSummary]:
    """Learn a whole model from a table, or with `base`, all but its inputs and rules.

    A whole model keeps the protected attributes, cut-offs and crisp rules of one it is `replacing`.
    """
    options = options or TrainingOptions()
    progress("Reading the columns", 0.0)
    if base is None:
        heard = _stage(progress, "Learning the rules", 0.05, 0.3)
        start = start_afresh(frame, target, bad, good, options, heard, replacing)
    else:
        start = start_from(base, frame, target, bad, good, options)
    networks = _fit_networks(start, options, progress)

    progress("Calibrating", 0.95)
    document, blend = _blended(start, networks.full, _chosen_share(base, options), options.seed)
    document = with_statistics(document, start.sample, start.protected)
    proposed = document.policy is None or options.approval_rate is not None
    if proposed:
        policy = propose_policy(document, start.sample, options.approval_rate)
        document = document.replace(policy=policy)
    model = Model(document)
    held_out = {
        "rules": start.held_out,
        "network": networks.full.held_out,
        "blend": blend,
        "linear": networks.linear.held_out,
    }
    fit = review(model, start.sample, held_out, start.notes + networks.notes, proposed=proposed)
    summary = TrainingSummary(
        **asdict(fit),
        inputs=list(document.inputs),
        learned_rules={} if base else {id: document.rules[id] for id in document.fuzzy_rules},
        network=str(networks.full.report),
        segments=describe_segments(model, start.sample, options.seed) if options.segments else [],
    )
    progress("Done", 1.0)
    return model, summary


def _stage(progress: Progress, name: str, first: float, last: float) -> Callable[[float], None]:
    return lambda done: progress(name, first + done * (last - first))


def _fit_networks(start: Start, options: TrainingOptions, progress: Progress) -> _Networks:
    values, defaulted = start.sample.values, start.sample.defaulted
    inputs, notes = network_inputs(Model(start.document), values, start.excluded)
    if not inputs:
        raise DataError("no input is left for the network")
    if len(inputs) < len(values):
        values = values[[name in inputs for name in start.document.inputs]]
    settings = replace(options.network, seed=options.seed or options.network.seed)
    heard = _stage(progress, "Training the network", 0.3, 0.85)
    heard(0.0)
    full = fit_network(inputs, values, defaulted, settings, heard)
    heard = _stage(progress, "Fitting the linear baseline", 0.85, 0.95)
    linear = fit_network(
        inputs, values, defaulted, replace(LINEAR_BASELINE, seed=settings.seed), heard
    )
    return _Networks(full, linear, notes)


def _chosen_share(base: Model | None, options: TrainingOptions) -> float | None:
    """A share in a model file is the user's own, unless an earlier training put it there."""
    if options.network_share is None and base and base.document.calibration is None:
        blend = base.document.blend
        return blend.network_share if blend.model_fields_set else None
    return options.network_share


def _blended(
    start: Start, network: NetworkFit, share: float | None, seed: int
) -> tuple[Document, Floats]:
    """The calibrated document, and the blend's held-out log-odds."""
    covered = ~np.isnan(start.held_out)
    fuzzy, neural = start.held_out[covered], network.held_out[covered]
    sample = start.sample[covered]
    if share is None:
        share = best_share(fuzzy, neural, sample, MAX_NETWORK_SHARE)
    line = fit_rising_line(mixed(fuzzy, neural, share), sample)
    document = start.document.replace(network=network.network)
    document = with_lines(document, Calibration(fuzzy=start.line, blend=line), share)
    held_out = mixed(start.held_out, network.held_out, share)
    return document, cross_fitted(held_out, start.sample, seed)
