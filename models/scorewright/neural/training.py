"""Fitting a network: one member per inner fold, each stopped on the rows that it never saw."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from scorewright.compiled import Floats
from scorewright.document.inputs import Input
from scorewright.neural.backprop import evaluate
from scorewright.neural.descent import descend
from scorewright.neural.options import LINEAR_BASELINE, NetworkOptions, Stopping
from scorewright.neural.problem import Problem
from scorewright.neural.schema import Network, Singles

__all__ = ["LINEAR_BASELINE", "NetworkFit", "NetworkOptions", "Stopping", "fit_network"]


class Run(NamedTuple):
    stopped_by: str  # a field of Stopping
    epochs: int
    training_loss: float
    held_out_loss: float | None


class Report(NamedTuple):
    runs: tuple[Run, ...]
    hidden: tuple[int, ...]
    size_guide: int

    def __str__(self) -> str:
        return "\n".join(f"{run.epochs} epochs, stopped by {run.stopped_by}" for run in self.runs)


class NetworkFit(NamedTuple):
    network: Network
    held_out: Floats
    report: Report


def fit_network(
    inputs: Mapping[str, Input],
    values: Floats,
    target: Floats,
    options: NetworkOptions = NetworkOptions(),  # noqa: B008
    progress: Callable[[float], None] | None = None,
) -> NetworkFit:
    """Train on values [inputs, rows]. `progress` hears the share of the work that is done."""
    problem = Problem(inputs, np.ascontiguousarray(values), target, options)
    seeds = np.random.default_rng(options.seed)
    folds = np.empty(len(target), np.int64)
    folds[np.lexsort((seeds.random(len(target)), target))] = np.arange(len(target)) % options.folds
    held_out = np.full(len(target), np.nan)

    def train(fold: int, random: np.random.Generator) -> tuple[Singles, Run]:
        rows, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        best, best_epoch = np.inf, 0
        for epoch, weights in enumerate(descend(problem, rows, random), 1):
            sums, loss = evaluate(problem.plan, weights, problem.encoded, problem.targets, held)
            if loss < best:
                best, best_epoch, kept, held_out[held] = loss, epoch, weights, sums
            if (
                epoch - best_epoch >= (options.stopping.patience or 8)
                or epoch >= options.stopping.max_epochs
            ):
                break
        loss = evaluate(problem.plan, kept, problem.encoded, problem.targets, rows)[1]
        return kept, Run(
            "patience" if epoch < options.stopping.max_epochs else "max_epochs", epoch, loss, best
        )

    members, runs = [], []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for weights, run in pool.map(train, range(options.folds), seeds.spawn(options.folds)):
            members.append(weights)
            runs.append(run)
            if progress:
                progress(len(runs) / options.folds)
    guide = problem.size_guide(len(target), options.size_factor or 5)
    return NetworkFit(
        problem.network(members), held_out, Report(tuple(runs), problem.units[:-1], guide)
    )
