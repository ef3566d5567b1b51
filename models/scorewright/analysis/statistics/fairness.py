"""Approval rates by protected group, and their adverse impact ratios."""

import math
import re
from collections.abc import Mapping
from statistics import NormalDist
from typing import Literal, TypeAlias

import msgspec

from scorewright.analysis.statistics.groups import OVERFLOW, GroupCounts
from scorewright.analysis.statistics.metrics import Z_95, Estimate, rate
from scorewright.analysis.statistics.significance import STRICT_LEVEL
from scorewright.errors import LEAST_NAMED

FOUR_FIFTHS = 0.8
MIN_GROUP = 30  # With fewer decisions, an approval rate is uncertain by 20 points.
_MOST_CODES = 12  # More numbers than this are a quantity, such as age, and are put in bands.
_BANDS = 5
_NUMBER = re.compile(r"-?\d{1,15}([.,]\d+)?")

Counts: TypeAlias = tuple[int, int]  # Decisions, approvals.
# The same in an unweighted sample that has a weighted one's approval rate, known as surely.
Effective: TypeAlias = tuple[float, float]
Status: TypeAlias = Literal["reference", "within", "flagged", "adverse", "too_little_data"]


class Group(msgspec.Struct, frozen=True):
    """A ratio under 0.8 is `adverse` if chance cannot explain the gap, and otherwise `flagged`."""

    name: str
    decisions: int
    approvals: int
    approval_rate: Estimate
    ratio: Estimate | None
    status: Status


class Fairness(msgspec.Struct, frozen=True):
    """The reference is the group with the highest approval rate, of those large enough."""

    attribute: str
    reference: str | None
    groups: list[Group]


def adverse_impact(counts: GroupCounts) -> list[Fairness]:
    attributes = {name: _pooled(_arranged(groups)) for name, groups in sorted(counts.items())}
    return compare_groups(attributes, attributes)


def compare_groups(
    attributes: Mapping[str, dict[str, Counts]], effective: Mapping[str, Mapping[str, Effective]]
) -> list[Fairness]:
    """The groups as they stand. Rates and tests rest on the `effective` counts."""
    # The reference is picked for being the highest, so in effect every pair is compared.
    pairs = sum(math.perm(len(_of_size(groups, MIN_GROUP)), 2) for groups in attributes.values())
    level = STRICT_LEVEL / max(pairs, 1)
    return [_fairness(name, groups, effective[name], level) for name, groups in attributes.items()]


def _pooled(groups: dict[str, Counts]) -> dict[str, Counts]:
    named = _of_size(groups, LEAST_NAMED)
    if rest := [pair for name, pair in groups.items() if name not in named]:
        named[OVERFLOW] = _total(rest)
    return named


def _of_size(groups: dict[str, Counts], least: int) -> dict[str, Counts]:
    return {name: pair for name, pair in groups.items() if pair[0] >= least and name != OVERFLOW}


def _total(groups: list[Counts]) -> Counts:
    return sum(rows for rows, _ in groups), sum(approvals for _, approvals in groups)


def _fairness(
    attribute: str, groups: dict[str, Counts], effective: Mapping[str, Effective], level: float
) -> Fairness:
    large = _of_size(groups, MIN_GROUP)
    reference = None
    if len(large) > 1 and any(approvals for _, approvals in large.values()):
        reference = max(
            large, key=lambda name: (effective[name][1] / effective[name][0], large[name])
        )
    judged = []
    for name, (rows, approvals) in groups.items():
        own, ratio = effective[name], None
        status: Status = "too_little_data"
        if name == reference:
            ratio, status = Estimate(1, 1, 1), "reference"
        elif reference is not None and rows >= MIN_GROUP:
            ratio, status = _ratio(own, effective[reference]), "within"
            if ratio.value < FOUR_FIFTHS:
                status = (
                    "adverse" if _chance_of_gap(own, effective[reference]) < level else "flagged"
                )
        label = name or "(all further groups)"
        judged.append(Group(label, rows, approvals, rate(own[1], own[0]), ratio, status))
    return Fairness(attribute, reference, judged)


def _ratio(own: Effective, reference: Effective) -> Estimate:
    """With the log interval; the halves keep it finite for a group without approvals."""
    value = own[1] * reference[0] / (own[0] * reference[1])
    (n, k), (m, j) = ((rows + 0.5, approvals + 0.5) for rows, approvals in (own, reference))
    centre, reach = (k / n) / (j / m), math.exp(Z_95 * math.sqrt(1 / k - 1 / n + 1 / j - 1 / m))
    return Estimate(value, min(centre / reach, value), max(centre * reach, value))


def _chance_of_gap(own: Effective, reference: Effective) -> float:
    """The one-sided test of two proportions, with Yates's correction."""
    (n, k), (m, j) = own, reference
    pooled, noise = (k + j) / (n + m), 1 / n + 1 / m
    return NormalDist(sigma=math.sqrt(pooled * (1 - pooled) * noise)).cdf(k / n - j / m + noise / 2)


def _arranged(groups: dict[str, Counts]) -> dict[str, Counts]:
    """Bands of a quantity in their order, then the other groups from the largest."""
    numbers = {name: float(name.replace(",", ".")) for name in groups if _NUMBER.fullmatch(name)}
    by_size = dict(sorted(groups.items(), key=lambda item: (-item[1][0], item[0])))
    if len(numbers) <= _MOST_CODES:
        return by_size
    total, before = sum(groups[name][0] for name in numbers), 0
    bands: dict[int, list[str]] = {}
    for name in sorted(numbers, key=numbers.__getitem__):
        bands.setdefault((2 * before + groups[name][0]) * _BANDS // (2 * total), []).append(name)
        before += groups[name][0]
    banded = {
        " to ".join(dict.fromkeys((names[0], names[-1]))): _total([groups[name] for name in names])
        for names in bands.values()
    }
    return banded | {name: pair for name, pair in by_size.items() if name not in numbers}
