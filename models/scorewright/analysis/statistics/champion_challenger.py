"""Two versions that decided random parts of the same traffic, side by side."""

import math
from typing import NamedTuple

import msgspec

from scorewright.analysis.statistics.metrics import Estimate, rate
from scorewright.scoring.result import Decision


class Counts(NamedTuple):
    """`loans` were granted and have an outcome. `predicted` sums the PDs of the `scored` ones."""

    version: int
    decisions: dict[Decision, int]
    loans: int
    defaults: int
    scored: int
    predicted: float


class VersionFigures(msgspec.Struct, frozen=True):
    """`share` is the part of the shared traffic that it really decided."""

    version: int
    decisions: int
    share: float | None
    approval_rate: Estimate | None
    referral_rate: Estimate | None
    decline_rate: Estimate | None
    loans: int
    defaults: int
    default_rate: Estimate | None
    predicted_default_rate: float | None


class SideBySide(msgspec.Struct, frozen=True):
    """Each difference is the challenger's rate less the champion's."""

    champion: VersionFigures
    challenger: VersionFigures
    approval_difference: Estimate | None
    default_difference: Estimate | None


def side_by_side(champion: Counts, challenger: Counts) -> SideBySide:
    total = sum(sum(each.decisions.values()) for each in (champion, challenger))
    old, new = _figures(champion, total), _figures(challenger, total)
    approvals = _difference(new.approval_rate, old.approval_rate)
    return SideBySide(old, new, approvals, _difference(new.default_rate, old.default_rate))


def _figures(counts: Counts, total: int) -> VersionFigures:
    rows = sum(counts.decisions.values())
    rates = {name: rate(count, rows) for name, count in counts.decisions.items() if rows}
    return VersionFigures(
        counts.version,
        rows,
        rows / total if total else None,
        rates.get("approve"),
        rates.get("refer"),
        rates.get("decline"),
        counts.loans,
        counts.defaults,
        rate(counts.defaults, counts.loans) if counts.loans else None,
        counts.predicted / counts.scored if counts.scored else None,
    )


def _difference(first: Estimate | None, second: Estimate | None) -> Estimate | None:
    """Newcombe's interval, which is made of the two rates' own."""
    if first is None or second is None:
        return None
    value = first.value - second.value
    below = math.hypot(first.value - first.low, second.high - second.value)
    above = math.hypot(first.high - first.value, second.value - second.low)
    return Estimate(value, value - below, value + above)
