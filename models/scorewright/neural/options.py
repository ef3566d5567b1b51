"""How a network is shaped and trained. The defaults suit credit data of any size."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from scorewright.document.network import MAX_LAYERS, MAX_MEMBERS, MAX_UNITS, Activation
from scorewright.errors import ScorewrightError, suggest

Law: TypeAlias = Literal[
    "adam", "momentum", "plain", "lbfgs", "genetic", "delta", "hebb", "hopfield"
]
SINGLE_LAYER_LAWS = ("delta", "hebb", "hopfield")

MAX_RAMPS = 256  # Finer than the figures on an application are accurate.


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise ScorewrightError(message)


def _require_one_of(name: str, known: tuple[str, ...], kind: str) -> None:
    _require(name in known, f"no {kind} `{name}`{suggest(name, known)}")


@dataclass(frozen=True)
class Stopping:
    """A run ends at the first of these that holds. None turns a rule off, except the last."""

    patience: int | None = 12  # epochs without a better held-out loss; the best weights are kept
    # For a numeric target with a linear output, these apply to the standardised target.
    loss_below: float | None = None
    loss_change_below: float | None = None
    weight_change_below: float | None = None
    gradient_below: float | None = None
    max_epochs: int | None = None  # None leaves the limit to the number of rows

    def __post_init__(self) -> None:
        for name, limit in vars(self).items():
            _require(limit is None or limit > 0, f"`{name}` must be above 0")


@dataclass(frozen=True)
class NetworkOptions:
    """None leaves a choice to the data, or to the learning law."""

    hidden: tuple[int, ...] = (128,)
    activations: tuple[Activation, ...] = ("relu",)  # one for all hidden layers, or one for each
    output: Activation = "linear"  # for a numeric target alone
    numeric_target: bool = False  # squared error in place of log loss
    ramps: int | None = None  # per number; 1 feeds it in as a straight line
    size_factor: float | None = None  # the size guide's k; if given, `hidden` shrinks to fit
    folds: int = 6  # one member each; 1 trains on every row and holds none out
    law: Law = "adam"
    rate: float | None = None
    batch: int | None = None
    regularise: bool = True  # False is the textbook law: no noise, decay or averaging
    stopping: Stopping = Stopping()
    seed: int = 0

    def __post_init__(self) -> None:
        for activation in (*self.activations, self.output):
            _require_one_of(activation, get_args(Activation), "activation")
        _require_one_of(self.law, get_args(Law), "learning law")
        _require(
            len(self.hidden) < MAX_LAYERS and all(1 <= n <= MAX_UNITS for n in self.hidden),
            f"a network has up to {MAX_LAYERS - 1} hidden layers of 1 to {MAX_UNITS} neurons",
        )
        _require(
            len(self.activations) in (1, len(self.hidden)),
            "give one activation for all the hidden layers, or one for each",
        )
        _require(
            self.numeric_target or self.output == "linear",
            "the output is the log-odds of default, so it must be linear",
        )
        _require(
            not (self.hidden and self.law in SINGLE_LAYER_LAWS),
            f"the {self.law} law trains a single layer, so there can be no hidden layers",
        )
        _require(1 <= self.folds <= MAX_MEMBERS, f"`folds` must be 1 to {MAX_MEMBERS}")
        _require(self.ramps is None or self.ramps <= MAX_RAMPS, f"at most {MAX_RAMPS} ramps")
        _require(self.seed >= 0, "`seed` must not be negative")
        for name in ("ramps", "size_factor", "rate", "batch"):
            value = getattr(self, name)
            _require(value is None or 0 < value < float("inf"), f"`{name}` must be above 0")

    @property
    def layer_activations(self) -> tuple[Activation, ...]:
        """Of each hidden layer, then of the output."""
        return (*(self.activations * len(self.hidden))[: len(self.hidden)], self.output)


# Logistic regression: one neuron, and each number as a straight line.
# Without noise or decay it settles in a dozen epochs.
LINEAR_BASELINE = NetworkOptions(
    hidden=(), ramps=1, folds=5, rate=0.012, regularise=False, stopping=Stopping(patience=3)
)
