"""What training, tuning and recalibration report. `msgspec.json.encode` gives any as JSON."""

from collections.abc import Callable
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from scorewright.analysis.probing.monotone import Reversal
from scorewright.analysis.statistics import segments as book
from scorewright.analysis.statistics.incumbent import IncumbentComparison
from scorewright.analysis.statistics.metrics import Estimate, Performance
from scorewright.analysis.strategy import Band
from scorewright.errors import Option, Part, render

# Hears the stage under way, and the share of all the work that is done. It may raise to cancel.
Progress: TypeAlias = Callable[[str, float], None]


def no_progress(stage: str, done: float) -> None:
    """The progress callback for a caller who gives none."""


class Note(Struct, frozen=True, omit_defaults=True):
    """Something that the user should know. If `message` recommends an option, it has `parts`."""

    code: str
    column: str | None
    message: str
    parts: tuple[Part, ...] = ()

    @classmethod
    def of(cls, code: str, column: str | None, finding: str, *advice: Part) -> "Note":
        parts = (finding, "; ", *advice)
        return cls(code, column, render(parts), parts)

    @property
    def finding(self) -> str:
        """Without the options to use, which are only for whoever trains."""
        return render(self.parts[:1]) or self.message

    def spelled(self, spell: Callable[[Option], str]) -> "Note":
        """With its options named as another interface knows them."""
        return replace(self, message=render(self.parts or [self.message], spell))


NOT_HELD_OUT = Note(
    "not_held_out",
    None,
    "the model was fitted on these rows before, or on many of them. If its rules were learned or "
    "tuned there, the figures flatter it: judge it on other loans",
)


class Rows(Struct, frozen=True):
    """The rows that were used, and how many were left out for each cause."""

    used: int
    defaults: int
    target: str
    default_is: list[str]
    repaid_is: list[str]
    left_out: dict[str, int]
    default_rate: float  # Weighted, as all the rates and figures are.
    weight: str | None


class CutOffs(Band, frozen=True):
    proposed: bool
    default_rate_if_approved: float | None


class Segment(Struct, frozen=True):
    """One unit of a Kohonen map. `traits` say how its applicants differ from the rest."""

    row: int
    column: int
    rows: int
    default_rate: float
    match_index: float
    traits: list[str]


class RuleSummary(Struct, frozen=True):
    """An applicant counts towards `share` and `default_rate` as far as the condition holds."""

    id: str
    condition: str
    thresholds: str  # What the condition's terms mean, in the inputs' units.
    conclusion: str
    points: float | None  # When it alone fires in its factor. None in a model with one `output`.
    share: float
    default_rate: float | None


class FactorSummary(Struct, frozen=True):
    """`importance` is the standard deviation of its points, as a share of all the factors'."""

    name: str
    label: str
    importance: float
    rules: list[RuleSummary]


class Proxy(Struct, frozen=True):
    """A scored input that says much about a protected attribute."""

    input: str
    attribute: str
    correlation: float

    @property
    def message(self) -> str:
        return (
            f"`{self.input}` stands in strongly for `{self.attribute}`, which is protected "
            f"(correlation {self.correlation:.2f})"
        )


class OutOfTime(Struct, frozen=True):
    """The finished model on the latest loans, which had no part in making it."""

    since: str  # The first of their dates.
    loans: book.Segment
    figures: Performance
    approved: float
    default_rate_if_approved: float | None


class Fit(Struct, frozen=True):
    """How a model does. `figures` has `rules`, and with a network `network` and `blend`."""

    rows: Rows
    figures: dict[str, Performance]
    network_share: float
    mean_match_index: float
    coverage: float  # The share of rows for which a rule other than ALWAYS fires.
    cut_offs: CutOffs | None
    reversals: list[Reversal]
    notes: list[Note]


class TrainingSummary(Fit, frozen=True):
    """In its `figures`, `blend` is the whole score, and `linear` a baseline."""

    inputs: list[str]
    protected: list[str]
    proxies: list[Proxy]
    learned_rules: dict[str, str]
    network: str  # Its size, the size guide, and why each run stopped.
    segments: list[Segment]
    held_out: bool  # False if the rules were given, and the model had seen these rows.
    base_points: float | None
    factors: list[FactorSummary]
    unused: dict[str, str]  # The inputs for which no rule was learned, and why.
    network_limit: float | None
    directions: dict[str, str]
    bends: dict[str, float]  # The inputs whose risk turns, and at which value.
    stress_values: dict[str, float | str]  # With which an application's blanks are tried.
    limit_cost: float | None  # In AUC.
    directions_cost: float | None  # In AUC. Written rules keep theirs, and free only the network.
    out_of_time: OutOfTime | None
    vintages: list[book.Segment]
    by_segment: list[book.Segment]  # Like `incumbent`, out of time if there is such a test.
    incumbent: IncumbentComparison | None


class TuningStep(Struct, frozen=True):
    """Gains are on held-out rows. A step neither kept nor with `why_not` had nothing to do."""

    name: str
    kept: bool
    why_not: str | None
    auc_gain: float
    log_loss_gain: float
    changes: list[str]


class TuningSummary(Fit, frozen=True):
    """`auc_before` and `auc_after` are the rules' on held-out rows; `figures` are on all rows."""

    auc_before: Estimate
    auc_after: Estimate
    steps: list[TuningStep]
