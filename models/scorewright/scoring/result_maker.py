"""From a batch's columns of scores to a `Result` for each row."""

from collections.abc import Iterator, Sequence
from itertools import compress, islice

import numpy as np
from msgspec import UNSET

from scorewright.compiled import Floats, Integers, kernel
from scorewright.document import Document
from scorewright.errors import ApplicationError
from scorewright.fuzzy.rule_base import RuleBase
from scorewright.scoring.offers import Offering
from scorewright.scoring.reasons import Reasoner
from scorewright.scoring.result import DECISIONS, FactorResult, FiredRule, PolicyWarning, Result
from scorewright.scoring.scores import Scores


class ResultMaker:
    def __init__(
        self,
        document: Document,
        rules: RuleBase,
        offering: Offering,
        reasoner: Reasoner,
        warnings: Sequence[PolicyWarning],
        base_score: float,
    ) -> None:
        self._rules, self._offering, self._reasoner = rules, offering, reasoner
        self._warnings, self._base_score = warnings, base_score
        self._calibrated = document.calibrated
        later = (id for block in document.offer_blocks.values() for id in block.rules)
        self._ids = np.array([*document.fuzzy_rules, *later], object)
        self._players, self._factors = document.scored_inputs, tuple(document.factors)
        self._offers = tuple(document.offers)
        self._grades = (*document.grades, None) if document.grades else ()  # NO_GRADE is last.

    def __call__(self, values: Floats, scores: Scores) -> list[Result | ApplicationError]:
        explained = scores.reasons.shape[1] > 0
        grades = scores.grade.tolist() if self._grades else []
        offers = scores.offers.tolist() if self._offers else []
        columns = zip(
            scores.decision.tolist(),
            scores.score.tolist(),
            scores.probability_of_default.tolist(),
            scores.match_index.tolist(),
            scores.fuzzy_output.tolist(),
            scores.fuzzy_score.tolist(),
            scores.neural_score.tolist(),
            scores.adjustment.tolist(),
            self._fired(values, scores.variables),
            scores.contributions.tolist(),
            scores.reasons.tolist(),
            scores.warnings.tolist(),
            scores.factor_points.tolist(),
            scores.factor_matches.tolist(),
            strict=False,
        )
        results: list[Result | ApplicationError] = []
        for row, (code, score, pd, match, output, fuzzy, neural, *rest) in enumerate(columns):
            if row in scores.errors:
                results.append(ApplicationError(scores.errors[row]))
                continue
            adjustment, fired, points, chosen, raised, factor_points, factor_matches = rest
            has_score, decision = score == score, DECISIONS[code]
            is_explained = has_score and explained
            contributions = dict(zip(self._players, points, strict=False)) if is_explained else {}
            factors = map(FactorResult, factor_points, factor_matches)
            results.append(
                Result(  # By position, which takes a third of the time.
                    decision,
                    score if has_score else None,
                    pd if has_score else None,
                    self._calibrated,
                    match,
                    output if has_score else None,
                    fuzzy if has_score else None,
                    neural if neural == neural else None,
                    fired,
                    self._base_score if is_explained else None,
                    contributions,
                    self._reasoner.with_points(chosen, contributions),
                    list(compress(self._warnings, raised)),
                    dict(zip(self._factors, factors, strict=False)) or None,
                    adjustment if adjustment == adjustment else None,
                    self._grades[grades[row]] if grades else UNSET,
                    self._offer(decision, offers[row]) if offers else UNSET,
                )
            )
        return results

    def _offer(self, decision: str, amounts: list[float]) -> dict[str, float | None] | None:
        if decision == "decline":
            return None
        return {name: x if x == x else None for name, x in zip(self._offers, amounts, strict=True)}

    def _fired(self, values: Floats, variables: Floats) -> Iterator[list[FiredRule]]:
        """Each row's fired rules. They are not in `Scores`, since tables need none."""
        strengths = self._rules.strengths(values)
        if self._offering.rules:
            strengths = np.vstack([strengths, *self._offering.strengths(variables).values()])
        rules, sorted_strengths = np.empty(strengths.size, np.int64), np.empty(strengths.size)
        counts = np.empty(strengths.shape[1], np.int64)
        total = _strongest_first(strengths, rules, sorted_strengths, counts)
        ids = self._ids.take(rules[:total]).tolist()
        fired = map(FiredRule, ids, sorted_strengths[:total].tolist())
        return (list(islice(fired, count)) for count in counts.tolist())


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
