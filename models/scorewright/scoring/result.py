"""What scoring one application gives. The names are those of the JSON answer."""

from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import UNSET, UnsetType

Decision: TypeAlias = Literal["approve", "refer", "decline"]
DECISIONS: tuple[Decision, ...] = ("approve", "refer", "decline")
Direction: TypeAlias = Literal["low", "high", "missing", "value", "rule"]


class FiredRule(msgspec.Struct, frozen=True, gc=False):
    id: str
    strength: float


class Reason(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    """A crisp rule's id, without points, or an input's name and its (negative) contribution."""

    code: str
    text: str
    points: float | None
    direction: Direction | None = None  # None only in an answer of an earlier release.
    reason_code: str | None = None  # The lender's own.


class PolicyWarning(msgspec.Struct, frozen=True, gc=False):
    """Why an application cannot be approved automatically, whatever its score."""

    code: str
    field: str | None
    message: str


class FactorResult(msgspec.Struct, frozen=True, gc=False):
    points: float
    match_index: float


class Result(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    decision: Decision
    score: float | None
    probability_of_default: float | None
    calibrated: bool
    match_index: float
    fuzzy_output: float | None
    fuzzy_score: float | None
    neural_score: float | None
    fired_rules: list[FiredRule]
    base_score: float | None
    contributions: dict[str, float]
    reasons: list[Reason]
    warnings: list[PolicyWarning]
    # These are left out of the JSON of a model that lacks the feature.
    factors: dict[str, FactorResult] | None = None
    adjustment: float | None = None
    grade: str | UnsetType | None = UNSET  # None under the last grade.
    offer: dict[str, float | None] | UnsetType | None = UNSET  # None on a decline.

    def to_dict(self) -> dict[str, Any]:
        return dict(msgspec.to_builtins(self))
