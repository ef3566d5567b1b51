"""What follows from the score: a grade, and offers such as a limit or a rate."""

import math
from contextlib import suppress
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, PlainValidator, model_validator

from scorewright.document.base import (
    MAX_NAME_LENGTH,
    UNSTORABLE,
    Name,
    Number,
    Section,
    Text,
    is_null,
)
from scorewright.document.decision import Points
from scorewright.document.inference import Inference, Output, check_range, check_terms
from scorewright.document.inputs.common import MAX_TERMS
from scorewright.document.shapes import Shape
from scorewright.document.spellings import fold

MAX_GRADES = 100  # A master scale has about twenty.
MAX_OFFERS = 50
MAX_TABLE_ROWS = 2_000  # Twenty grades, by ten amounts, by ten terms.
MAX_TABLE_KEYS = 10


def _best_first(grades: dict[str, float]) -> dict[str, float]:
    if len(set(grades.values())) < len(grades):
        raise ValueError("two grades have the same lowest score")
    if len(set(map(fold, grades))) < len(grades):
        raise ValueError("a grade is listed twice; case and surrounding spaces do not count")
    return dict(sorted(grades.items(), key=lambda grade: -grade[1]))


Grades = Annotated[dict[Name, Points], Field(max_length=MAX_GRADES), AfterValidator(_best_first)]


def _cell(given: Any) -> Any:
    if isinstance(given, list | tuple):
        return [None if is_null(part) else _scalar(part) for part in given]
    return _scalar(given)


def _scalar(given: Any) -> str | float:
    """YAML gives text where JSON gives numbers. Only text that a number spells becomes one."""
    if isinstance(given, float) and given.is_integer() and abs(given) < 1e15:
        given = int(given)
    text = str(given).lower() if isinstance(given, bool) else str(given)
    if not isinstance(given, str | int | float) or len(text) > MAX_NAME_LENGTH:
        raise ValueError('expected a number, a name, a band or "*"')
    if UNSTORABLE.search(text):
        raise ValueError("must not hold NUL or broken characters")
    for kind in (int, float):
        with suppress(ValueError):
            if str(number := kind(text)) == text and abs(number) < 1e15:
                return text if kind is float and number % 1 == 0 else number
    return text


def _ends_in_a_number(row: tuple[Any, ...]) -> tuple[Any, ...]:
    with suppress(IndexError, TypeError, ValueError):
        if math.isfinite(value := float(row[-1])):
            return (*row[:-1], value)
    raise ValueError("a row ends with the offer: a number, with a decimal point and no unit")


_Cell = Annotated[Any, PlainValidator(_cell, str | float | list[str | float | None])]
_Row = Annotated[tuple[_Cell, ...], AfterValidator(_ends_in_a_number)]


class Offer(Section):
    """A `formula`, a decision `table` with its keys in `by`, or a rule block with `terms`.

    `higher_is` is for the applicant. A block's `inference` overrides the model's, key by key.
    """

    label: Text | None = None
    higher_is: Literal["better", "worse"] | None = None
    formula: Text | None = None
    by: Annotated[tuple[Name, ...], Field(max_length=MAX_TABLE_KEYS)] = ()
    table: Annotated[tuple[_Row, ...], Field(max_length=MAX_TABLE_ROWS)] = ()
    range: tuple[Number, Number] | None = None
    terms: Annotated[dict[Name, Shape], Field(max_length=MAX_TERMS)] = {}
    inference: Inference | None = None

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        is_block = bool(self.terms or self.range or self.inference)
        if bool(self.formula) + bool(self.by or self.table) + is_block != 1:
            raise ValueError("an offer has one of: a `formula`; `by` and a `table`; or `terms`")
        if bool(self.by) != bool(self.table):
            raise ValueError("a decision table needs both `by` and the rows of its `table`")
        if len(set(self.by)) < len(self.by):
            raise ValueError("`by` names a key twice")
        for number, row in enumerate(self.table, 1):
            if len(row) != len(self.by) + 1:
                raise ValueError(
                    f"row {number} needs {len(self.by) + 1} entries: one for each key in `by`, "
                    "and then the offer"
                )
        if is_block:
            self._check_block()
        return self

    def _check_block(self) -> None:
        if not self.terms:
            raise ValueError("a rule block needs `terms`")
        if self.range is None and any(shape.spike is None for shape in self.terms.values()):
            raise ValueError("terms with an area need a `range`, such as `[0, 30]`")
        check_terms(self.terms, check_range(self._ends))

    def as_output(self, name: str) -> Output:
        return Output.model_construct(name=name, range=self._ends, terms=self.terms)

    def settings(self, inherited: Inference) -> Inference:
        own = self.inference or Inference()
        return inherited.model_copy(update={key: getattr(own, key) for key in own.model_fields_set})

    @property
    def _ends(self) -> tuple[float, float]:
        if self.range:
            return self.range
        places = [shape.corners[0] for shape in self.terms.values()]
        margin = (max(places) - min(places)) / 10 or max(1.0, abs(places[0]))
        return min(places) - margin, max(places) + margin
