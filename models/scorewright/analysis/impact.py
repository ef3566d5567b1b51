"""What changes when one model replaces another, over a stream of applications."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from scorewright.analysis.swaps import REFUSED, Impact, Side, Swaps
from scorewright.document.inputs import CategoryInput
from scorewright.model import Model
from scorewright.scoring.batch import Batch

if TYPE_CHECKING:
    from scorewright.formats.frames import Frame

__all__ = ["Comparison", "Impact", "Side", "Swaps"]

_MAX_CAUSES = 3  # Of refusals, for each model; one or two fields explain nearly all.


class Comparison(Swaps):
    """Scores each piece with both models, whose inputs may differ."""

    def __init__(self, before: Model, after: Model) -> None:
        super().__init__()
        self._models = before, after
        self._read_alike = _layout(before) == _layout(after)
        self._causes: tuple[Counter[str], ...] = Counter(), Counter()

    def add_applications(
        self,
        applications: Sequence[Mapping[str, Any]],
        defaulted: ArrayLike | None = None,
        ids: Sequence[str] | None = None,
    ) -> None:
        """Each model gets the fields that it asks for, and is spared the others."""
        before, after = self._models
        first = _read(before, applications)
        if self._read_alike:  # Reading takes longer than scoring, so share it where we can.
            second = after.admit(first.values.copy(), first.faults)
        else:
            second = _read(after, applications)
        self._add_batches((first, second), defaulted, ids)

    def add_table(
        self, frame: "Frame", defaulted: ArrayLike | None = None, ids: Sequence[str] | None = None
    ) -> None:
        from scorewright.scoring.table import read_batch  # Serving does without Polars.

        self._add_batches([read_batch(model, frame) for model in self._models], defaulted, ids)

    def _add_batches(
        self, batches: Sequence[Batch], defaulted: ArrayLike | None, ids: Sequence[str] | None
    ) -> None:
        sides = []
        for model, batch, causes in zip(self._models, batches, self._causes, strict=True):
            scores = model.decide(batch, reasons=False)
            scores.decision[list(batch.faults)] = REFUSED
            causes.update(faults[0].message for faults in batch.faults.values())
            sides.append(Side(scores.decision, scores.score))
        self.add_results(sides[0], sides[1], defaulted, ids)

    def _notes(self) -> list[str]:
        old, new = map(_fields, self._models)
        notes = [
            f"The new model no longer takes `{name}`. It was left out here, but a request that "
            "still sends it will be refused."
            for name in old
            if name not in new
        ]
        notes += [f"The new model takes a new field, `{name}`." for name in new if name not in old]
        for which, causes in zip(("current", "new"), self._causes, strict=True):
            notes += [
                f"The {which} model refuses {count:,} of the applications: {cause}."
                for cause, count in causes.most_common(_MAX_CAUSES)
            ]
        return notes + super()._notes()


def _read(model: Model, applications: Sequence[Mapping[str, Any]]) -> Batch:
    asked = set(_fields(model))
    return model.read(
        [
            fields if asked.issuperset(fields) else {name: fields.get(name) for name in asked}
            for fields in applications
        ]
    )


def _fields(model: Model) -> list[str]:
    return [name for name, spec in model.document.inputs.items() if spec.formula is None]


def _layout(model: Model) -> list[tuple[object, ...]]:
    """All that decides how an application is read, and whether it is refused."""
    return [
        (name, spec.optional, spec.values)
        if isinstance(spec, CategoryInput)
        else (name, spec.optional, spec.formula, spec.min, spec.max, spec.codes)
        for name, spec in model.document.inputs.items()
    ]
