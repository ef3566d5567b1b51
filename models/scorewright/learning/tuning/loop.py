"""The tuning loop: take a step, judge it on held-out rows, and keep it or roll it back.

Each step is taken once for each fold, on a copy of the rule base that never sees that fold, and
so every row helps to judge it. A step that holds is then taken on all rows, for the model itself.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict
from threadpoolctl import threadpool_limits

from scorewright.analysis.probing.monotone import find_reversals
from scorewright.analysis.statistics.metrics import auc, fit_logistic, log_losses
from scorewright.analysis.statistics.sample import FOLDS, Sample
from scorewright.compiled import Floats, Integers
from scorewright.document import Document
from scorewright.learning.preparation.sample import read_sample
from scorewright.learning.recalibration import optimism_of, recalibrated
from scorewright.learning.summary import Progress, TuningStep, TuningSummary, unheard
from scorewright.learning.tuning.changes import changes
from scorewright.learning.tuning.settings import tune_lambda_cuts, tune_operator
from scorewright.learning.tuning.shapes import tune_corners, tune_weights
from scorewright.learning.tuning.simplification import drop_conditions, drop_rules, merge_terms
from scorewright.learning.tuning.variant import Variant
from scorewright.model import Model
from scorewright.tables.frames import Frame
from scorewright.tables.target import Labels

_Step = Callable[[Variant, Sample, int], Variant]

_ADJUSTMENTS: dict[str, _Step] = {
    "λ-cuts": tune_lambda_cuts,
    "Operator": tune_operator,
    "Weights": tune_weights,
    "Corners": tune_corners,
}
_SIMPLIFICATIONS: dict[str, _Step] = {
    "Merging terms": merge_terms,
    "Dropping rules": drop_rules,
    "Dropping conditions": drop_conditions,
}
_MOST_PASSES = 3  # Of the adjustments. By then each gains less than chance would.
_MOST_ROWS = 30_000  # To fit a step on: hundreds for each figure that it sets.
_LOST_COVER = 0.002  # The share of rows that a step may leave without a rule.


class _Verdict(NamedTuple):
    """Each row's log-odds and loss, under the copy that never saw it."""

    log_odds: Floats
    losses: Floats
    auc: float


def run_tuning(
    model: Model,
    frame: Frame,
    target: str,
    *,
    bad: Labels = None,
    good: Labels = None,
    seed: int = 0,
    progress: Progress = unheard,
) -> tuple[Model, TuningSummary]:
    """Tune the rules, and calibrate the model again. A network stays as it is."""
    progress("Reading the rows", 0.0)
    sample = read_sample(model, frame, target, bad, good)
    optimism = optimism_of(model, sample)

    tuner = _Tuner(model.document, sample, seed, progress)
    before = auc(tuner.verdict.log_odds, sample)
    with threadpool_limits(1, "blas"):  # The products are too small to gain from threads.
        steps = list(tuner.steps())
    progress("Calibrating", 0.98)
    tuned, fit = recalibrated(tuner.variant.into(model.document), sample, optimism)
    after = auc(tuner.verdict.log_odds, sample)
    progress("Done", 1.0)
    return tuned, TuningSummary(**asdict(fit), auc_before=before, auc_after=after, steps=steps)


class _Tuner:
    def __init__(self, document: Document, sample: Sample, seed: int, progress: Progress) -> None:
        self._document, self._sample, self._seed, self._progress = document, sample, seed, progress
        self._folds = sample.folds(seed)
        self._done = 0.0
        self.variant = Variant.of(document)
        self._copies = [self.variant] * FOLDS
        self.verdict = self._judge(self._copies)

    def steps(self) -> Iterator[TuningStep]:
        """An adjustment that is rolled back is not tried again."""
        hopeful = dict(_ADJUSTMENTS)
        for _ in range(_MOST_PASSES):
            for name, step in list(hopeful.items()):
                yield (taken := self._take(name, step))
                if not taken.kept:
                    del hopeful[name]
        for name, step in _SIMPLIFICATIONS.items():
            yield self._take(name, step)

    def _take(self, name: str, step: _Step) -> TuningStep:
        copies = []
        for fold, copy in enumerate(self._copies):
            self._progress(name, self._done)
            self._done += (0.98 - self._done) / 30  # How many steps are to come is unknown.
            copies.append(step(copy, self._rows(np.flatnonzero(self._folds != fold)), self._seed))
        verdict, earlier = self._judge(copies), self.verdict
        gains = earlier.losses - verdict.losses
        # An adjustment must gain more than its standard error, and a simplification lose nothing.
        needed = gains.std() / np.sqrt(len(gains)) if name in _ADJUSTMENTS else 0.0
        made, refusal = [], None
        if gains.mean() < needed or verdict.auc < earlier.auc:
            refusal = "it did not hold on held-out rows"
        elif copies != self._copies:
            variant = step(self.variant, self._rows(np.arange(len(gains))), self._seed)
            made = list(changes(self.variant, variant))
            refusal = self._objection(variant) if made else None
        if kept := bool(made) and refusal is None:
            self.variant, self._copies, self.verdict = variant, copies, verdict
        auc_gain = verdict.auc - earlier.auc
        return TuningStep(name, kept, refusal, auc_gain, float(gains.mean()), made if kept else [])

    def _rows(self, rows: Integers) -> Sample:
        if len(rows) > _MOST_ROWS:
            rows = np.random.default_rng(self._seed).choice(rows, _MOST_ROWS, replace=False)
        return self._sample[rows]

    def _judge(self, copies: list[Variant]) -> _Verdict:
        sample = self._sample
        log_odds = np.empty(len(sample))
        for fold, copy in enumerate(copies):
            risk, held = copy.risk(sample.values), self._folds == fold
            intercept, slope = fit_logistic(risk[np.newaxis, ~held], sample[~held])[0]
            log_odds[held] = intercept + slope * risk[held]
        return _Verdict(log_odds, log_losses(log_odds, sample), auc(log_odds, sample).value)

    def _objection(self, variant: Variant) -> str | None:
        before, after = (v.infer(self._sample.values).match_index for v in (self.variant, variant))
        if (after == 0).mean() > (before == 0).mean() + _LOST_COVER:
            return "it left more applicants without a rule"
        if broken := self._reversed(variant) - self._reversed(self.variant):
            return f"it broke the declared direction of `{min(broken)}`"
        return None

    def _reversed(self, variant: Variant) -> set[str]:
        rules_alone = variant.into(self._document).replace(network=None)
        return {reversal.input for reversal in find_reversals(Model(rules_alone))}
