"""How a network is shaped and trained. The defaults suit credit data of any size."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from scorewright.document.network import MAX_LAYERS, MAX_MEMBERS, MAX_UNITS, Activation
from scorewright.errors import ScorewrightError, suggest

Law: TypeAlias = Literal[
    "adam", "momentum", "plain", "lbfgs", "genetic", "delta", "hebb", "hopfield"
]
SINGLE_LAYER_LAWS = ("delta", "hebb", "hopfield")

MAX_RAMPS = 256  # Finer than the figures on an application are accurate.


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
            if limit is not None and not limit > 0:
                raise ScorewrightError(f"`{name}` must be above 0")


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
        if error := next(self._errors(), None):
            raise ScorewrightError(error)

    def _errors(self) -> Iterator[str]:
        for each in (*self.activations, self.output):
            if each not in get_args(Activation):
                yield f"no activation `{each}`{suggest(each, get_args(Activation))}"
        if self.law not in get_args(Law):
            yield f"no learning law `{self.law}`{suggest(self.law, get_args(Law))}"
        if len(self.hidden) >= MAX_LAYERS or not all(1 <= n <= MAX_UNITS for n in self.hidden):
            yield f"a network has up to {MAX_LAYERS - 1} hidden layers of 1 to {MAX_UNITS} neurons"
        if len(self.activations) not in (1, len(self.hidden)):
            yield "give one activation for all the hidden layers, or one for each"
        if not self.numeric_target and self.output != "linear":
            yield "the output is the log-odds of default, so it must be linear"
        if self.hidden and self.law in SINGLE_LAYER_LAWS:
            yield f"the {self.law} law trains a single layer, so there can be no hidden layers"
        if not 1 <= self.folds <= MAX_MEMBERS:
            yield f"`folds` must be 1 to {MAX_MEMBERS}"
        if self.ramps and self.ramps > MAX_RAMPS:
            yield f"at most {MAX_RAMPS} ramps"
        if self.seed < 0:
            yield "`seed` must not be negative"
        for name in ("ramps", "size_factor", "rate", "batch"):
            if (value := getattr(self, name)) is not None and not 0 < value < float("inf"):
                yield f"`{name}` must be above 0"

    @property
    def layer_activations(self) -> tuple[Activation, ...]:
        """Of each hidden layer, then of the output."""
        return (*(self.activations * len(self.hidden))[: len(self.hidden)], self.output)


# Logistic regression: one neuron, and each number as a straight line.
# Without noise or decay it settles in a dozen epochs.
LINEAR_BASELINE = NetworkOptions(
    hidden=(), ramps=1, folds=5, rate=0.012, regularise=False, stopping=Stopping(patience=3)
)
