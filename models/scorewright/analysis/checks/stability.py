"""A small change of input must give a small change of score: jumps, and the steepest slopes.

Each number is swept on its own, for random applicants and for those who fire each of its rules.
Crisp rules never move the score, so they cannot show here.
"""

import math
from collections.abc import Iterator

import numpy as np

from scorewright.analysis.checks.findings import Finding, Steepness
from scorewright.analysis.checks.moves import Move, confirmed, finding_of, moving_rules
from scorewright.analysis.probing.applicants import Applicants
from scorewright.analysis.probing.axes import Axis
from scorewright.analysis.probing.effort import MOST_ROWS, effort
from scorewright.analysis.probing.monotone import TOLERANCE, Moves
from scorewright.analysis.probing.ranges import rounded
from scorewright.analysis.probing.witnesses import witnesses_for
from scorewright.compiled import Floats, Integers
from scorewright.model import Model

_NUDGE = 1e-5  # Of a step: how far to either side of a probe we look.
_HALVINGS = 40  # They leave a trillionth of a step, over which only a jump still shows.
_RANDOM_APPLICANTS = 48  # For each input, beside one for each rule that reads it.
_MOST_CELLS = 4_000_000  # Inputs times rows in one sweep: 32 MB.
_MOST_JUMPS = 3  # Reported for one input, the largest first.
_SUSPECTS = 32  # For the steepest slope; some may be impossible once formulas are derived.


def judge_stability(model: Model, applicants: Applicants) -> tuple[list[Finding], list[Steepness]]:
    document = model.document
    positions = [
        position
        for position, (name, spec) in enumerate(document.inputs.items())
        if spec.type == "number"
        and name in document.scored_inputs
        and applicants.axes[position].present > 1
    ]
    most_rows = MOST_ROWS // effort(model)
    findings, measures = [], []
    for position in positions:
        rows = min(most_rows // len(positions), _MOST_CELLS // len(document.inputs))
        sweep = _Sweep(model, applicants, position, rows)
        jumps = [_jump(model, move) for move in sweep.jumps()]
        findings += jumps
        if move := sweep.steepest():
            axis = applicants.axes[position]
            measures.append(Steepness(axis.name, float(rounded(axis.step)), abs(move.points)))
            if abs(move.points) > document.scale.pdo and not jumps:
                findings.append(_steep(model, move))
    return findings, sorted(measures, key=lambda measure: -measure.points)


class _Sweep:
    def __init__(self, model: Model, applicants: Applicants, position: int, rows: int) -> None:
        self._model, self._applicants = model, applicants
        self._position, self._axis = position, applicants.axes[position]
        self._step = self._axis.step or float(np.ptp(self._axis.quantities)) / 100
        self._steps, self._most_intervals = _steps(self._axis, self._step), max(rows, _SUSPECTS)
        people = _people(model, applicants, self._axis.name, max(4, rows // len(self._steps)))
        self._people, count = people, people.shape[1]
        values = self._at(np.arange(count).repeat(len(self._steps)), np.tile(self._steps, count))
        # The network is continuous, so jumps are sought in the rules' part of the score alone.
        outputs = [scorer.outputs(values) for scorer in model.scorers.values()]
        self._rule_points = model.score_formula.points(outputs[0]).reshape(count, -1)
        self._points = model.score_formula.points(*outputs).reshape(count, -1)
        self._cuts = self._cut_terms(values).reshape(count, -1)

    def steepest(self) -> Move | None:
        if not self._axis.step:
            return None
        steps = self._steps
        ends = np.searchsorted(steps, steps + self._step * (1 + _NUDGE / 10), side="right") - 1
        changes = np.nan_to_num(self._points[:, ends] - self._points)
        rows = np.argsort(-np.abs(changes).max(axis=1), kind="stable")[:_SUSPECTS]
        starts = np.abs(changes[rows]).round(2).argmax(axis=1)
        suspects = self._moves(rows, steps[starts], steps[ends[starts]], changes[rows, starts])
        return confirmed(self._model, self._applicants, suspects, 0.0)

    def jumps(self) -> Iterator[Move]:
        rows, places, sizes = self._narrowed(*self._intervals())
        # Away from the probes a jump moves with the other inputs, so one example is enough.
        nearest = self._axis.landmarks[
            np.abs(places[:, None] - self._axis.landmarks).argmin(axis=1)
        ]
        on_probe = np.abs(places - nearest) <= 2 * _NUDGE * self._step
        places, kinds = np.where(on_probe, nearest, places), np.where(on_probe, nearest, math.inf)
        order = np.argsort(-sizes, kind="stable")
        for kind in list(dict.fromkeys(kinds[order].tolist()))[:_MOST_JUMPS]:
            chosen = order[kinds[order] == kind][:_SUSPECTS]
            suspects = self._across(rows[chosen], places[chosen])
            if move := confirmed(self._model, self._applicants, suspects, TOLERANCE):
                yield move

    def _intervals(self) -> tuple[Integers, Floats, Floats]:
        """The applicants most likely to have a jump between two steps, and both ends as probes."""
        points, cuts, columns = self._rule_points, self._cuts, np.arange(len(self._steps) - 1)
        # One point without a score can lie between two very different scores.
        lefts = np.where(np.isnan(points[:, :-1]), np.maximum(columns - 1, 0), columns)
        changes = np.nan_to_num(np.abs(points[:, 1:] - np.take_along_axis(points, lefts, axis=1)))
        at_cuts = changes * (cuts[:, 1:] != cuts[:, :-1])
        # A formula's jump must be shown through an operand, which not every applicant allows.
        leaders = np.argsort(-changes, axis=0, kind="stable")[:3]
        rows = np.concatenate([*leaders, at_cuts.argmax(axis=0)])
        columns = np.tile(columns, len(leaders) + 1)
        firsts = np.sort(np.unique(rows * len(self._steps) + columns, return_index=True)[1])
        rows, columns = rows[firsts], columns[firsts]
        left, right = (
            np.array([self._steps[at], points[rows, at], cuts[rows, at]])
            for at in (lefts[rows, columns], columns + 1)
        )
        return rows, left, right

    def _narrowed(
        self, rows: Integers, left: Floats, right: Floats
    ) -> tuple[Integers, Floats, Floats]:
        """Halve each interval towards its greater change, until the change fades or is a jump."""
        for _ in range(_HALVINGS):
            kept = self._still_changing(left, right)
            rows, left, right = rows[kept], left[:, kept], right[:, kept]
            if not len(rows):
                break
            middle = self._probe(rows, (left[0] + right[0]) / 2)
            lower, upper = np.abs(middle[1] - left[1]), np.abs(right[1] - middle[1])
            is_lower = np.where(left[2] != right[2], left[2] != middle[2], lower >= upper)
            scored = ~np.isnan(middle[1])
            left = np.where(scored & ~is_lower, middle, left)
            right = np.where(scored & is_lower, middle, right)
        sizes = np.abs(right[1] - left[1])
        kept = (sizes > TOLERANCE) & (right[0] - left[0] <= 3 * _NUDGE * self._step)
        return rows[kept], ((left[0] + right[0]) / 2)[kept], sizes[kept]

    def _still_changing(self, left: Floats, right: Floats) -> Integers:
        """The intervals that still change. Where rows are costly, only the steepest of them."""
        widths, sizes = np.abs(right[:2] - left[:2])
        kept = np.flatnonzero(sizes > TOLERANCE)
        steepest = np.argsort(widths[kept] / sizes[kept], kind="stable")[: self._most_intervals]
        return kept[np.sort(steepest)]

    def _across(self, rows: Integers, places: Floats) -> Moves:
        """Round values just across each place, up to it, and from it."""
        reach = 10.0 ** math.floor(math.log10(self._step * _NUDGE * 100))
        below, above = rounded(places - reach, 14), rounded(places + reach, 14)
        starts, ends = (
            np.concatenate([below, below, places]),
            np.concatenate([above, places, above]),
        )
        rows = np.tile(rows, 3)
        points = np.nan_to_num(self._probe(rows, ends)[1] - self._probe(rows, starts)[1])
        points[np.isin([starts, ends], self._axis.absences).any(axis=0)] = 0
        return self._moves(rows, starts, ends, points)

    def _probe(self, rows: Integers, places: Floats) -> Floats:
        """The places, the rules' points there, and which conclusions the α-cut removes."""
        values = self._at(rows, places)
        points = self._model.score_formula.points(self._model.rules.infer(values).fuzzy_output)
        points[np.isin(places, self._axis.absences)] = math.nan
        return np.array([places, points, self._cut_terms(values)])

    def _cut_terms(self, values: Floats) -> Floats:
        """A number that differs when the α-cut removes other terms."""
        if not self._model.document.inference.alpha_cut:
            return np.zeros(values.shape[1])
        heights = np.vstack(list(self._model.rules.heights(values).values()))
        return np.array(((heights == 0).T * np.log(np.arange(len(heights)) + 2.5)).sum(axis=1))

    def _at(self, rows: Integers, places: Floats) -> Floats:
        values = self._people.take(rows, axis=1)
        values[self._position] = places
        return values

    def _moves(self, rows: Integers, starts: Floats, ends: Floats, points: Floats) -> Moves:
        return Moves(self._position, self._people[:, rows], starts, ends, points)


def _steps(axis: Axis, step: float) -> Floats:
    """Every 1% of the range, and each probe with points a nudge and a step to either side."""
    probes = axis.landmarks
    grid = np.linspace(probes[0], probes[-1], 101)
    if np.ptp(probes) >= 101 * step:  # Bounds or outliers lie far out: start where most probes are.
        held = np.searchsorted(probes, probes + 100.5 * step) - np.arange(len(probes))
        grid = probes[held.argmax()] + step * np.arange(101)
    around = [probes + offset * step for offset in (-1, -_NUDGE, _NUDGE, 1)]
    steps = np.union1d(rounded(np.concatenate([grid, *around]), 14), axis.quantities)
    return np.setdiff1d(steps[(axis.low <= steps) & (steps <= axis.high)], axis.absences)


def _people(model: Model, applicants: Applicants, name: str, most: int) -> Floats:
    aimed = witnesses_for(model, name)
    drawn = applicants.draw(applicants.complete, _RANDOM_APPLICANTS)
    return np.ascontiguousarray(np.hstack([drawn[:, :2], aimed, drawn[:, 2:]])[:, :most])


def _jump(model: Model, move: Move) -> Finding:
    name, inference = move.input, model.document.inference
    message = f"The score jumps by {abs(move.points):.2f} points as `{name}` goes {move.way}."
    advice = "Give the term a slope in place of its vertical edge, and let neighbours overlap."
    if inference.alpha_cut:
        advice = "An α-cut makes the score jump wherever a rule crosses it: set `alpha_cut` to 0."
    elif inference.defuzzifier != "centroid":
        advice = f"The `{inference.defuzzifier}` of the output can jump: use `centroid`."
    return finding_of(model, move, "jump", "warning", message, advice)


def _steep(model: Model, move: Move) -> Finding:
    message = (
        f"The score moves by {abs(move.points):.2f} points as "
        f"`{move.input}` goes {move.way}: "
        "the odds more than double within 1% of its range."
    )
    setting = "limit" if model.document.network_limit else "share"
    advice = (
        "Widen the slope of the term there. If all rules are weak there, add an ALWAYS rule."
        if moving_rules(model, move)
        else f"No rule moves here, so it is the network: lower its {setting}, or use more data."
    )
    return finding_of(model, move, "steep", "warning", message, advice)
