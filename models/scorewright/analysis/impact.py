"""What changes when one model replaces another, over a stream of applications."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scorewright.analysis.changes.requests import request_changes
from scorewright.analysis.past_applications import PastApplications
from scorewright.analysis.statistics.swap_sets import REFUSED, Impact, Side, Swaps
from scorewright.model import Model
from scorewright.scoring.batch import Batch
from scorewright.scoring.result import PolicyWarning
from scorewright.scoring.scores import Scores

if TYPE_CHECKING:
    from scorewright.tables.frames import Frame

__all__ = ["Comparison", "Impact", "Side", "Swaps"]

_MAX_CAUSES = 3  # Of refusals or of warnings, for each model; one or two fields explain nearly all.


class Comparison(Swaps):
    """Scores each piece with both models, whose inputs may differ."""

    def __init__(self, before: Model, after: Model, *, is_rollback: bool = False) -> None:
        super().__init__(before.document, after.document)
        self._models, self._is_rollback = (before, after), is_rollback
        self._causes: tuple[Counter[str], ...] = Counter(), Counter()
        self._warnings: tuple[Counter[str], ...] = Counter(), Counter()

    def add_applications(
        self,
        applications: Sequence[Mapping[str, Any]] | PastApplications,
        defaulted: ArrayLike | None = None,
        ids: Sequence[str] | None = None,
    ) -> None:
        """Each model gets the fields that it asks for, and is spared the others."""
        if not isinstance(applications, PastApplications):
            sent_to = self._models[0].document, range(len(applications))
            applications = PastApplications(applications, sent_to=[sent_to])
        self._add_batches([applications.batch_for(m) for m in self._models], defaulted, ids)

    def add_table(
        self, frame: "Frame", defaulted: ArrayLike | None = None, ids: Sequence[str] | None = None
    ) -> None:
        from scorewright.tables.scoring.inputs import read_batch  # Serving does without Polars.

        self._add_batches([read_batch(model, frame) for model in self._models], defaulted, ids)

    def _add_batches(
        self, batches: Sequence[Batch], defaulted: ArrayLike | None, ids: Sequence[str] | None
    ) -> None:
        scored, warnings = [], []
        for model, batch, causes in zip(self._models, batches, self._causes, strict=True):
            scores = model.decide(batch, reasons=False)
            scores.decision[list(batch.errors)] = REFUSED
            causes.update(errors[0].message for errors in batch.errors.values())
            scored.append(scores)
            warnings.append(_input_warnings(model, scores))
        sides = [Side(scores.decision, scores.score) for scores in scored]
        self.add_results(sides[0], sides[1], defaulted, ids)
        before, after = (side.answer for side in sides)
        accepted = (before != REFUSED) & (after != REFUSED)
        self.offers.add([model.document for model in self._models], scored, accepted)
        flipped = (before != after) & accepted
        for own, other, counts in zip(warnings, warnings[::-1], self._warnings, strict=True):
            for warning, raised in own.items():
                if rows := np.count_nonzero(flipped & (raised > other.get(warning, False))):
                    counts[warning.message] += int(rows)

    def _notes(self) -> list[str]:
        before, after = (model.document for model in self._models)
        changes = request_changes(before, after, is_rollback=self._is_rollback)
        notes = [change.message for change in changes]
        for which, causes, warnings in zip(
            ("current", "new"), self._causes, self._warnings, strict=True
        ):
            notes += [
                f"The {which} model refuses {count:,} of the applications: {cause}."
                for cause, count in causes.most_common(_MAX_CAUSES)
            ]
            notes += [
                f"For {count:,} of those that flip, only the {which} model has this warning, which "
                f"bars an approval whatever the score: {warning}."
                for warning, count in warnings.most_common(_MAX_CAUSES)
            ]
        return notes + super()._notes()


def _input_warnings(model: Model, scores: Scores) -> dict[PolicyWarning, NDArray[np.bool_]]:
    """The rows that raise each warning about a value, such as an unknown category."""
    columns = zip(model.warnings, scores.warnings.T, strict=True)
    return {warning: raised for warning, raised in columns if warning.field}
