"""Counts of what one model decided. They add up exactly, so a month is the sum of its days.

The serving process may import this module, which needs nothing that scoring does not.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress
from operator import add, attrgetter
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from scorewright.analysis.statistics.bins import input_binnings, score_binning, whole_counts
from scorewright.analysis.statistics.groups import Attributes, GroupCounts, add_groups, count_groups
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.fuzzy.compiler import UNKNOWN, compile_conditions
from scorewright.model import Model
from scorewright.scoring.batch import Batch
from scorewright.scoring.policy import APPROVE
from scorewright.scoring.result import DECISIONS, Result
from scorewright.scoring.scores import Scores

MATCH_UNITS = 10_000  # The match index is summed in whole units, so that order does not matter.
MATCH_BINS = 10
STEPS_PER_PDO = 4  # The score's histogram has steps of five points on the usual scale.
_MOST_STEPS = 40 * STEPS_PER_PDO  # From the scale's anchor: odds of a million million to one.
_STRENGTHS_AT_ONCE = 1 << 20  # 8 MB, however many rules and rows there are.


class _Figures(NamedTuple):
    """Named as in `Scores`."""

    score: Floats
    match_index: Floats
    fuzzy_score: Floats
    neural_score: Floats
    factor_points: Floats
    factor_matches: Floats


class Tally(msgspec.Struct, frozen=True):
    """Whole numbers only. It is stored as JSON, so a field that is added needs a default."""

    model: str  # The document's content hash.
    decisions: list[int]  # In the order of DECISIONS.
    score_steps: dict[int, int]  # By steps of pdo / STEPS_PER_PDO from the scale's `points`.
    score_bins: list[int]
    inputs: dict[str, list[int]]
    match_bins: list[int]
    match_sum: int
    match_squares: int
    unmatched: int
    fired: dict[str, int]
    warnings: dict[str, int]
    compared: int  # Decisions with a score from the rules and one from the network.
    gap_cents: int  # The sum of the distances between the two, in hundredths of a point.
    far_apart: int
    rules_alone_approve: int
    network_alone_approves: int
    groups: GroupCounts
    factor_cents: dict[str, int] = {}  # Each factor's points, summed in hundredths.
    factor_match_sums: dict[str, int] = {}
    factor_unmatched: dict[str, int] = {}

    @property
    def rows(self) -> int:
        return sum(self.decisions)

    def __add__(self, other: "Tally") -> "Tally":
        if self.model != other.model:
            raise ValueError("tallies of different versions of a model cannot be combined")
        counts = {
            field: _added(getattr(self, field), getattr(other, field))
            for field in self.__struct_fields__
            if field not in ("model", "groups")
        }
        return Tally(model=self.model, groups=add_groups(self.groups, other.groups), **counts)


class Tallier:
    """Makes one model's tallies. Build it once; threads can share it."""

    def __init__(self, model: Model) -> None:
        self._model, self._document = model, model.document
        self._inputs, self._score = input_binnings(model.document), score_binning(model.document)
        crisp = [rule.condition for rule in model.document.crisp_rules.values()]
        self._crisp = compile_conditions(model.document.variables, crisp, UNKNOWN)
        nothing = model.read([])
        self.empty = self.count(nothing, model.decide(nothing, reasons=False))

    def count(
        self,
        batch: Batch,
        scores: Scores,
        protected: Iterable[Attributes] | None = None,
        weights: Floats | None = None,
    ) -> Tally:
        """`protected` has each row's attributes, or None. Rows with errors are not counted.

        With `weights`, which are whole numbers, a row counts so many times, except in `groups`
        and `warnings`.
        """
        decided = np.ones(len(scores.score), bool)
        decided[list(batch.errors)] = False
        variables = scores.variables.compress(decided, axis=1) if batch.errors else scores.variables
        values = variables[: len(batch.values)]
        figures = _Figures(*(getattr(scores, name)[decided] for name in _Figures._fields))
        attributes = None if protected is None else compress(protected, decided.tolist())
        weights = None if weights is None else weights[decided]
        decision, fired = scores.decision[decided], self._fired(variables, weights)
        warnings = self._warnings(scores)
        return self._tally(values, decision, figures, fired, warnings, attributes, weights)

    def count_results(
        self, batch: Batch, results: Sequence[Result], protected: Iterable[Attributes] | None = None
    ) -> Tally:
        """Count decisions that were made earlier. `batch` holds their applications, in order."""
        decision = np.array([DECISIONS.index(result.decision) for result in results], np.uint8)
        names, totals = list(self._document.factors), _Figures._fields[:-2]
        factors = [(result.factors or {})[name] for result in results for name in names]
        shape = len(results), len(names)
        figures = _Figures(
            *(_column(results, name) for name in totals),
            *(_column(factors, name).reshape(shape) for name in ("points", "match_index")),
        )
        fired = Counter(rule.id for result in results for rule in result.fired_rules)
        # A crisp rule that holds is a reason without points.
        fired.update(r.code for result in results for r in result.reasons if r.points is None)
        warnings = Counter(code for result in results for code in {w.code for w in result.warnings})
        return self._tally(batch.values, decision, figures, dict(fired), dict(warnings), protected)

    def _tally(
        self,
        values: Floats,
        decision: NDArray[np.uint8],
        figures: _Figures,
        fired: dict[str, int],
        warnings: dict[str, int],
        protected: Iterable[Attributes] | None,
        weights: Floats | None = None,
    ) -> Tally:
        score, match = figures.score, figures.match_index
        units = np.rint(match * MATCH_UNITS).astype(np.int64)
        match_bin = np.minimum(units * MATCH_BINS // MATCH_UNITS, MATCH_BINS - 1)
        groups = {}
        if protected is not None:
            groups = count_groups(zip(protected, (decision == APPROVE).tolist(), strict=True))
        return Tally(
            model=self._document.content_hash,
            decisions=whole_counts(decision, weights, len(DECISIONS)),
            score_steps=self._score_steps(score, weights),
            score_bins=self._score.histogram(score, weights),
            inputs={
                name: binning.histogram(column, weights)
                for (name, binning), column in zip(self._inputs.items(), values, strict=True)
            },
            match_bins=whole_counts(match_bin, weights, MATCH_BINS),
            match_sum=int(_total(units, weights)),
            match_squares=int(_total(units**2, weights)),
            unmatched=int(_total(match == 0, weights)),
            fired=fired,
            warnings=warnings,
            **self._disagreement(figures, weights),
            groups=groups,
            factor_cents=self._by_factor(figures.factor_points * 100, weights),
            factor_match_sums=self._by_factor(figures.factor_matches * MATCH_UNITS, weights),
            factor_unmatched=self._by_factor(figures.factor_matches == 0, weights),
        )

    def _by_factor(self, units: NDArray[Any], weights: Floats | None) -> dict[str, int]:
        sums = _total(np.rint(np.nan_to_num(units)).astype(np.int64), weights)
        return dict(zip(self._document.factors, map(int, sums), strict=True))

    def _score_steps(self, score: Floats, weights: Floats | None) -> dict[int, int]:
        scale, scored = self._document.scale, np.isfinite(score)
        steps = np.floor((score[scored] - scale.points) / (scale.pdo / STEPS_PER_PDO))
        places = steps.clip(-_MOST_STEPS, _MOST_STEPS).astype(np.int64) + _MOST_STEPS
        counts = np.bincount(places, _of(weights, scored)).astype(np.int64)
        (used,) = counts.nonzero()
        return dict(zip((used - _MOST_STEPS).tolist(), counts[used].tolist(), strict=True))

    def _fired(self, variables: Floats, weights: Floats | None) -> dict[str, int]:
        document = self._document
        offered = [id for block in document.offer_blocks.values() for id in block.rules]
        rules = (*document.fuzzy_rules, *offered, *document.crisp_rules)
        counts, rows = np.zeros(len(rules), np.int64), _STRENGTHS_AT_ONCE // max(len(rules), 1)
        for start in range(0, variables.shape[1], rows):
            piece = np.ascontiguousarray(variables[:, start : start + rows])
            weighing = _of(weights, slice(start, start + rows))
            fuzzy = (self._model.rules, *self._model.offering.rules.values())
            fires = [each.strengths(piece) > 0 for each in fuzzy]
            fires.append(self._crisp.strengths(piece) > UNKNOWN)
            counts += _total(np.vstack(fires).T, weighing).astype(int)
        return {rule: count for rule, count in zip(rules, counts.tolist(), strict=True) if count}

    def _warnings(self, scores: Scores) -> dict[str, int]:
        """Decisions by code; one that has a code for several inputs counts once."""
        columns: dict[str, list[int]] = {}
        for column in np.flatnonzero(scores.warnings.any(axis=0)).tolist():
            columns.setdefault(self._model.warnings[column].code, []).append(column)
        return {code: int(scores.warnings[:, at].any(axis=1).sum()) for code, at in columns.items()}

    def _disagreement(self, figures: _Figures, weights: Floats | None) -> dict[str, int]:
        # An adjustment is no score of its own, so the rules are set against the adjusted score.
        other = figures.score if self._document.network_limit else figures.neural_score
        both = np.isfinite(figures.fuzzy_score) & np.isfinite(other)
        fuzzy, neural = figures.fuzzy_score[both], other[both]
        policy = self._document.policy
        cut_off, gap = policy.approve_from if policy else np.inf, np.abs(fuzzy - neural)
        counted: dict[str, NDArray[Any]] = {
            "compared": np.ones(len(gap), bool),
            "gap_cents": np.rint(gap * 100),
            "far_apart": gap >= far_apart_points(self._document),
            "rules_alone_approve": (fuzzy >= cut_off) & (neural < cut_off),
            "network_alone_approves": (neural >= cut_off) & (fuzzy < cut_off),
        }
        return {name: int(_total(rows, _of(weights, both))) for name, rows in counted.items()}


def far_apart_points(document: Document) -> float:
    """Half an adjustment's limit; in a blend, the gap at which the odds differ fourfold."""
    return document.network_limit / 2 if document.network_limit else 2 * document.scale.pdo


def _total(figures: NDArray[Any], weights: Floats | None) -> Any:
    """Over the first axis, which is the rows."""
    return figures.sum(axis=0) if weights is None else weights @ figures


def _of(weights: Floats | None, rows: slice | NDArray[np.bool_]) -> Floats | None:
    return None if weights is None else weights[rows]


def _column(items: Sequence[object], name: str) -> Floats:
    return np.array(list(map(attrgetter(name), items)), float)


def _added(first: Any, second: Any) -> Any:
    if isinstance(first, int):
        return first + second
    if isinstance(first, list):
        return list(map(add, first, second))
    return first | {key: _added(first.get(key, 0), counts) for key, counts in second.items()}
