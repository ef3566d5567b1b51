"""Counterfactuals: the smallest changes to actionable (`changeable`) inputs that get approval."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec import UNSET, UnsetType

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import CategoryInput, NumberInput
from scorewright.document.syntax import Relation, atoms
from scorewright.document.tokens import spell_number
from scorewright.model import Model
from scorewright.scoring.policy import APPROVE
from scorewright.scoring.result import Decision, Result
from scorewright.scoring.today import Day

_MOST_VALUES = 2_000  # Of one input on its own; the nearest are kept.
_MOST_CELLS = 4_000_000  # Inputs times trials, for all joint changes: 32 MB, and a fraction of 1 s.
_MOST_JOINT_TRIALS = 20_000  # For one group of inputs: 140 values each for a pair.
_MOST_GROUPS = 64  # Every pair of eleven actionable inputs.
_REACH = 10  # A loan a tenth or ten times the size is another loan, and no change to this one.


class InputChange(msgspec.Struct, frozen=True):
    input: str
    before: float | str
    after: float | str


class Remedy(msgspec.Struct, frozen=True):
    """A counterfactual: with these changes the application was scored, and approved."""

    changes: list[InputChange]
    score: float
    text: str
    grade: str | UnsetType | None = UNSET
    offer: dict[str, float | None] | UnsetType | None = UNSET


class Remedies(msgspec.Struct, frozen=True):
    decision: Decision
    message: str
    remedies: list[Remedy]


class _Actionable(NamedTuple):
    """An actionable input, with its other values from the nearest on, and how far each is."""

    name: str
    position: int
    values: Floats
    distances: Floats

    def thinned(self, count: int) -> "_Actionable":
        """At most `count` values, closer together near the present one."""
        if len(self.values) <= count:
            return self
        kept = np.unique((np.linspace(0, 1, count) ** 2 * (len(self.values) - 1)).astype(int))
        return self._replace(values=self.values[kept], distances=self.distances[kept])


def what_would_change(
    model: Model,
    application: Mapping[str, Any],
    *,
    as_of: Day = None,
    changeable: Collection[str] = (),
) -> Remedies:
    """The nearest approval for each actionable input alone, and for several together.

    The numbers and categories named in `changeable` count as actionable too.
    """
    result = model.score(application, reasons=False, as_of=as_of)
    if result.decision == "approve":
        return Remedies(result.decision, "The application is approved as it is.", [])
    batch = model.read([application], as_of)
    start, variables = batch.values[:, 0], model.decide(batch, reasons=False).variables[:, 0]
    inputs = list(_actionable_inputs(model.document, variables, changeable))
    singles = [moves for each in inputs if (moves := _nearest(model, start, [each]))]
    singles.sort(key=lambda moves: sum(distance for _, distance in moves.values()))
    candidates = (*singles, *_joint(model, start, inputs, singles))
    verified = (_verified(model, application, as_of, start, one) for one in candidates)
    found = list(filter(None, verified))
    message = "Each of these was scored, and is approved." if found else _none(inputs, result)
    return Remedies(result.decision, message, found)


# For each input that moves, its new value and how far that is.
_Moves = dict[str, tuple[float, float]]


def _joint(
    model: Model, start: Floats, inputs: list[_Actionable], singles: list[_Moves]
) -> list[_Moves]:
    """The best change of several inputs, each of which moves less than it would have to alone."""
    alone = {name: distance for moves in singles for name, (_, distance) in moves.items()}
    shorter = []
    for each in inputs:
        nearer = each.distances < alone.get(each.name, math.inf)
        if nearer.any():
            shorter.append(_Actionable(*each[:2], each.values[nearer], each.distances[nearer]))
    for size in (2, 3):
        groups = list(combinations(shorter[:_MOST_GROUPS], size))[:_MOST_GROUPS]
        trials = min(_MOST_JOINT_TRIALS, _MOST_CELLS // (len(start) * len(groups) + 1))
        most = max(2, int(trials ** (1 / size)))
        tried = (_nearest(model, start, [one.thinned(most) for one in group]) for group in groups)
        if found := [moves for moves in tried if moves]:
            return [min(found, key=lambda moves: math.hypot(*(far for _, far in moves.values())))]
    return []


def _nearest(model: Model, start: Floats, inputs: Sequence[_Actionable]) -> _Moves:
    """Try every combination. The score need not be monotone, so bisection could miss."""
    picks = np.indices([len(each.values) for each in inputs]).reshape(len(inputs), -1)
    values = np.repeat(start[:, None], picks.shape[1], axis=1)
    distance = np.zeros(picks.shape[1])
    for each, picked in zip(inputs, picks, strict=True):
        values[each.position] = each.values[picked]
        distance += each.distances[picked] ** 2
    approved = model.decide(model.admit(values), reasons=False).decision == APPROVE
    if not approved.any():
        return {}
    best = picks[:, np.where(approved, distance, np.inf).argmin()]
    return {
        each.name: (float(each.values[pick]), float(each.distances[pick]))
        for each, pick in zip(inputs, best, strict=True)
    }


def _actionable_inputs(
    document: Document, variables: Floats, also: Collection[str]
) -> Iterator[_Actionable]:
    present = dict(zip(document.variables, variables.tolist(), strict=True))
    tests = (atom for rule in document.crisp_rules.values() for atom in atoms(rule.condition))
    pairs = [{atom.input, atom.other} for atom in tests if isinstance(atom, Relation)]
    for position, (name, spec) in enumerate(document.inputs.items()):
        now = present[name]
        is_changeable = spec.changeable or (name in also and spec.type != "date")
        if not is_changeable or spec.formula or math.isnan(now) or now in spec.codes:
            continue
        if isinstance(spec, CategoryInput):
            values = np.arange(len(spec.values), dtype=np.float64)
            distances = (values != now).astype(np.float64)
        else:
            assert isinstance(spec, NumberInput)  # A date is never changeable.
            # Such as the limit that an amount is compared with, to the whole cent.
            others = [present[other] for pair in pairs if name in pair for other in pair - {name}]
            limits = [round(other, 2) for other in others if not math.isnan(other)]
            values = _round_values(spec, document.limits[name] + limits, now)
            distances = np.abs(values - now) / (abs(now) or np.abs(values).max(initial=0) or 1)
        order = np.argsort(distances, kind="stable")
        if len(order := order[distances[order] > 0][:_MOST_VALUES]):
            yield _Actionable(name, position, values[order], distances[order])


def _round_values(spec: NumberInput, limits: list[float], now: float) -> Floats:
    """Multiples of a round step of about 1% of the value; whole numbers stay whole."""
    landmarks = [*(spec.span or ()), *limits]
    size = abs(now) or max(map(abs, landmarks), default=0.0) / _REACH or 1.0
    size = min(max(size, 1e-100), 1e100)  # So that powers of ten around it stay finite.
    exponent = math.floor(math.log10(size / 100))
    step = next(m for m in (5, 2, 1) if m * 10.0**exponent <= size / 99) * 10.0**exponent
    if now.is_integer() and size > 1:
        step = max(step, 1.0)
    multiples = np.arange(math.ceil(size / _REACH / step), size * _REACH / step + 1)
    values = (multiples * step).round(max(0, -exponent))
    if now <= 0:
        values = np.concatenate([-values, [0.0], values])
    edges = [edge for edge in (*limits, *spec.bounds) if values.min() <= edge <= values.max()]
    values = np.union1d(values, edges)
    return np.setdiff1d(values.clip(*spec.limits), spec.codes)


def _verified(
    model: Model, application: Mapping[str, Any], as_of: Day, start: Floats, moves: _Moves
) -> Remedy | None:
    """Score the changed application just as a caller would send it."""
    changes, phrases = [], []
    for position, (name, spec) in enumerate(model.document.inputs.items()):
        if name not in moves:
            continue
        was, now = float(start[position]), moves[name][0]
        if isinstance(spec, CategoryInput):
            change = InputChange(name, spec.values[int(was)], spec.values[int(now)])
            phrases.append(f"change `{name}` from {change.before} to {change.after}")
        else:
            change, verb = InputChange(name, was, now), "raise" if now > was else "lower"
            phrases.append(f"{verb} `{name}` from {spell_number(was)} to {spell_number(now)}")
        changes.append(change)
    changed = model.document.application_of({c.input: c.after for c in changes}, application)
    result = model.score(changed, reasons=False, as_of=as_of)
    if result.decision != "approve" or result.score is None:
        return None
    text = " and ".join(phrases)
    return Remedy(
        changes, result.score, f"{text[0].upper()}{text[1:]}.", result.grade, result.offer
    )


def _none(inputs: list[_Actionable], result: Result) -> str:
    if not inputs:
        return "None found: no input that this application gives is marked `changeable`."
    names = ", ".join(f"`{each.name}`" for each in inputs)
    warnings = "; ".join(warning.message for warning in result.warnings)
    why = f" As it stands, {warnings}." if warnings else ""
    return f"None found: no change of {names} that was tried reaches approval.{why}"
