"""Past loans that do not say when they were applied for."""

from collections.abc import Iterator, Sequence

from scorewright.document.formula import Elapsed
from scorewright.learning.summary import Note
from scorewright.model import Model
from scorewright.tables.scoring.inputs import AS_OF, as_of_column


def undated_notes(model: Model, headers: Sequence[str]) -> Iterator[Note]:
    for name, formula in (
        model.document.formulas.items() if not as_of_column(model, headers) else ()
    ):
        if any(isinstance(item, Elapsed) and len(item.dates) == 1 for item in formula):
            message = (
                f"`{name}` was counted up to the current day, and not to when each loan was "
                f"applied for; give those dates in a column called `{AS_OF}`"
            )
            yield Note("no_as_of", name, message)
