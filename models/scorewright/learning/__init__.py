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
    """Learn a model from past applications and their outcomes.

    Args:
        frame: A Polars or pandas frame, with an application in each row.
        target: The outcome column.
        bad: The value or values that mean a default, unless that is 1, true or `bad`.
        good: Those that mean a repayment. Rows with any other value are then left out.
        base: A model whose inputs and rules to keep.
        options: The fields of `TrainingOptions`.
    """
    from scorewright.learning.options import TrainingOptions
    from scorewright.learning.training import run_training

    chosen = TrainingOptions(**options)
    model, _ = run_training(
        frame, target, bad=bad, good=good, base=base, options=chosen, with_costs=False
    )
    return model


def tune(
    model: "Model",
    frame: "Frame",
    target: str,
    *,
    bad: "Labels" = None,
    good: "Labels" = None,
    weight: str | None = None,
    seed: int = 0,
) -> "Model":
    """Return a model with its rules adjusted and simplified, where cross-validation agrees.

    Args:
        model: The model to start from.
        frame, target, bad, good, weight: As for `train`.
        seed: Seeds the folds and the search.
    """
    from scorewright.learning.tuning import run_tuning

    return run_tuning(model, frame, target, bad=bad, good=good, weight=weight, seed=seed)[0]


def recalibrate(
    model: "Model",
    frame: "Frame | None" = None,
    target: str | None = None,
    *,
    bad: "Labels" = None,
    good: "Labels" = None,
    weight: str | None = None,
    default_rate: float | None = None,
) -> "Model":
    """Return a model with its probabilities of default fitted again.

    It refits `scale`, and moves no score and no decision.

    Args:
        model: The model, whose rules and network stay as they are.
        frame, target, bad, good, weight: As for `train`.
        default_rate: The long-run rate to calibrate to. With it, a trained model needs no `frame`.
    """
    from scorewright.errors import Option, ScorewrightError
    from scorewright.learning.recalibration import at_default_rate, run_recalibration

    if frame is not None and target is not None:
        return run_recalibration(
            model, frame, target, bad=bad, good=good, weight=weight, default_rate=default_rate
        )[0]
    if default_rate is None or any(x is not None for x in (frame, target, bad, good, weight)):
        wanted = Option("target"), ", or else ", Option("default_rate"), " alone"
        raise ScorewrightError("recalibrating needs data and its ", *wanted)
    return at_default_rate(model, default_rate)[0]
