"""From a scorecard to a model file's terms, factors and rules, in words to read aloud."""

import re
from collections.abc import Collection, Container, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from scorewright.compiled import Floats
from scorewright.document.base import unused_name
from scorewright.document.decision import Scale
from scorewright.document.inputs import CategoryInput
from scorewright.document.spellings import fold
from scorewright.document.tokens import spell
from scorewright.learning.factors.bins import Bins
from scorewright.learning.factors.curves import Curve
from scorewright.learning.factors.interactions import Condition, Interaction
from scorewright.learning.factors.selection import Scorecard
from scorewright.learning.preparation.terms import Flags

_LEVELS = {
    2: ("low", "high"),
    3: ("low", "medium", "high"),
    4: ("low", "medium", "high", "very_high"),
    5: ("very_low", "low", "medium", "high", "very_high"),
}
# Each conclusion lies near so many doublings of the odds from the average applicant.
_CONCLUSIONS = {
    **{"extremely_poor": -3, "very_poor": -1.7, "poor": -0.9, "fairly_poor": -0.5},
    **{"below_average": -0.2, "average": 0, "above_average": 0.2},
    **{"fairly_good": 0.5, "good": 0.9, "very_good": 1.7, "excellent": 3},
}
# What a group of a category's values is called, by the conclusion that its points come near.
_RISKS = dict(
    zip(
        _CONCLUSIONS,
        (
            *("extremely_high", "very_high", "high", "fairly_high", "above_average", "average"),
            *("below_average", "fairly_low", "low", "very_low", "extremely_low"),
        ),
        strict=True,
    )
)
# `IS MISSING` holds for a special code too. At this weight, the code's own rule prevails.
_BESIDE_CODES = 0.1
_SHORT_NAME = 32  # Characters of a name that go into another.


class _Rule(NamedTuple):
    key: str  # Ends its id.
    condition: str
    points: float
    weight: str = ""


class ModelSections:
    """A model file's sections. `terms` has an entry for each input that a rule reads."""

    def __init__(self, scorecard: Scorecard, inputs: Collection[str], scale: Scale) -> None:
        self.terms: dict[str, dict[str, Any]] = {}
        self.factors: dict[str, dict[str, Any]] = {}
        self.rules: dict[str, str] = {}
        self.points: list[dict[str, float]] = []
        self._names, self._pdo, line = set(map(fold, inputs)), scale.pdo, scale.line
        self.base_points = round(line.intercept + line.slope * scorecard.base)
        pairs = list(zip(scorecard.factors, scorecard.effects, strict=True))
        curves = [(factor, effects) for factor, effects in pairs if isinstance(factor, Curve)]
        for curve, effects in sorted(curves, key=lambda pair: -pair[0].bins.rows @ pair[1] ** 2):
            self._add_curve(curve, effects * line.slope)
        for factor, effects in pairs:
            if isinstance(factor, Interaction):
                self._add_interaction(factor, effects * line.slope)

    def _add_curve(self, curve: Curve, points: Floats) -> None:
        bins, levels = curve.bins, curve.degrees.sum(axis=1)
        if not len(curve.ramps):
            rules = [_Rule("stated", _is(bins, None, negated=True), points[0])]
        else:
            peaks = [levels == level for level in range(len(curve.ramps) + 1)]
            worth = np.array([points[peak.argmax()] for peak in peaks])
            if bins.is_category:
                verdicts = _conclusions(set(map(round, worth)), self._pdo)
                risks = [_RISKS.get(verdicts[round(own)], "other") for own in worth]
                names = [self._group(bins, *pair) for pair in zip(peaks, risks, strict=True)]
            else:
                names = self._partition(bins, curve.ramps.tolist())
            rules = [_Rule(n, _is(bins, n), p) for n, p in zip(names, worth, strict=True)]
        missing, codes = round(points[bins.known]), _codes(bins)
        for at, code in codes.items():
            offset = _BESIDE_CODES * (points[at] - missing) * bins.is_often_missing
            rules.append(_Rule(code, _is(bins, code), points[at] + offset))
        if bins.is_often_missing:
            weight = f" WITH {_BESIDE_CODES}" if codes else ""
            rules.append(_Rule("missing", _is(bins, None), missing, weight))
        self._add_factor([bins.name], rules)

    def _add_interaction(self, interaction: Interaction, points: Floats) -> None:
        both = " AND ".join(map(self._phrase, interaction.conditions))
        otherwise = [self._phrase(each, denied=True) for each in interaction.conditions]
        # A missing value meets no condition, with NOT or without, so the complement names it.
        for bins in (
            condition.curve.bins for condition in interaction.conditions if condition.ramp
        ):
            gaps = [None] if bins.is_often_missing else list(_codes(bins).values())
            otherwise += [_is(bins, gap) for gap in gaps]
        self._add_factor(
            [condition.curve.bins.name for condition in interaction.conditions],
            [
                _Rule("both", both, points[-1]),
                _Rule("otherwise", " OR ".join(otherwise), points[0]),
            ],
        )

    def _add_factor(self, inputs: Sequence[str], rules: list[_Rule]) -> None:
        stem = "_and_".join(_slug(name) or "input" for name in inputs)
        self._names.add(name := _fresh(f"{stem}_points", self._names))
        conclusions = _conclusions({round(rule.points) for rule in rules}, self._pdo)
        for rule in rules:
            conclusion = conclusions[round(rule.points)]
            id = _fresh(f"{stem}_{_slug(rule.key)}".strip("_").replace("_", "-"), self.rules)
            self.rules[id] = f"IF {rule.condition} THEN {spell(name)} IS {conclusion}{rule.weight}"
        terms = {conclusion: {"singleton": points} for points, conclusion in conclusions.items()}
        exact = {rule.points for rule in rules}
        self.points.append(
            {c: fmean(p for p in exact if round(p) == whole) for whole, c in conclusions.items()}
        )
        label = " and ".join(each.replace("_", " ").strip() or each for each in inputs)
        self.factors[name] = {"label": label, "terms": terms}
        self.terms = {name: {} for name in inputs} | self.terms

    def _phrase(self, condition: Condition, *, denied: bool = False) -> str:
        """With a term that the input has, if one will do. Its denial needs no other."""
        curve, ramp, rising = condition
        bins = curve.bins
        if ramp is None:
            return _is(bins, None, negated=rising == denied)
        if bins.is_category:
            members = (curve.positions > ramp[0]) == rising
            negated = 1 < members.sum() > (~members).sum()
            safe = (not rising) != negated
            group = self._group(bins, members != negated, "lower" if safe else "higher")
            return _is(bins, group, negated=negated != denied)
        if not self.terms.get(bins.name):
            self._partition(bins, [list(ramp)])
        shape, opposite = (
            {"rising" if up else "falling": list(ramp)} for up in (rising, not rising)
        )
        known = self.terms[bins.name].values()
        if opposite in known and (denied or shape not in known):
            return _is(bins, self._term(bins, "", opposite), negated=not denied)
        corners = [x for term in known for ends in term.values() for x in ends]
        is_beyond = ramp[1] > max(corners) if rising else ramp[0] < min(corners)
        name = ("extremely_" if is_beyond else "fairly_") + ("high" if rising else "low")
        return _is(bins, self._term(bins, name, shape), negated=denied)

    def _partition(self, bins: Bins, ramps: list[list[float]]) -> list[str]:
        """Terms that overlap pairwise and add up to 1."""
        shapes = [{"falling": ramps[0]}]
        for (a, b), (c, d) in pairwise(ramps):
            shapes.append({"triangle": [a, b, d]} if b == c else {"trapezoid": [a, b, c, d]})
        shapes.append({"rising": ramps[-1]})
        names, rows = _LEVELS[len(shapes)], bins.rows[: bins.known]
        if len(shapes) == 4 and rows[bins.corners <= ramps[0][1]].sum() < rows.sum() / 3:
            names = _LEVELS[5][:4]
        return [self._term(bins, *pair) for pair in zip(names, shapes, strict=True)]

    def _group(self, bins: Bins, members: Flags, risk: str) -> str:
        """A lone value is its own term. A group is named after its values, or else its risk."""
        assert isinstance(bins.spec, CategoryInput)
        values = [bins.spec.values[at] for at in np.flatnonzero(members[bins.of_value])]
        if len(values) == 1:
            return values[0]
        name = "_or_".join(map(_slug, values))
        if len(name) > _SHORT_NAME or not all(re.fullmatch(r"\w[\w ]*", v) for v in values):
            name = f"{risk}_risk"
        return self._term(bins, name, {"values": dict.fromkeys(values, 1)})

    def _term(self, bins: Bins, name: str, definition: dict[str, Any]) -> str:
        """The term with this definition, which is added if there is none."""
        terms = self.terms.setdefault(bins.name, {})
        if definition not in terms.values():
            terms[_fresh(name, {*terms, *_own_words(bins)})] = definition
        return next(term for term, known in terms.items() if known == definition)


def _is(bins: Bins, term: str | None, *, negated: bool = False) -> str:
    """A `term` of None is MISSING."""
    subject, predicate = spell(bins.name), "MISSING" if term is None else spell(term)
    if negated and "not" in _own_words(bins):
        return f"NOT {subject} IS {predicate}"
    return f"{subject} IS {'NOT ' * bool(negated)}{predicate}"


def _own_words(bins: Bins) -> set[str]:
    spec = bins.spec
    return set(map(fold, spec.values if isinstance(spec, CategoryInput) else spec.special))


def _codes(bins: Bins) -> dict[int, str]:
    """The special codes that have a rule, by their bins."""
    named = enumerate(getattr(bins.spec, "special", ()), bins.known + 1)
    return {at: code for at, code in named if at in bins.missing_bins}


def _conclusions(points: set[int], pdo: float) -> dict[int, str]:
    """The nearest name for each, with no name used twice and none on the wrong side of 0."""
    own, usual = (
        np.arcsinh(np.array([*points])[:, None] * 2 / pdo),
        np.array([*_CONCLUSIONS.values()]),
    )
    errors = (own - np.arcsinh(2 * usual)) ** 2
    errors += 100 * ((np.sign(own) != np.sign(usual)) & (usual != 0))
    copies = range(len(points))
    names = [f"{name}_{copy + 1}" if copy else name for copy in copies for name in _CONCLUSIONS]
    _, chosen = linear_sum_assignment(np.hstack([errors + 3 * copy for copy in copies]))
    return dict(sorted(zip(points, (names[at] for at in chosen), strict=True)))


def _fresh(name: str, taken: Container[str]) -> str:
    return unused_name(name, taken, "-" if "-" in name else "_")


def _slug(name: str) -> str:
    name = name.replace(">=", " from ").replace("<=", " to ").replace("<", " under ")
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.replace(">", " over "))
    slug = "_".join(re.findall(r"[^\W_]+", fold(spaced)))
    return slug if len(slug) <= _SHORT_NAME else slug[: _SHORT_NAME + 1].rsplit("_", 1)[0]
