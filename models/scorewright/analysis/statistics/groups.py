"""Counting approvals by protected attribute, in bounded space whatever callers send."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from scorewright.document.spellings import fold

MAX_ATTRIBUTES = 32  # Laws name about a dozen protected characteristics.
MAX_GROUPS = 256  # Room for every age and every nationality.
OVERFLOW = ""  # The group of those who came after the limit. No real group is blank.

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_MOST_DAYS = 50_000

# Attribute, then group, then (decisions, approvals).
GroupCounts: TypeAlias = dict[str, dict[str, tuple[int, int]]]
Attributes: TypeAlias = Mapping[str, Any] | None


def count_groups(applicants: Iterable[tuple[Attributes, bool]]) -> GroupCounts:
    """From each applicant's attributes, and whether they were approved."""
    seen = Counter(
        (attribute, _spelled(value), approved)
        for attributes, approved in applicants
        if attributes
        for attribute, value in attributes.items()
    )
    counts: GroupCounts = {}
    for (attribute, value, approved), rows in seen.most_common():
        if group := fold(value):
            _enter(counts, fold(attribute), group, rows, rows * approved)
    return counts


def add_groups(first: GroupCounts, second: GroupCounts) -> GroupCounts:
    total = {attribute: dict(groups) for attribute, groups in first.items()}
    for attribute, groups in second.items():
        for group, (rows, approvals) in groups.items():
            _enter(total, attribute, group, rows, approvals)
    return total


def _enter(counts: GroupCounts, attribute: str, group: str, rows: int, approvals: int) -> None:
    if attribute not in counts and len(counts) >= MAX_ATTRIBUTES:
        return
    groups = counts.setdefault(attribute, {})
    if group not in groups and len(groups) >= MAX_GROUPS:
        group = OVERFLOW
    had_rows, had_approvals = groups.get(group, (0, 0))
    groups[group] = had_rows + rows, had_approvals + approvals


def _spelled(value: Any) -> str:
    """Ages worked out to the day share their groups: by year of birth, or by two figures."""
    if type(value) is str:
        return value[:4] if _DATE.match(value) else value
    if type(value) in (int, float) and -_MOST_DAYS < value < -1000:  # Days since birth.
        return f"{round(value, -3):.0f}"
    if value is None or value != value:
        return ""
    if isinstance(value, float):
        return f"{value if value.is_integer() else float(f'{value:.2g}'):.15g}"
    return str(value)
