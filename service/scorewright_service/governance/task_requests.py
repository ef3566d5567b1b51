"""What a caller asks of a check, a comparison or a job. Child processes read these too."""

from typing import Literal, Self

from pydantic import Field, model_validator

from scorewright.document.decision import Policy
from scorewright.document.network import MAX_NETWORK_LIMIT
from scorewright.errors import ErrorDetail
from scorewright_service.errors import InvalidRequest
from scorewright_service.fields import Closed, Period

# A few seconds of work, and enough to measure a change in the approval rate to a tenth of a point.
DEFAULT_DECISIONS = 100_000
# Keeps a comparison inside the time that a task is allowed.
MAX_DECISIONS = 2_000_000

Labels = list[str | bool | int | float] | str | bool | int | float | None


class OutcomeColumn(Closed):
    target: str | None = Field(default=None, description="An uploaded file's column of outcomes.")
    bad: Labels = Field(default=None, description="What means a default, unless 1, true or bad.")
    good: Labels = Field(
        default=None, description="What means repaid; other rows are then left out."
    )

    def require_none(self) -> None:
        """For a data set from the log."""
        if (self.target, self.bad, self.good) != (None, None, None):
            message = "a data set from the log has its own outcomes: leave out target, bad and good"
            raise InvalidRequest([ErrorDetail("target", message)])


class Selection(Period, OutcomeColumn):
    """The applications to use: a data set, or else the model's newest logged decisions."""

    dataset: str | None = None
    limit: int = Field(default=DEFAULT_DECISIONS, ge=1, le=MAX_DECISIONS)

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.dataset is not None and (self.since or self.until):
            raise ValueError("give a `dataset`, or a period of the log, and not both")
        if self.dataset is None and self.target is not None:
            raise ValueError("`target` names a column, so it needs a `dataset`")
        if self.target is None and (self.bad, self.good) != (None, None):
            raise ValueError("`bad` and `good` are values of a column, so they need a `target`")
        return self


class PolicyTrial(Selection):
    """`gain` is what a repaid loan earns, and `loss` what a default costs."""

    policy: Policy | None = None
    gain: float | None = None
    loss: float | None = None


class Options(Closed):
    """Those of `scorewright train`. Tuning and recalibration take a few of them."""

    exclude: list[str] = []
    keep: list[str] = []
    keep_protected: bool = False
    protected: list[str] = []
    categories: list[str] = []
    number: list[str] = []
    monotone: dict[str, Literal["safer", "riskier"]] = {}
    free: list[str] = []
    no_directions: bool = False
    special: dict[str, dict[str, float]] = {}
    weight: str | None = None
    default_rate: float | None = Field(default=None, gt=0, lt=1)
    date: str | None = None
    compare: str | None = None
    by: list[str] = []
    approval_rate: float | None = Field(default=None, gt=0, le=1)
    network_limit: float | None = Field(default=None, ge=0, le=MAX_NETWORK_LIMIT)
    network_share: float | None = Field(default=None, ge=0, le=1)
    seed: int = Field(default=0, ge=0, lt=2**32)

    @model_validator(mode="after")
    def _has_one_network(self) -> Self:
        if self.network_limit is not None and self.network_share is not None:
            raise ValueError("the network has a limit, or a share of a blend, and not both")
        return self


class JobRequest(OutcomeColumn):
    kind: Literal["train", "tune", "recalibrate"]
    dataset: str
    learn_rules: bool = Field(
        default=False,
        description="Train new inputs and rules too, as always for a model that is new.",
    )
    drop: list[Literal["protected", "policy", "crisp_rules", "offers"]] = Field(
        default=[], description="What `learn_rules` is not to keep of the draft."
    )
    options: Options = Options()

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        given = set(self.options.model_dump(exclude_defaults=True))
        given |= {"learn_rules"} if self.learn_rules else set()
        taken = {
            "train": given,
            "tune": {"seed", "weight"},
            "recalibrate": {"weight", "default_rate"},
        }
        if idle := sorted(given - taken[self.kind]):
            raise ValueError(f"`{idle[0]}` does not apply to a `{self.kind}` job")
        if self.drop and not self.learn_rules:
            raise ValueError("`drop` applies only with `learn_rules`")
        return self
