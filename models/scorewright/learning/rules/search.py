"""Learning the rules on all rows, with their number chosen on held-out ones."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from scorewright.analysis.statistics.metrics import log_losses
from scorewright.analysis.statistics.sample import FOLDS, Sample
from scorewright.compiled import Floats, Integers
from scorewright.document.inputs import CategoryInput, Input
from scorewright.errors import DataError
from scorewright.learning.rules.candidates import Candidates
from scorewright.learning.rules.conditions import category_conditions, number_conditions
from scorewright.learning.rules.growth import finish, grow
from scorewright.learning.rules.naming import rules_of, terms_of
from scorewright.learning.rules.partial import PartialRuleBase, Plan

_MAX_THREADS = 4  # Each holds a copy of the rows, and Python's own work does not spread further.
_NEGLIGIBLE = 1e-4  # Of the held-out loss: not worth another rule to read.
# Calibration will take overconfidence out, so each size is judged at the best of these slopes.
_TRUSTS = (1.0, 0.85, 0.7)


class LearnedRules(NamedTuple):
    terms: dict[str, dict[str, Any]]
    rules: dict[str, str]
    held_out: Floats  # Each row's log-odds, from rules that were learned without it.


class _Path(NamedTuple):
    """Ever larger plans learned on `rows`, and their losses on the rest."""

    candidates: Candidates
    rows: Integers
    held: Integers
    plans: list[Plan]
    losses: list[list[float]]  # [plans, _TRUSTS]


def learn_rules(
    inputs: Mapping[str, Input],
    values: Floats,
    defaulted: Floats,
    seed: int,
    progress: Callable[[float], None],
) -> LearnedRules:
    folds, numbers = Sample.of(defaulted).folds(seed), number_conditions(inputs, values)

    def explore(fold: int) -> _Path:
        rows, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        groups = [
            category_conditions(name, spec, column, defaulted, rows)
            if isinstance(spec, CategoryInput)
            else numbers[name]
            for (name, spec), column in zip(inputs.items(), values, strict=True)
        ]
        if not any(group.candidates for group in groups):
            raise DataError("no column varies enough to make a rule of")
        candidates = Candidates(inputs, groups)
        plans = list(grow(candidates.on(rows), defaulted[rows]))
        unseen = candidates.on(held)
        losses = [
            _losses(plan.at_work(unseen, defaulted[held]), plans[0].intercept)
            for plan in plans
            if len(held)
        ]
        return _Path(candidates, rows, held, plans, losses)

    def settle(path: _Path) -> PartialRuleBase:
        seen = path.candidates.on(path.rows)
        plan = path.plans[min(size, len(path.plans) - 1)]
        return finish(seen, plan.at_work(seen, defaulted[path.rows]))

    paths: list[_Path] = []
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS))
    try:
        for path in pool.map(explore, range(FOLDS + 1)):  # The last holds no rows out.
            paths.append(path)
            progress(len(paths) / (FOLDS + 1))
        size = _best_size([path.losses for path in paths[:-1]])
        plans = list(pool.map(lambda path: settle(path).plan, paths))
    finally:
        pool.shutdown(cancel_futures=True)

    held_out = np.empty(len(defaulted))
    for path, plan in zip(paths[:-1], plans, strict=False):
        unseen = path.candidates.on(path.held)
        held_out[path.held] = plan.at_work(unseen, defaulted[path.held]).log_odds
    final, conditions_tried = plans[-1], paths[-1].candidates.all
    return LearnedRules(
        terms_of(final, conditions_tried), rules_of(final, conditions_tried, inputs), held_out
    )


def _losses(partial_base: PartialRuleBase, average: float) -> list[float]:
    predictions = (average + trust * (partial_base.log_odds - average) for trust in _TRUSTS)
    return [
        float(log_losses(log_odds, Sample.of(partial_base.defaulted)).sum())
        for log_odds in predictions
    ]


def _best_size(losses: list[list[list[float]]]) -> int:
    """The fewest steps whose held-out loss is as good as the best."""
    longest = max(map(len, losses))
    total = np.sum([fold + fold[-1:] * (longest - len(fold)) for fold in losses], axis=0).min(
        axis=1
    )
    return int(np.argmax(total <= total.min() * (1 + _NEGLIGIBLE)))
