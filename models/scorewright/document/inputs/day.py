"""A date, such as the day on which a customer joined."""

import math
from datetime import date
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import field_validator

from scorewright.document.dates import FIRST_DAY, LAST_DAY, TODAY_SCALE, parse_day
from scorewright.document.inputs.common import (
    NoQuantity,
    UnreadableError,
    is_absent,
)
from scorewright.document.shapes import Shape
from scorewright.document.spellings import MISSING
from scorewright.document.training import InputStatistics


class DateInput(NoQuantity):
    """Only formulas read a date. `document/dates.py` says how the matrix holds it."""

    type: Literal["date"]

    terms: ClassVar[dict[str, Shape]] = {}
    stress_value: ClassVar[None] = None
    codes: ClassVar[tuple[float, ...]] = ()
    limits: ClassVar[tuple[float, float]] = (FIRST_DAY.toordinal(), LAST_DAY.toordinal() + 1)

    @field_validator("changeable")
    @classmethod
    def _is_fixed(cls, changeable: bool) -> bool:
        if changeable:
            raise ValueError("only a number or a category can be `changeable`")
        return changeable

    def read(self, value: Any) -> float:
        is_nat = isinstance(value, date | np.datetime64) and value != value
        is_blank = isinstance(value, str) and value.strip().lower() in MISSING
        if is_absent(value) or is_nat or is_blank:
            return math.nan
        try:
            return float(parse_day(value).toordinal())
        except ValueError as error:
            raise UnreadableError(str(error)) from None

    def value_of(self, number: float) -> str | None:
        return None if math.isnan(number) else date.fromordinal(int(number)).isoformat()

    def typical(self, seen: InputStatistics) -> float:
        """Any day will do that is its own `today`, so that no result depends on the clock."""
        return date(2000, 1, 1).toordinal() * (1 + 1 / TODAY_SCALE)

    def application_schema(self) -> dict[str, Any]:
        return self._schema("string") | {"format": "date"}
