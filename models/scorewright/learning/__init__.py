"""Learning from outcomes.

`train`, `tune` and `recalibrate` give a model. `training.run_training`,
`tuning.run_tuning` and `recalibration.run_recalibration` also give a summary, and take a
progress callback.
"""

from typing import TYPE_CHECKING, Any

# Imports wait until a call, so that the command line can read `options` without loading Numba.
if TYPE_CHECKING:
    from scorewright.model import Model
    from scorewright.tables.frames import Frame
    from scorewright.tables.target import Labels


def train(
    frame: "Frame",
    target: str,
    *,
    bad: "Labels" = None,
    good: "Labels" = None,
    base: "Model | None" = None,
    **options: Any,
) -> "Model":
    """Learn a model from a Polars or pandas frame. With `base`, keep its inputs and rules.

    `bad` is the value of the column `target` that means a default, unless that is 1, true or
    `bad`. The other keywords are the fields of `options.TrainingOptions`.
    """
    from scorewright.learning.options import TrainingOptions
    from scorewright.learning.training import run_training

    chosen = TrainingOptions(**options)
    return run_training(frame, target, bad=bad, good=good, base=base, options=chosen)[0]


def tune(
    model: "Model",
    frame: "Frame",
    target: str,
    *,
    bad: "Labels" = None,
    good: "Labels" = None,
    seed: int = 0,
) -> "Model":
    """Adjust and simplify a model's rules, as far as that holds on held-out rows."""
    from scorewright.learning.tuning import run_tuning

    return run_tuning(model, frame, target, bad=bad, good=good, seed=seed)[0]


def recalibrate(
    model: "Model", frame: "Frame", target: str, *, bad: "Labels" = None, good: "Labels" = None
) -> "Model":
    """Fit the calibration lines, the network's share and the statistics again."""
    from scorewright.learning.recalibration import run_recalibration

    return run_recalibration(model, frame, target, bad=bad, good=good)[0]
