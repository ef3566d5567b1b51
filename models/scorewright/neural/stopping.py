"""When training ends, and the report that says why."""

from collections.abc import Callable
from typing import NamedTuple

from scorewright.neural.options import Stopping

# An epoch of large data holds many more steps, so fewer are needed. Without this, repeat customers,
# who keep the held-out loss falling, would make training time grow faster than the rows.
_MOST_EPOCHS, _FEWEST_EPOCHS, _ROW_VISITS = 200, 25, 8_000_000

_REASONS = {
    "patience": "the loss stopped improving",
    "loss_below": "the loss fell under its threshold",
    "loss_change_below": "the loss changed by less than its threshold",
    "weight_change_below": "the weights changed by less than their threshold",
    "gradient_below": "the gradient fell under its threshold",
    "max_epochs": "it reached the epoch limit",
}


class Report(NamedTuple):
    stopped_by: str  # a field of Stopping
    epochs: int
    kept_epoch: int
    training_loss: float  # log loss, or mean squared error
    held_out_loss: float | None
    members: int
    hidden: tuple[int, ...]
    size_factor: float
    size_guide: int

    def __str__(self) -> str:
        shape = "-".join(map(str, self.hidden)) or "no"
        return (
            f"Network: {self.members} × {shape} hidden neurons; the size guide "
            f"(k = {self.size_factor:g}) allows {self.size_guide} for one without regularisation.\n"
            f"Training ended after {self.epochs} epochs because {_REASONS[self.stopped_by]}; "
            f"the weights of epoch {self.kept_epoch} were kept."
        )


def epoch_limit(stopping: Stopping, rows: int) -> int:
    return stopping.max_epochs or min(max(_ROW_VISITS // rows, _FEWEST_EPOCHS), _MOST_EPOCHS)


def rule_that_holds(
    stopping: Stopping,
    limit: int,
    epoch: int,
    kept_epoch: int,
    gauges: dict[str, Callable[[], float]],
) -> str | None:
    """A gauge may cost a pass over the data, so it is read only if its rule is on."""
    for rule, gauge in gauges.items():
        if (threshold := getattr(stopping, rule)) is not None and gauge() < threshold:
            return rule
    if stopping.patience is not None and epoch - kept_epoch >= stopping.patience:
        return "patience"
    return "max_epochs" if epoch >= limit else None
