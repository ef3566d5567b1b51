"""A compiled model, and the one path that every application takes through it."""

import math
from collections.abc import Mapping, Sequence
from itertools import compress
from operator import attrgetter
from os import PathLike
from typing import Any, TypeVar

import numpy as np

from scorewright.compiled import Floats
from scorewright.document import Document, parse_document
from scorewright.errors import ApplicationError, Fault
from scorewright.formats.model_file import read_document, write_document
from scorewright.fuzzy.rule_base import Inferred
from scorewright.scoring.application import ApplicationReader, application_schema
from scorewright.scoring.arrays import ArrayInference
from scorewright.scoring.batch import Admission, Batch
from scorewright.scoring.blend import Blender
from scorewright.scoring.contributions import Explainer
from scorewright.scoring.policy import REFER, Decider
from scorewright.scoring.reasons import NO_REASON, Reasoner
from scorewright.scoring.result import DECISIONS, FiredRule, Result
from scorewright.scoring.scores import Scores

Frame = TypeVar("Frame")

_STRENGTH = attrgetter("strength")


class Model:
    """Immutable, picklable and safe to share between threads.

    `reasons` and `warnings` list all that it can give; `Scores` holds indices into them.
    """

    def __init__(self, document: Document) -> None:
        self.document = document
        self._reader = ApplicationReader(document)
        self._admission = Admission(document)
        self._blender = Blender(document)
        self._decider = Decider(document)
        self._explainer = Explainer(document, self._blender)
        self._reasoner = Reasoner(document, self._decider.crisp_reasons)
        self._infer_arrays = ArrayInference(document, self._admission, self._blender.rules)
        self.name, self.calibrated = document.name, document.calibrated
        self.rules, self.base_score = self._blender.rules, self._explainer.base_score
        self.reasons, self.warnings = self._reasoner.reasons, self._decider.doubts

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_data, (self.document.to_data(),)

    def __repr__(self) -> str:
        return f"<Model {self.name!r}: {len(self.document.rules)} rules>"

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model file: JSON if the name ends in `.json`, and otherwise YAML."""
        write_document(self.document, path)

    def application_schema(self) -> dict[str, Any]:
        """The JSON Schema of what `score` accepts."""
        return application_schema(self.document)

    def warm_up(self) -> None:
        """Load the compiled code now, so that the first real application does not wait for it."""
        batch = self.admit(self._explainer.reference[:, None].copy())
        self.decide(batch)

    def score(
        self, application: Mapping[str, Any], *, reasons: bool = True, suspended: bool = False
    ) -> Result:
        """Decide one application, or raise an ApplicationError that names each bad field."""
        (result,) = self.score_many((application,), reasons=reasons, suspended=suspended)
        if isinstance(result, ApplicationError):
            raise result
        return result

    def score_many(
        self, applications: Sequence[Any], *, reasons: bool = True, suspended: bool = False
    ) -> list[Result | ApplicationError]:
        """Decide each application; a bad one gets its error in place of a result."""
        batch = self.read(applications)
        return self._results(batch, self.decide(batch, reasons=reasons, suspended=suspended))

    def score_table(self, frame: Frame, *, reasons: bool = True) -> Frame:
        """Score a Polars or pandas frame, and give back the same kind with the results added."""
        from scorewright.portfolio.frames import score_table  # Serving does without Polars.

        return score_table(self, frame, reasons=reasons)

    def infer(self, columns: Mapping[str, Any]) -> Inferred:
        """Run the rules alone on an array for each input. NaN is missing; a bad value raises."""
        return self._infer_arrays(columns)

    def read(self, applications: Sequence[Any]) -> Batch:
        """Validate applications, each a mapping, into a batch."""
        return self.admit(*self._reader.read(applications))

    def admit(self, values: Floats, faults: Mapping[int, Sequence[Fault]] | None = None) -> Batch:
        """Fill in the formula inputs of `values` [inputs, rows], and check it, into a batch."""
        return self._admission.admit(values, faults)

    def decide(self, batch: Batch, *, reasons: bool = True, suspended: bool = False) -> Scores:
        """Rules and network, blend, policy, reasons."""
        values = batch.values
        fuzzy_output, match_index = self.rules.infer(values)
        neural = self._blender.neural_log_odds(values)
        score, probability, fuzzy_score, neural_score = self._blender.figures(fuzzy_output, neural)
        decision, warnings, holds = self._decider.decide(values, score, match_index, suspended)
        if reasons:
            contributions = self._explainer.contributions(values, fuzzy_output, neural)
            chosen = self._reasoner.choose(values, holds, contributions)
        else:
            contributions, chosen = np.empty((len(score), 0)), np.empty((len(score), 0), np.int32)
        figures = score, probability, match_index, fuzzy_output, fuzzy_score, neural_score
        if refused := list(batch.faults):
            decision[refused], warnings[refused], chosen[refused] = REFER, False, NO_REASON
            for column in (*figures, contributions):
                column[refused] = math.nan
        return Scores(decision, *figures, warnings, batch.faults, contributions, chosen)

    def _results(self, batch: Batch, scores: Scores) -> list[Result | ApplicationError]:
        rules, players = self.document.fuzzy_rules, self.document.scored_inputs
        explained = scores.reasons.shape[1] > 0
        columns = zip(
            scores.decision.tolist(),
            scores.score.tolist(),
            scores.probability_of_default.tolist(),
            scores.match_index.tolist(),
            scores.fuzzy_output.tolist(),
            scores.fuzzy_score.tolist(),
            scores.neural_score.tolist(),
            self.rules.strengths(batch.values).T.tolist(),  # Not in `Scores`: tables need none.
            scores.contributions.tolist(),
            scores.reasons.tolist(),
            scores.warnings.tolist(),
            strict=True,
        )
        results: list[Result | ApplicationError] = []
        for row, (decision, score, pd, match, output, fuzzy, neural, *lists) in enumerate(columns):
            if row in batch.faults:
                results.append(ApplicationError(batch.faults[row]))
                continue
            strengths, points, chosen, raised = lists
            has_score = score == score
            fired = list(map(FiredRule, compress(rules, strengths), filter(None, strengths)))
            fired.sort(key=_STRENGTH, reverse=True)
            contributions = dict(zip(players, points, strict=False)) if has_score else {}
            results.append(
                Result(
                    decision=DECISIONS[decision],
                    score=score if has_score else None,
                    probability_of_default=pd if has_score else None,
                    calibrated=self.calibrated,
                    match_index=match,
                    fuzzy_output=output if has_score else None,
                    fuzzy_score=fuzzy if has_score else None,
                    neural_score=neural if neural == neural else None,
                    fired_rules=fired,
                    base_score=self.base_score if has_score and explained else None,
                    contributions=contributions,
                    reasons=self._reasoner.with_points(chosen, contributions),
                    warnings=list(compress(self.warnings, raised)),
                )
            )
        return results


def load(source: str | PathLike[str] | Mapping[str, Any]) -> Model:
    """Compile a YAML or JSON model file, or such a document as a mapping."""
    return _from_data(dict(source)) if isinstance(source, Mapping) else Model(read_document(source))


def _from_data(data: dict[str, Any]) -> Model:
    return Model(parse_document(data))
