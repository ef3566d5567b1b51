"""What changes when one model replaces another, over a stream of applications."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from types import NoneType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scorewright.analysis.statistics.swap_sets import REFUSED, Impact, Side, Swaps
from scorewright.compiled import Floats
from scorewright.document.inputs import CategoryInput, Input, NumberInput, UnreadableError
from scorewright.errors import ErrorDetail
from scorewright.model import Model
from scorewright.scoring.batch import Batch
from scorewright.scoring.result import PolicyWarning
from scorewright.scoring.scores import Scores

if TYPE_CHECKING:
    from scorewright.tables.frames import Frame

__all__ = ["Comparison", "Impact", "Side", "Swaps", "read_asked"]

_MAX_CAUSES = 3  # Of refusals or of warnings, for each model; one or two fields explain nearly all.


class Comparison(Swaps):
    """Scores each piece with both models, whose inputs may differ."""

    def __init__(self, before: Model, after: Model) -> None:
        super().__init__()
        self._models = before, after
        self._causes: tuple[Counter[str], ...] = Counter(), Counter()
        self._warnings: tuple[Counter[str], ...] = Counter(), Counter()

    def add_applications(
        self,
        applications: Sequence[Mapping[str, Any]],
        defaulted: ArrayLike | None = None,
        ids: Sequence[str] | None = None,
    ) -> None:
        """Each model gets the fields that it asks for, and is spared the others."""
        columns = _Columns(applications)
        self._add_batches([columns.batch_for(model) for model in self._models], defaulted, ids)

    def add_table(
        self, frame: "Frame", defaulted: ArrayLike | None = None, ids: Sequence[str] | None = None
    ) -> None:
        from scorewright.tables.scoring.inputs import read_batch  # Serving does without Polars.

        self._add_batches([read_batch(model, frame) for model in self._models], defaulted, ids)

    def _add_batches(
        self, batches: Sequence[Batch], defaulted: ArrayLike | None, ids: Sequence[str] | None
    ) -> None:
        sides, warnings = [], []
        for model, batch, causes in zip(self._models, batches, self._causes, strict=True):
            scores = model.decide(batch, reasons=False)
            scores.decision[list(batch.errors)] = REFUSED
            causes.update(errors[0].message for errors in batch.errors.values())
            sides.append(Side(scores.decision, scores.score))
            warnings.append(_input_warnings(model, scores))
        self.add_results(sides[0], sides[1], defaulted, ids)
        before, after = (side.answer for side in sides)
        flipped = (before != after) & (before != REFUSED) & (after != REFUSED)
        for own, other, counts in zip(warnings, warnings[::-1], self._warnings, strict=True):
            for warning, raised in own.items():
                if rows := np.count_nonzero(flipped & (raised > other.get(warning, False))):
                    counts[warning.message] += int(rows)

    def _notes(self) -> list[str]:
        old, new = (model.document.asked_inputs for model in self._models)
        notes = [
            f"The new model no longer takes `{name}`. It was left out here, but a request that "
            "still sends it will be refused."
            for name in old
            if name not in new
        ]
        notes += [f"The new model takes a new field, `{name}`." for name in new if name not in old]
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


def read_asked(model: Model, applications: Sequence[Mapping[str, Any]]) -> Batch:
    """Applications made for another model: fields that this one does not ask for are left out."""
    return _Columns(applications).batch_for(model)


class _Columns:
    """Reads each field once for both models, as reading takes longer than scoring."""

    def __init__(self, applications: Sequence[Mapping[str, Any]]) -> None:
        self._applications = applications
        self._read: dict[tuple[str, tuple[str, ...]], tuple[Floats, dict[int, str]]] = {}

    def batch_for(self, model: Model) -> Batch:
        inputs = model.document.inputs
        values = np.full((len(inputs), len(self._applications)), np.nan)
        errors: dict[int, list[ErrorDetail]] = {}
        for position, (name, spec) in enumerate(inputs.items()):
            if spec.formula is not None:
                continue
            key = name, spec.values if isinstance(spec, CategoryInput) else ()
            if key not in self._read:
                self._read[key] = _column(spec, [fields.get(name) for fields in self._applications])
            values[position], causes = self._read[key]
            for row, cause in causes.items():
                errors.setdefault(row, []).append(ErrorDetail(name, f"`{name}` {cause}"))
        return model.admit(values, errors)


def _column(spec: Input, cells: list[Any]) -> tuple[Floats, dict[int, str]]:
    """The values, and for each row that cannot be read, why."""
    kinds = set(map(type, cells)) - {NoneType}
    with suppress(UnreadableError, OverflowError):  # The usual cases, without a call for each cell.
        if isinstance(spec, CategoryInput) and kinds <= {str}:
            codes = {cell: spec.read(cell) for cell in set(cells)}
            return np.array([codes[cell] for cell in cells]), {}
        if isinstance(spec, NumberInput) and kinds <= {int, float}:
            numbers = np.array(cells, np.float64)
            if all(cells[row] is None for row in np.flatnonzero(np.isnan(numbers)).tolist()):
                return numbers, {}
    values, causes = np.full(len(cells), np.nan), {}
    for row, cell in enumerate(cells):
        try:
            values[row] = spec.read(cell)
        except UnreadableError as error:
            causes[row] = str(error)
    return values, causes


def _input_warnings(model: Model, scores: Scores) -> dict[PolicyWarning, NDArray[np.bool_]]:
    """The rows that raise each warning about a value, such as an unknown category."""
    columns = zip(model.warnings, scores.warnings.T, strict=True)
    return {warning: raised for warning, raised in columns if warning.field}
