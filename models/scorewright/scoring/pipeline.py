"""The one path that every application takes, from its values to a decision."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from scorewright.compiled import Floats, Integers
from scorewright.document import Document
from scorewright.errors import ApplicationError, ErrorDetail
from scorewright.fuzzy.kernel import NOT_WANTED
from scorewright.fuzzy.rule_base import Inferred, RuleBase
from scorewright.scoring.application import ApplicationReader, application_schema
from scorewright.scoring.arrays import ArrayInference
from scorewright.scoring.batch import Admission, Batch
from scorewright.scoring.contributions import Explainer, base_output
from scorewright.scoring.directions import ByTrial, FromReference
from scorewright.scoring.offers import NO_GRADE, Offering, grades_of, offers_made
from scorewright.scoring.policy import REFER, Decider
from scorewright.scoring.reasons import NO_REASON, Reasoner
from scorewright.scoring.reference import reference_applicant
from scorewright.scoring.result import Result
from scorewright.scoring.result_maker import ResultMaker
from scorewright.scoring.rounding import rounded_parts
from scorewright.scoring.score_formula import ScoreFormula
from scorewright.scoring.scorers import compile_scorers
from scorewright.scoring.scores import NO_GRADES, NO_OFFERS, Scores
from scorewright.scoring.stress_test import StressTest
from scorewright.scoring.today import AsOf, Day


class Pipeline:
    """`reasons` and `warnings` list all that it can give; `Scores` holds indices into them."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._reader = ApplicationReader(document)
        self._admission = Admission(document)
        self.rules, self.reference = RuleBase(document), reference_applicant(document)
        base = base_output(document, self.rules, self.reference)
        self.score_formula = ScoreFormula(document, base)
        self.scorers = compile_scorers(document, self.rules, self.reference)
        _, *self._later_scorers = self.scorers.values()
        self._rule_count = len(document.fuzzy_rules)
        self.stress_test = StressTest(document.inputs, self.trial_scores)
        self._approve_from = document.policy.approve_from if document.policy else math.inf
        self.offering = Offering(document, self.rules)
        self._decider = Decider(document, self.stress_test.warnings)
        self._lowest_scores = np.array(list(document.grades.values()), np.float64)
        self._reads_results = len(document.variables) > len(document.inputs)
        self._has_offers = bool(document.grades or document.offers)
        self._explainer = Explainer(
            document, self.scorers.values(), self.score_formula, self.reference, base
        )
        derive = self._admission.derive
        self._sides = (
            ByTrial(document, self.rules, self.reference, derive, self._trial_points)
            if document.adds_points
            else FromReference(document, self.reference)
        )
        self._reasoner = Reasoner(document, self._decider.crisp_reasons, self._sides)
        self._infer_arrays = ArrayInference(document, self._admission, self.rules)
        self.name, self.calibrated = document.name, document.calibrated
        self.base_score = self._explainer.base_score
        self.reasons, self.warnings = self._reasoner.reasons, self._decider.warnings
        self._results = ResultMaker(
            document, self.offering, self._reasoner, self.warnings, self.base_score
        )

    def application_schema(self) -> dict[str, Any]:
        """The JSON Schema of what `score` accepts."""
        return application_schema(self.document)

    def warm_up(self) -> None:
        """Load the compiled code now, so that the first real application does not wait for it."""
        batch = self.admit(self.reference[:, None].copy())
        self._results(scores := self.decide(batch), self.rules.strengths(batch.values))
        # With every input costly, since the reference applicant needs no trials.
        costs = np.full_like(scores.contributions, -1.0)
        self._sides(batch.values, costs, self.rules.infer_blocks(batch.values).fuzzy_output)

    def score(
        self,
        application: Mapping[str, Any],
        *,
        reasons: bool = True,
        suspended: bool = False,
        as_of: Day = None,
    ) -> Result:
        """Decide one application, or raise an ApplicationError that names each bad field.

        Args:
            application: Each input's value, by name or at its `path`.
            reasons: False skips contributions and reason codes, which take most of the time.
            suspended: True refers every application, as a suspended model does.
            as_of: The date that formulas call `today`. By default, the current day in UTC.
        """
        (result,) = self.score_many(
            (application,), reasons=reasons, suspended=suspended, as_of=as_of
        )
        if isinstance(result, ApplicationError):
            raise result
        return result

    def score_many(
        self,
        applications: Sequence[Any],
        *,
        reasons: bool = True,
        suspended: bool = False,
        as_of: AsOf = None,
    ) -> list[Result | ApplicationError]:
        """Decide each application; a bad one gets its error in place of a result.

        Args:
            applications: Mappings, each as for `score`.
            reasons, suspended: As for `score`.
            as_of: As for `score`: one date for all, or a list with one for each.
        """
        batch = self.read(applications, as_of)
        strengths = np.empty((self._rule_count, batch.values.shape[1]))
        return self._results(self._decide(batch, reasons, suspended, strengths), strengths)

    def infer(self, columns: Mapping[str, Any], *, as_of: Day = None) -> Inferred:
        """Run the fuzzy rules alone, for arrays of `fuzzy_output` and `match_index`.

        Args:
            columns: An array for each input that is not a formula. NaN means missing.
            as_of: As for `score`.
        """
        return self._infer_arrays(columns, as_of)

    def read(self, applications: Sequence[Any], as_of: AsOf = None) -> Batch:
        """Validate applications into a batch for `decide`.

        Args:
            applications: Mappings, each as for `score`.
            as_of: As for `score_many`.
        """
        batch = self._admission.admit(*self._reader.read(applications), as_of)
        for row, errors in batch.errors.items():
            batch.errors[row] = self._reader.located(errors)
        return batch

    def admit(
        self,
        values: Floats,
        errors: Mapping[int, Sequence[ErrorDetail]] | None = None,
        as_of: AsOf = None,
    ) -> Batch:
        """Fill in the formula inputs of `values` [inputs, rows], and check it, into a batch."""
        return self._admission.admit(values, errors, as_of)

    def decide(self, batch: Batch, *, reasons: bool = True, suspended: bool = False) -> Scores:
        """Score a batch and apply the policy. The results are arrays, with an entry a row.

        Args:
            batch: What `read` returned.
            reasons, suspended: As for `score`.
        """
        return self._decide(batch, reasons, suspended, NOT_WANTED)

    def _decide(self, batch: Batch, reasons: bool, suspended: bool, strengths: Floats) -> Scores:
        """The rules' `strengths` are not in `Scores`, since tables need none."""
        values, errors = batch
        blocks = self.rules.infer_blocks(values, strengths)
        fuzzy_output, match_index = self.rules.total(blocks)
        outputs = [fuzzy_output]
        for scorer in self._later_scorers:
            outputs.append(scorer.outputs(values))
        score, probability, fuzzy_score, neural_score, adjustment = self.score_formula.figures(
            *outputs
        )
        variables, (points, matches) = values, self._factors(blocks, fuzzy_score)
        grade = NO_GRADES
        if self._has_offers or self._reads_results:
            own = points.T if self.document.factors else blocks.fuzzy_output
            if self._has_offers:
                grade = grades_of(self._lowest_scores, score)
            variables = self.offering.variables(values, score, probability, grade, own)
        failed = self.stress_test.failures(values, score, self._approve_from)
        decision, warnings, signs = self._decider.decide(
            variables, score, match_index, failed, suspended
        )
        if reasons:
            contributions = self._explainer.contributions(
                values, outputs, blocks.fuzzy_output, score
            )
            holds = signs[: len(self._decider.crisp_reasons)]
            chosen = self._reasoner.choose(values, holds, contributions, blocks.fuzzy_output)
        else:
            contributions, chosen = np.empty((len(score), 0)), np.empty((len(score), 0), np.int32)
        offers = NO_OFFERS
        if self._has_offers:
            offers = offers_made(variables, len(self.document.offers), decision)
        scores = Scores(
            decision,
            score,
            probability,
            match_index,
            fuzzy_output,
            fuzzy_score,
            neural_score,
            adjustment,
            points,
            matches,
            warnings,
            errors,
            contributions,
            chosen,
            variables,
            grade,
            offers,
        )
        if errors:
            self._blank_refused(scores)
        return scores

    def _blank_refused(self, scores: Scores) -> None:
        rows = list(scores.errors)
        scores.decision[rows], scores.warnings[rows], scores.reasons[rows] = REFER, False, NO_REASON
        for column in (*scores.figures, scores.contributions):
            column[rows] = math.nan
        if self._has_offers:
            scores.grade[rows], scores.offers[rows] = NO_GRADE, math.nan

    def grade_of(self, score: Floats) -> Integers:
        """Each score's place among the model's `grades`, best first; −1 if it has no grade.

        Args:
            score: An array of scores.
        """
        return grades_of(self._lowest_scores, np.ascontiguousarray(score, np.float64))

    def trial_scores(self, values: Floats) -> Floats:
        """The scores alone, of values that need no checking.

        Args:
            values: [inputs, rows], in which the formula inputs are filled in afresh.
        """
        self._admission.derive(values)
        outputs = (scorer.outputs(values) for scorer in self._later_scorers)
        return self.score_formula.figures(self.rules.infer(values).fuzzy_output, *outputs).score

    def _trial_points(self, values: Floats) -> Floats:
        """An adjustment is left out: it is small and costly, and a reason should be a rule's."""
        scorers = self._later_scorers if self.document.network_share else ()
        output = self.rules.infer(values).fuzzy_output
        return self.score_formula.points(output, *(each.outputs(values) for each in scorers))

    def _factors(self, blocks: Inferred, fuzzy_score: Floats) -> tuple[Floats, Floats]:
        """Each factor's points and match index, as [rows, factors]."""
        if (base := self.document.base_points) is None:
            return (none := np.empty((len(fuzzy_score), 0))), none
        return rounded_parts(blocks.fuzzy_output, fuzzy_score, base), blocks.match_index.T
