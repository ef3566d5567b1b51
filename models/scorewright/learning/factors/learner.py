"""Learning factors from rows: one fit on all of them, and one without each fold to judge it."""

import os
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from scorewright.analysis.statistics.sample import FOLDS, Sample
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.decision import Scale
from scorewright.document.inputs import Input
from scorewright.errors import DataError
from scorewright.learning.calibration.lines import fit_rising_line
from scorewright.learning.factors.bins import bin_inputs, find_twins
from scorewright.learning.factors.curves import Curve
from scorewright.learning.factors.naming import ModelSections
from scorewright.learning.factors.regression import Loans, loss
from scorewright.learning.factors.selection import (
    MOST_FACTORS,
    MOST_RULES,
    Binned,
    Exclusion,
    Scorecard,
    select,
    signal_variance,
)

_CLEAR_GAIN = 3.0  # The held-out log-likelihood that interactions must add.
_MOST_WIDENING = 2.5
# A few hundred cases cannot tell how correlated inputs should share their effect. A penalty on each
# factor's variance draws it towards the input's own weight of evidence. It fades out between these
# numbers of cases, alike in every fold, since the folds say how far to widen the whole fit.
_SHRINKAGE_CASES = 250, 600


class LearnedFactors(NamedTuple):
    sections: dict[str, Any]  # A model file's `inputs`, `base_points`, `factors` and `rules`.
    held_out: Floats  # Each row's points, from factors that were chosen and fitted without it.
    bends: dict[str, float]  # The inputs whose risk turns, and at which value.
    left_out: dict[str, Exclusion]  # The inputs that no rule reads.
    twin_of: dict[str, str]  # For each input that was left out as a twin, the one that was tried.
    points: list[dict[str, float]]  # Of each factor's conclusions, before rounding.


def learn_factors(
    specs: Mapping[str, Input],
    sample: Sample,
    *,
    free: Collection[str] = (),
    scale: Scale = Scale(),  # noqa: B008
    progress: Callable[[float], None] = lambda _: None,
) -> LearnedFactors:
    """A number's `monotone` stands; a `free` one is given none.

    The folds decide whether there are interactions, and the points' spread. They are always dealt
    alike, so that the rules which a committee reads depend on no seed.
    """
    balanced, shift = sample.balanced()
    loans, folds = Loans(sample.defaulted, balanced.weights, shift), sample.folds(0)
    parts = [loans._replace(weights=loans.weights * (folds != fold)) for fold in range(FOLDS)]
    selections = []
    # The fits take the cores, and BLAS would fight them.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(os.cpu_count()) as pool:
        bins, places = bin_inputs(specs, sample.values)
        data = Binned(bins, places, find_twins(bins, places), free)
        if share := float(np.interp(loans.cases, _SHRINKAGE_CASES, (1, 0))):
            # As in ridge regression, a stronger signal needs less.
            data = data._replace(shrinkage=share / max(signal_variance(data, loans), 1))
        for selection in pool.map(lambda part: select(data, part), [*parts, loans]):
            selections.append(selection)
            progress(len(selections) / (FOLDS + 1))
    whole = selections.pop()

    def judged(by_fold: list[Scorecard]) -> tuple[float, float, Floats]:
        """The held-out loss, slope and log-odds, once the points are widened as those rows say.

        Shrunken points rank well but understate the odds. Any interaction would mend that, and
        so seem to help.
        """
        log_odds = np.choose(folds, [each.log_odds for each in by_fold]) + shift
        line = fit_rising_line(log_odds, sample, steepest=_MOST_WIDENING, flattest=1.0)
        return loss(line.at(log_odds) - shift, loans), line.slope, line.at(log_odds)

    scorecard, (lost, slope, held_out) = whole.plain, judged([s.plain for s in selections])
    if (richer := judged([s.with_interactions for s in selections]))[0] < lost - _CLEAR_GAIN:
        scorecard, (_, slope, held_out) = whole.with_interactions, richer
    if not scorecard.factors:
        raise DataError("no input tells the defaults from the repayments, so there are no rules")
    scorecard = scorecard.scaled(slope, loans.in_book)

    sections, read = ModelSections(scorecard, specs, scale), _curves_read(scorecard)
    inputs = {name: spec.model_dump(exclude_unset=True) for name, spec in specs.items()}
    for name, section in inputs.items():
        section.pop("terms", None)
        found: dict[str, object]
        if name in read:
            found = {"monotone": read[name].trend.direction, "terms": sections.terms[name]}
        else:
            found = {"optional": not specs[name].formula}
        section |= {key: value for key, value in found.items() if value}
    is_full = len(sections.factors) == MOST_FACTORS or len(sections.rules) > MOST_RULES - 2
    pruned: Exclusion = "no_room" if is_full else "weak"
    return LearnedFactors(
        {
            "inputs": inputs,
            "base_points": sections.base_points,
            "factors": sections.factors,
            "rules": sections.rules,
        },
        scale.line.intercept + scale.line.slope * held_out,
        {name: float(c.bins.corners[c.trend.turn]) for name, c in read.items() if c.trend.turn},
        {name: whole.left_out.get(name, pruned) for name in specs if name not in read},
        whole.twin_of,
        sections.points,
    )


def with_points(document: Document, points: list[dict[str, float]], share: float) -> Document:
    """The learned factors, with this share of their `points`."""
    factors = document.to_data()["factors"]
    for factor, own in zip(factors.values(), points, strict=True):
        factor["terms"] = {name: {"singleton": round(share * own[name])} for name in own}
    return document.replace(factors=factors)


def _curves_read(scorecard: Scorecard) -> dict[str, Curve]:
    return {
        curve.bins.name: curve
        for factor in scorecard.factors
        for curve in (
            [factor] if isinstance(factor, Curve) else [c.curve for c in factor.conditions]
        )
    }
