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
    seed: int = 0,
) -> "Model":
    """Return a model with its rules adjusted and simplified, where cross-validation agrees.

    Args:
        model: The model to start from.
        frame, target, bad, good: As for `train`.
        seed: Seeds the folds and the search.
    """
    from scorewright.learning.tuning import run_tuning

    return run_tuning(model, frame, target, bad=bad, good=good, seed=seed)[0]


def recalibrate(
    model: "Model", frame: "Frame", target: str, *, bad: "Labels" = None, good: "Labels" = None
) -> "Model":
    """Return a model with its probabilities of default fitted again.

    With factors or an adjustment it refits `scale`, and moves no score and no decision. Otherwise
    it refits the calibration, the network's share and the training statistics.

    Args:
        model: The model, whose rules and network stay as they are.
        frame, target, bad, good: As for `train`.
    """
    from scorewright.learning.recalibration import run_recalibration

    return run_recalibration(model, frame, target, bad=bad, good=good)[0]
