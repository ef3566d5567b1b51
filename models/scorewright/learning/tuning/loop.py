"""The tuning loop: take a step, judge it on held-out rows, and keep it or roll it back.

Each step is taken once for each fold, on a copy of the rule base that never sees that fold, and
so every row helps to judge it. A step that holds is then taken on all rows, for the model itself.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict
from threadpoolctl import threadpool_limits

from scorewright.analysis.overlap import has_seen
from scorewright.analysis.probing.monotone import find_reversals
from scorewright.analysis.statistics.metrics import Estimate, auc, fit_logistic, log_losses
from scorewright.analysis.statistics.sample import FOLDS, Sample
from scorewright.compiled import Floats, Integers
from scorewright.document import Document
from scorewright.document.decision import Calibration
from scorewright.learning.calibration.lines import fit_fuzzy_line, with_lines
from scorewright.learning.calibration.long_run import at_rate, earlier_rate
from scorewright.learning.preparation.sample import TableSample, read_sample
from scorewright.learning.recalibration import optimism_of, with_refitted_lines, with_refitted_scale
from scorewright.learning.summary import (
    NOT_HELD_OUT,
    Fit,
    Progress,
    TuningStep,
    TuningSummary,
    no_progress,
)
from scorewright.learning.tuning.changes import changes
from scorewright.learning.tuning.conclusions import tune_points
from scorewright.learning.tuning.settings import tune_lambda_cuts, tune_operator
from scorewright.learning.tuning.shapes import tune_corners, tune_weights
from scorewright.learning.tuning.simplification import drop_conditions, drop_rules, merge_terms
from scorewright.learning.tuning.variant import Variant
from scorewright.model import Model
from scorewright.tables.frames import Frame
from scorewright.tables.target import Labels

_Step = Callable[[Variant, Sample, int], Variant]

# First, or the other steps would bend the rules to make up for wrong points.
_FOR_FACTORS: dict[str, _Step] = {"Points": tune_points}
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


class _OutOfFold(NamedTuple):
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
    weight: str | None = None,
    seed: int = 0,
    progress: Progress = no_progress,
) -> tuple[Model, TuningSummary]:
    """Tune the rules, and calibrate the model again. A network stays as it is."""
    progress("Reading the rows", 0.0)
    sample = read_sample(model, frame, target, bad, good, weight)
    sample, notes = at_rate(sample, earlier_rate(model.document))
    optimism = optimism_of(model, sample)

    tuner = _Tuner(model, sample, seed, progress)
    before = tuner.rules_auc()
    with threadpool_limits(1, "blas"):  # The products are too small to gain from threads.
        steps = list(tuner.steps())
    progress("Calibrating", 0.98)
    tuned, fit = _calibrated(tuner.variant.to_document(), model, sample, optimism)
    after = tuner.rules_auc()
    fit.notes.extend(notes)
    if has_seen(model.document, sample.values):
        fit.notes.append(NOT_HELD_OUT)
    progress("Done", 1.0)
    return tuned, TuningSummary(**asdict(fit), auc_before=before, auc_after=after, steps=steps)


def _calibrated(
    document: Document, start: Model, sample: TableSample, optimism: float
) -> tuple[Model, Fit]:
    rate = earlier_rate(start.document)
    if not document.adds_points:
        return with_refitted_lines(document, sample, optimism, rate)
    if document.output and document.scorers_hash != start.document.scorers_hash:
        output = Model(document).rules.infer(sample.values).fuzzy_output
        line = fit_fuzzy_line(document, output, sample)
        document = with_lines(document, Calibration(fuzzy=line))
    # An adjusting network sees these inputs' reference values, which come from their statistics.
    unread = set(document.network.reads if document.network else ()) - {*document.scored_inputs}
    return with_refitted_scale(Model(document), sample, unread, rate)


class _Tuner:
    def __init__(self, model: Model, sample: Sample, seed: int, progress: Progress) -> None:
        self._book, self._seed, self._progress = sample, seed, progress
        self._sample = sample.balanced()[0]  # The steps read log-likelihoods as evidence.
        self._folds = sample.folds(seed)
        self._done = 0.0
        self.variant = Variant.of(model)
        self._copies = [self.variant] * FOLDS
        self.verdict = self._judge(self._copies)

    def steps(self) -> Iterator[TuningStep]:
        """An adjustment that is rolled back is not tried again."""
        hopeful = (_FOR_FACTORS if self.variant.factors else {}) | _ADJUSTMENTS
        for _ in range(_MOST_PASSES):
            for name, step in list(hopeful.items()):
                yield (taken := self._take(name, step))
                if not taken.kept:
                    del hopeful[name]
        for name, step in _SIMPLIFICATIONS.items():
            yield self._take(name, step)

    def rules_auc(self) -> Estimate:
        return auc(self._judge(self._copies, adjusted=False).log_odds, self._sample)

    def _take(self, name: str, step: _Step) -> TuningStep:
        copies = []
        for fold, copy in enumerate(self._copies):
            self._progress(name, self._done)
            self._done += (0.98 - self._done) / 30  # How many steps are to come is unknown.
            copies.append(step(copy, self._rows(np.flatnonzero(self._folds != fold)), self._seed))
        earlier, verdict, variant = self.verdict, self._judge(copies), self.variant
        refusal = self._held_out_refusal(name, verdict)
        if refusal is None and copies != self._copies:
            variant = step(variant, self._rows(np.arange(len(self._sample))), self._seed)
            broken = self._newly_reversed(variant)
            # One factor that turns the wrong way need not cost the others their gain.
            factors = self._factors_of(broken)
            if factors and (rest := variant.restored(self.variant, factors)) != self.variant:
                pairs = zip(copies, self._copies, strict=True)
                copies = [copy.restored(before, factors) for copy, before in pairs]
                variant, verdict, broken = rest, self._judge(copies), self._newly_reversed(rest)
            refusal = self._held_out_refusal(name, verdict) or self._objection(variant, broken)
        made = []
        if refusal is None and variant != self.variant:
            variant = variant.recentred(self.variant, self._book)
            made = list(changes(self.variant, variant))
        if made:
            self.variant, self._copies, self.verdict = variant, copies, verdict
        gain = float((earlier.losses - verdict.losses).mean())
        return TuningStep(name, bool(made), refusal, verdict.auc - earlier.auc, gain, made)

    def _held_out_refusal(self, name: str, verdict: _OutOfFold) -> str | None:
        gains = self.verdict.losses - verdict.losses
        # An adjustment must gain more than its standard error, and a simplification lose nothing.
        needed = 0.0 if name in _SIMPLIFICATIONS else gains.std() / np.sqrt(len(gains))
        holds = gains.mean() >= needed and verdict.auc >= self.verdict.auc
        return None if holds else "it did not hold on held-out rows"

    def _rows(self, rows: Integers) -> Sample:
        if len(rows) > _MOST_ROWS:
            rows = np.random.default_rng(self._seed).choice(rows, _MOST_ROWS, replace=False)
        return self._sample[rows]

    def _judge(self, copies: list[Variant], *, adjusted: bool = True) -> _OutOfFold:
        sample = self._sample
        log_odds = np.empty(len(sample))
        for fold, copy in enumerate(copies):
            risk, held = copy.risk(sample.values, adjusted=adjusted), self._folds == fold
            intercept, slope = fit_logistic(risk[np.newaxis, ~held], sample[~held])[0]
            log_odds[held] = intercept + slope * risk[held]
        losses = log_losses(log_odds, sample) * sample.weights / sample.weights.mean()
        return _OutOfFold(log_odds, losses, auc(log_odds, sample).value)

    def _objection(self, variant: Variant, broken: set[str]) -> str | None:
        before, after = (each.covers(self._sample.values) for each in (self.variant, variant))
        if self._book.mean(after) < self._book.mean(before) - _LOST_COVER:
            return "it left more applicants without a rule"
        return f"it broke the declared direction of `{min(broken)}`" if broken else None

    def _newly_reversed(self, variant: Variant) -> set[str]:
        found = _reversed(variant) if variant != self.variant else set()
        return found and found - _reversed(self.variant)

    def _factors_of(self, inputs: set[str]) -> set[str]:
        """The factors that read any of these inputs, or a formula over one."""
        moved, blocks = self.variant.start.with_formulas_over(inputs), self.variant.blocks
        return {name for name in self.variant.factors if not moved.isdisjoint(blocks[name].inputs)}


def _reversed(variant: Variant) -> set[str]:
    rules_alone = variant.to_document().replace(network=None)
    return {reversal.input for reversal in find_reversals(Model(rules_alone))}
