"""From a points scorecard to factors that give the same points.

A term's vertical edge belongs to it, so two terms cannot meet without sharing a value. Each
boundary is therefore one term, which the bin on one side reads and the other negates.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, NoReturn

from scorewright.document import parse_document
from scorewright.document.base import unused_name
from scorewright.document.syntax import And, Condition, FuzzyRule, Is, IsMissing, Not, Or, joined
from scorewright.errors import Option
from scorewright.formats.importers.messages import cited, refusal
from scorewright.formats.importers.scorecard_bins import Interval, Members, code_of, members_of
from scorewright.formats.importers.translation import Conversion

_BESIDE_CODES = 0.1
_CODES_NOTE = (
    "`IS MISSING` holds for a special code too, so its rule has a low weight, and the code's "
    "conclusion is set so that the two give the table's points"
)
_SELDOM = 0.01  # A match index under the policy's minimum.
_SELDOM_NOTE = (
    "a blank that very few loans had keeps its points, but its rule has a weight of "
    f"{_SELDOM}, so it is referred"
)


class Bin(NamedTuple):
    """A row of the scorecard. Only a detailed table has counts."""

    place: str
    variable: str
    label: str
    points: float
    loans: float | None = None
    defaults: float | None = None
    is_seldom: bool = False


def convert_scorecard(
    rows: Sequence[Bin], name: str, special: Mapping[str, Mapping[str, float]]
) -> Conversion:
    """`special` has each variable's codes, which optbinning's table does not list."""
    base = sum(row.points for row in rows if row.variable == "basepoints")
    variables: dict[str, list[Bin]] = {}
    for row in rows:
        if row.variable != "basepoints":
            variables.setdefault(row.variable, []).append(row)
    _refuse_points_for_risk(list(variables.values()))
    data: dict[str, Any] = {"inputs": {}, "factors": {}, "rules": {}}
    notes = []
    for variable, bins in variables.items():
        name_of_factor = unused_name(f"{variable}_points", variables)
        factor = _Factor(name_of_factor, bins, special.get(variable, {}))
        data["inputs"][variable] = factor.input
        data["factors"][name_of_factor] = {"label": variable, "terms": factor.conclusions}
        data["rules"] |= factor.rules
        notes += factor.notes
    if not base and all(min(row.points for row in bins) == 0 for bins in variables.values()):
        notes.append("the table seems to leave out an intercept; put it in `base_points`")
    document = parse_document({"format": 2, "name": name, "base_points": base, **data})
    return Conversion(document, list(dict.fromkeys(notes)))


def _refuse_points_for_risk(variables: list[list[Bin]]) -> None:
    """Unscaled and reversed scorecards give the riskier applicant more."""
    bins = [[row for row in each if row.loans and row.defaults is not None] for each in variables]
    excess = 0.0  # of the points of an average default over those of an average loan
    for rows in bins:
        loans, defaults = sum(r.loans or 0 for r in rows), sum(r.defaults or 0 for r in rows)
        for row in rows if defaults else ():
            excess += row.points * ((row.defaults or 0) / defaults - (row.loans or 0) / loans)
    if excess > 0:
        cause = "by the table's own counts, more points go with more defaults"
        advice = "; check that, and the points are negated with "
        raise refusal(variables[0][0].place, cause, advice, Option("higher_is", ["riskier"]))


class _Factor:
    def __init__(self, name: str, bins: list[Bin], codes: Mapping[str, float]) -> None:
        self._variable, self._declared = bins[0].variable, codes
        members = [members_of(row.place, row.label) for row in bins]
        self._is_number = any(each.intervals for each in members)
        self._terms: dict[str, Any] = {}
        self._codes: dict[str, float] = {}
        self.notes: list[str] = []
        self._check_cover(bins, members)
        self.conclusions: dict[str, Any] = {}
        self.rules: dict[str, str] = {}
        self._name = name
        pairs = list(zip(bins, members, strict=True))
        coded = [self._coded(row, each, members) for row, each in pairs]
        blank = next((pair for pair in pairs if pair[1].missing), None)
        weight, if_blank = (self._weight_of_blank(*blank), blank[0].points) if blank else (0, 0)
        for (row, each), of_codes in zip(pairs, coded, strict=True):
            self._add_rule(self._stated(each), row.points)
            self._add_rule(of_codes, row.points + weight * (row.points - if_blank))
            if each.missing:
                self._add_rule([IsMissing(self._variable)], row.points, weight)

        values = [value for each in members for value in each.values]
        self.input: dict[str, Any] = {"type": "number" if self._is_number else "category"}
        self.input |= {} if self._is_number else {"values": values}
        extras = {"optional": any(each.missing for each in members), "special": self._codes}
        self.input |= {key: v for key, v in (extras | {"terms": self._terms}).items() if v}

    def _check_cover(self, bins: list[Bin], members: list[Members]) -> None:
        pairs = zip(bins, members, strict=True)
        ordered = sorted((each, row.place) for row, of in pairs for each in of.intervals)
        for (below, _), (above, place) in pairwise(ordered):
            if below.high != above.low or below.holds_high == above.holds_low:
                message = f"the bins of {cited(self._variable)} overlap or leave a gap here"
                raise refusal(place, message)
        for interval, place in ordered:
            if interval.low >= interval.high:
                raise refusal(place, "this bin is empty; print the table with more digits")

    def _add_rule(self, options: list[Condition], points: float, weight: float = 1.0) -> None:
        if options:
            number = len(self.rules) + 1
            self.conclusions[f"bin_{number}"] = {"singleton": points + 0.0}
            rule = FuzzyRule(joined(Or, options), self._name, f"bin_{number}", weight)
            self.rules[f"{self._variable}-{number}"] = str(rule)

    def _weight_of_blank(self, row: Bin, members: Members) -> float:
        is_alone = not (members.intervals or members.values)
        if is_alone and row.is_seldom:
            self.notes.append(_SELDOM_NOTE)
            return _SELDOM
        if self._codes:
            self.notes.append(_CODES_NOTE)
        return _BESIDE_CODES if self._codes else 1.0

    def _stated(self, members: Members) -> list[Condition]:
        if self._is_number:
            return list(map(self._within, members.intervals))
        return [Is(self._variable, value) for value in members.values]

    def _coded(self, row: Bin, members: Members, of_all: list[Members]) -> list[Condition]:
        if not self._is_number:
            return []
        codes = dict(self._code(row, value) for value in members.values)
        if members.special:
            named = {value for each in of_all for value in each.values}
            codes = {name: code for name, code in self._declared.items() if name not in named}
            if not codes and row.loans:
                self._ask_for_codes(row)
            if not codes and row.loans is None:
                self.notes.append(
                    "the table does not list what is `Special`, so every number is a quantity; "
                    "if the scorecard has special codes, declare them and convert it again"
                )
        self._codes |= codes
        return [Is(self._variable, name) for name in codes]

    def _code(self, row: Bin, value: str) -> tuple[str, float]:
        code = self._declared.get(value, code_of(value))
        if code is None:
            self._ask_for_codes(row)
        return value.removesuffix(".0"), code

    def _ask_for_codes(self, row: Bin) -> NoReturn:
        cause = f"the table does not say which values of {cited(self._variable)} are in the bin"
        raise refusal(row.place, f"{cause} {cited(row.label)}", "; give ", Option("special"))

    def _within(self, interval: Interval) -> Condition:
        parts: list[Condition] = []
        if math.isfinite(interval.low):
            edge = self._edge(interval.low, rising=interval.holds_low)
            parts.append(edge if interval.holds_low else Not(edge))
        if math.isfinite(interval.high):
            edge = self._edge(interval.high, rising=not interval.holds_high)
            parts.append(edge if interval.holds_high else Not(edge))
        return joined(And, parts) if parts else Not(IsMissing(self._variable))

    def _edge(self, at: float, *, rising: bool) -> Is:
        name = f"{'from' if rising else 'up to'} {at:.15g}"
        self._terms[name] = {"rising" if rising else "falling": [at, at]}
        return Is(self._variable, name)
