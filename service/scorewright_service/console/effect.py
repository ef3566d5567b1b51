"""What an unsaved change would do, on made-up applicants. The Release page uses real ones."""

from typing import NamedTuple

import numpy as np

from scorewright import Model
from scorewright.compiled import Floats
from scorewright.scoring.result import DECISIONS
from scorewright_service.console import charts
from scorewright_service.console.examples import crowd, example
from scorewright_service.console.sweeps import axis_of, sweep


class Mix(NamedTuple):
    shares: dict[str, float]
    match_index: float


class Effect(NamedTuple):
    curves: charts.Chart
    saved: Mix
    changed: Mix
    rows: int


def effect_of(saved: Model, changed: Model, input_name: str, example_label: str) -> Effect:
    axis, application = axis_of(changed.document, input_name), example(saved, example_label)
    curves = {
        "As set here": sweep(changed, application, axis),
        "As saved": sweep(saved, application, axis),
    }
    values = crowd(saved)
    chart = charts.score_curves(changed.document, axis, curves)
    return Effect(chart, _mix(saved, values), _mix(changed, values), values.shape[1])


def _mix(model: Model, values: Floats) -> Mix:
    scores = model.decide(model.admit(values.copy()), reasons=False)
    rows = max(values.shape[1], 1)
    shares = np.bincount(scores.decision, minlength=len(DECISIONS)) / rows
    match_index = float(np.nansum(scores.match_index)) / rows
    return Mix(dict(zip(DECISIONS, shares.tolist(), strict=True)), match_index)
