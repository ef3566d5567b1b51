"""Fitting a network: one member per inner fold, all trained in step and stopped together.

One stopping epoch for all is judged on every row, so it is steadier than one per member, and it
leaves the held-out scores all but unbiased.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scorewright.compiled import Floats, Integers
from scorewright.document.inputs import Input
from scorewright.document.network import Network, Singles
from scorewright.errors import DataError
from scorewright.neural.classic import associate, evolve, follow_curvature
from scorewright.neural.descent import descend
from scorewright.neural.options import LINEAR_BASELINE, NetworkOptions, Stopping
from scorewright.neural.setup import Base, RowWeights, TrainingSetup
from scorewright.neural.stopping import Report, epoch_limit, rule_that_holds

__all__ = ["LINEAR_BASELINE", "NetworkFit", "NetworkOptions", "Report", "Stopping", "fit_network"]

# For a single neuron, the delta law is plain descent.
_LAWS = {"lbfgs": follow_curvature, "genetic": evolve, "hebb": associate, "hopfield": associate}
# The size guide's k: 2 suits clean data, 20 to 50 very noisy data. It assumes no regularisation.
USUAL_SIZE_FACTOR = 5.0


class NetworkFit(NamedTuple):
    network: Network
    held_out: Floats  # each row's output from the member that never saw it; NaN with one fold
    report: Report


class _Member:
    def __init__(self, setup: TrainingSetup, held: Integers, random: np.random.Generator) -> None:
        self.setup, self.held = setup, held
        self.rows = np.delete(np.arange(len(setup.targets)), held)
        self._epochs = _LAWS.get(setup.options.law, descend)(setup, self.rows, random)

    def advance(self) -> tuple[Singles, Floats, float]:
        """The next epoch's weights, with their sums and loss on the rows that stopping watches."""
        weights = next(self._epochs)
        return weights, *self.setup.evaluate(weights, self.held if len(self.held) else self.rows)

    def gradient(self, weights: Singles) -> Floats:
        setup, gradient = self.setup, self.setup.gradient(weights, self.rows)
        # A weight that is pressed against the end of its range has nowhere left to go.
        gradient[np.where(gradient > 0, weights <= setup.lowest, weights >= setup.highest)] = 0
        return gradient


class _Snapshot:
    """All members after one more epoch."""

    def __init__(self, members: list[_Member], pool: ThreadPoolExecutor) -> None:
        self.members = members
        self.weights, self.sums, losses = zip(*pool.map(_Member.advance, members), strict=True)
        self.watched_loss = float(np.mean(losses))

    @cached_property
    def training_loss(self) -> float:
        pairs = zip(self.members, self.weights, strict=True)
        return float(np.mean([each.setup.evaluate(w, each.rows)[1] for each, w in pairs]))

    def gauges(self, before: "_Snapshot | None") -> dict[str, Callable[[], float]]:
        """What each threshold of `Stopping` is compared with; a norm is the members' largest."""
        gauges = {
            "loss_below": lambda: self.training_loss,
            "gradient_below": lambda: self._largest_norm(_Member.gradient, self.members),
        }
        if before is not None:
            gauges["loss_change_below"] = lambda: abs(self.training_loss - before.training_loss)
            gauges["weight_change_below"] = lambda: self._largest_norm(np.subtract, before.weights)
        return gauges

    def _largest_norm(self, function: Callable[..., Floats], firsts: Iterable[object]) -> float:
        return max(float(np.linalg.norm(each)) for each in map(function, firsts, self.weights))


def fit_network(
    inputs: Mapping[str, Input],
    values: Floats,
    target: Floats,
    options: NetworkOptions = NetworkOptions(),  # noqa: B008
    progress: Callable[[float], None] | None = None,
    base: Base | None = None,
    weighting: RowWeights | None = None,
) -> NetworkFit:
    """Train on values [inputs, rows]. `progress` hears an estimate of the share that is done."""
    setup = TrainingSetup(inputs, values, target, options, base, weighting)
    random = np.random.default_rng(options.seed)
    # Dealing out the rows in order of outcome gives every fold its share of the defaults.
    # Whatever the seed, so that another seed changes the weights alone.
    order = np.lexsort((np.random.default_rng(0).random(len(target)), target))
    folds = [np.sort(order[fold :: options.folds]) for fold in range(options.folds)]
    members = [
        _Member(setup, held if options.folds > 1 else held[:0], seed)
        for held, seed in zip(folds, random.spawn(options.folds), strict=True)
    ]
    kept, kept_epoch, epochs, rule = _train(members, options.stopping, progress or (lambda _: None))
    held_out = np.full(len(target), np.nan)
    if options.folds > 1:
        held_out[np.concatenate(folds)] = setup.outputs(np.concatenate(kept.sums))
    factor = options.size_factor or USUAL_SIZE_FACTOR
    report = Report(
        stopped_by=rule,
        epochs=epochs,
        kept_epoch=kept_epoch,
        training_loss=kept.training_loss * setup.spread**2,
        held_out_loss=kept.watched_loss * setup.spread**2 if options.folds > 1 else None,
        members=options.folds,
        hidden=setup.units[:-1],
        size_factor=factor,
        size_guide=setup.size_guide(len(target), factor),
    )
    return NetworkFit(setup.network(kept.weights), held_out, report)


def _train(
    members: list[_Member], stopping: Stopping, progress: Callable[[float], None]
) -> tuple[_Snapshot, int, int, str]:
    """The snapshot to keep, its epoch, the last epoch and the rule that ended the run."""
    kept = before = None
    epoch = kept_epoch = 0
    limit = epoch_limit(stopping, len(members[0].setup.targets))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        while True:
            now, epoch = _Snapshot(members, pool), epoch + 1
            if not now.watched_loss < 1e12:
                raise DataError("the network's training diverged; lower the learning rate")
            if kept is None or stopping.patience is None or now.watched_loss < kept.watched_loss:
                kept, kept_epoch = now, epoch
            if rule := rule_that_holds(stopping, limit, epoch, kept_epoch, now.gauges(before)):
                progress(1.0)
                return kept, kept_epoch, epoch, rule
            progress(max(epoch / limit, epoch / (epoch + 20)))
            before = now
