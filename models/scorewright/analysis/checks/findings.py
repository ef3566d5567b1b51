"""What a check reports."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

import msgspec

from scorewright.document.syntax import Rule, atoms

Severity: TypeAlias = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")


class Finding(msgspec.Struct, frozen=True):
    """`example` is a synthetic application. With `changed` on top, it is the second of a pair."""

    code: str
    severity: Severity
    message: str
    advice: str
    rules: list[str] = []
    inputs: list[str] = []
    terms: list[str] = []
    example: dict[str, Any] | None = None
    changed: dict[str, Any] | None = None
    cause: str | None = None


class Steepness(msgspec.Struct, frozen=True):
    """The most `points` that the score moved over one `step`, which is 1% of the input's range."""

    input: str
    step: float
    points: float


class Check(msgspec.Struct, frozen=True):
    findings: list[Finding]
    mean_match_index: float | None
    extended_match_index: float | None
    rows: int
    refused_rows: int
    stability: list[Steepness]

    @property
    def has_errors(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)


def inputs_of(rule: Rule) -> list[str]:
    return list(dict.fromkeys(atom.input for atom in atoms(rule.condition)))


def listed(names: Iterable[str], most: int | None = None) -> str:
    """`a`, `b` and `c`; or, past the `most` to name, `a`, `b` and 7 more."""
    words = [f"`{name}`" for name in names]
    if most and len(words) > most:
        words[most:] = [f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]
