"""From a batch's columns of scores to a `Result` for each row."""

# ruff: noqa: B905  `strict=False` takes as long as the rest of a short `zip`.

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from msgspec import UNSET

from scorewright.compiled import Floats, Integers, kernel
from scorewright.document import Document
from scorewright.errors import ApplicationError
from scorewright.scoring.offers import Offering
from scorewright.scoring.policy import DECLINE
from scorewright.scoring.reasons import Reasoner
from scorewright.scoring.result import DECISIONS, FactorResult, FiredRule, PolicyWarning, Result
from scorewright.scoring.scores import Scores

_NOTHING: Iterator[Any] = iter(())


class ResultMaker:
    def __init__(
        self,
        document: Document,
        offering: Offering,
        reasoner: Reasoner,
        warnings: Sequence[PolicyWarning],
        base_score: float,
    ) -> None:
        self._offering, self._reasoner = offering, reasoner
        self._warnings, self._base_score = warnings, base_score
        self._calibrated = document.calibrated
        later = (id for block in document.offer_blocks.values() for id in block.rules)
        self._ids = np.array([*document.fuzzy_rules, *later], object)
        self._players, self._factors = document.scored_inputs, tuple(document.factors)
        self._offers = tuple(document.offers)
        self._grades = (*document.grades, None) if document.grades else ()  # NO_GRADE is last.

    def __call__(self, scores: Scores, strengths: Floats) -> list[Result | ApplicationError]:
        """`strengths` [rules, rows] are those of the score's rules."""
        explained = scores.reasons.shape[1] > 0
        fired, counts = self._fired(strengths, scores.variables)
        # Each row takes its share of these in turn.
        points = _cells(scores.contributions) if explained else _NOTHING
        factors = map(FactorResult, _cells(scores.factor_points), _cells(scores.factor_matches))
        grades = iter(scores.grade.tolist()) if self._grades else _NOTHING
        offers = _cells(scores.offers) if self._offers else _NOTHING
        results: list[Any] = []
        for code, score, pd, match, output, fuzzy, neural, adjustment, count, chosen in zip(
            scores.decision.tolist(),
            scores.score.tolist(),
            scores.probability_of_default.tolist(),
            scores.match_index.tolist(),
            scores.fuzzy_output.tolist(),
            scores.fuzzy_score.tolist(),
            scores.neural_score.tolist(),
            scores.adjustment.tolist(),
            counts,
            scores.reasons.tolist(),
        ):
            has_score = score == score
            contributions = dict(zip(self._players, points)) if explained else {}
            results.append(
                Result(  # By position, which takes a third of the time.
                    DECISIONS[code],
                    score if has_score else None,
                    pd if has_score else None,
                    self._calibrated,
                    match,
                    output if has_score else None,
                    fuzzy if has_score else None,
                    neural if neural == neural else None,
                    list(islice(fired, count)),
                    self._base_score if has_score and explained else None,
                    contributions if has_score else {},
                    self._reasoner.with_points(chosen, contributions) if explained else [],
                    [],
                    dict(zip(self._factors, factors)) or None,
                    adjustment if adjustment == adjustment else None,
                    self._grades[next(grades)] if self._grades else UNSET,
                    self._offer(code, offers) if self._offers else UNSET,
                )
            )
        for cell in scores.warnings.ravel().nonzero()[0].tolist():
            row, warning = divmod(cell, len(self._warnings))
            results[row].warnings.append(self._warnings[warning])
        for row, errors in scores.errors.items():
            results[row] = ApplicationError(errors)
        return results

    def _offer(self, decision: int, amounts: Iterator[float]) -> dict[str, float | None] | None:
        offer = {name: x if x == x else None for name, x in zip(self._offers, amounts)}
        return None if decision == DECLINE else offer

    def _fired(self, strengths: Floats, variables: Floats) -> tuple[Iterator[FiredRule], list[int]]:
        """The fired rules of one row after another, and how many each row has."""
        if self._offering.rules:
            strengths = np.vstack([strengths, *self._offering.strengths(variables).values()])
        rules, found = np.empty(strengths.size, np.int64), np.empty(strengths.size)
        counts = np.empty(strengths.shape[1], np.int64)
        total = _strongest_first(strengths, rules, found, counts)
        return map(FiredRule, self._ids[rules[:total]].tolist(), found.data), counts.tolist()


def _cells(table: Floats) -> Iterator[float]:
    """Row after row. Lists of them would fill the cache, and busy the garbage collector."""
    return iter(table.ravel().data)


@kernel
def _strongest_first(strengths: Floats, rules: Integers, found: Floats, counts: Integers) -> int:
    """List the rules that fire, row after row, and give their number. Equals keep their order."""
    end = 0
    for row in range(len(counts)):
        start = end
        for rule in range(len(strengths)):
            strength, at = strengths[rule, row], end
            if strength != 0:
                while at > start and found[at - 1] < strength:
                    rules[at], found[at] = rules[at - 1], found[at - 1]
                    at -= 1
                rules[at], found[at] = rule, strength
                end += 1
        counts[row] = end - start
    return end
