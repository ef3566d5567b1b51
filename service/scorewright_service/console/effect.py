"""What an unsaved change would do, on made-up applicants. The Release page uses real ones."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from scorewright import Model
from scorewright.analysis.probing.applicants import Application
from scorewright.scoring.result import DECISIONS
from scorewright_service.console import charts
from scorewright_service.console.examples import crowd
from scorewright_service.console.sweeps import axis_of, sweep


class Mix(NamedTuple):
    shares: dict[str, float]
    match_index: float


class Mixes(NamedTuple):
    saved: Mix
    changed: Mix
    rows: int


class Effect(NamedTuple):
    curves: charts.Chart
    mixes: Mixes


def effect_of(saved: Model, changed: Model, input_name: str, application: Application) -> Effect:
    axis = axis_of(changed.document, input_name)
    curves = {
        "As set here": sweep(changed, application, axis),
        "As saved": sweep(saved, application, axis),
    }
    chart = charts.score_curves(changed.document, axis, curves)
    return Effect(chart, mixes(saved, changed))


def mixes(saved: Model, changed: Model) -> Mixes:
    return Mixes(_mix(saved, saved), _mix(changed, saved), crowd(saved).shape[1])


@lru_cache(2)  # The saved model is asked about again at each keystroke.
def _mix(model: Model, saved: Model) -> Mix:
    values = crowd(saved)
    scores = model.decide(model.admit(values.copy()), reasons=False)
    rows = max(values.shape[1], 1)
    shares = np.bincount(scores.decision, minlength=len(DECISIONS)) / rows
    match_index = float(np.nansum(scores.match_index)) / rows
    return Mix(dict(zip(DECISIONS, shares.tolist(), strict=True)), match_index)
