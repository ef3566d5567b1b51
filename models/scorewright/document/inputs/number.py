"""A number that is sent, or a formula over others."""

import math
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, ValidationInfo, field_validator, model_validator

from scorewright.document.base import (
    MAX_NAME_LENGTH,
    UNSTORABLE,
    Name,
    Number,
    Text,
)
from scorewright.document.inputs.common import (
    LARGEST,
    MAX_TERMS,
    PLAIN_NUMBER,
    BaseInput,
    ReasonText,
    UnreadableError,
    is_absent,
)
from scorewright.document.number_text import AmbiguousError, Separators, parse_phrase, value_of
from scorewright.document.shapes import Shape, all_corners
from scorewright.document.spellings import MISSING_NUMBER, PLAIN, Labels
from scorewright.document.training import InputStatistics
from scorewright.errors import suggest

MAX_SPECIAL_CODES = 50  # Bureaus use a handful.
WORD_CODE = -999_999_999  # Training numbers the words among a column's figures from here down.
# With decimal commas, `1.200` could still be a caller's plain decimal.
_SEPARATORS: dict[str | None, Separators] = {".": {".": True, ",": False}, ",": {",": True}}


class NumberInput(BaseInput):
    type: Literal["number"]
    min: Number | None = None
    max: Number | None = None
    formula: Text | None = None
    percent: bool = False
    unit: Name | None = None
    marks: Annotated[str, Field(pattern=r"^[^0-9.,()%-]*$", max_length=MAX_NAME_LENGTH)] = ""
    decimal_separator: Literal[".", ","] | None = None
    unreadable: Name | None = None
    reason_if_low: ReasonText | None = None
    reason_if_high: ReasonText | None = None
    monotone: Literal["safer", "riskier"] | None = None
    special: Annotated[dict[Name, Number], Field(max_length=MAX_SPECIAL_CODES)] = {}
    stress_value: Number | None = None
    stress_codes: Annotated[tuple[Name, ...], Field(max_length=MAX_SPECIAL_CODES)] = ()
    terms: Annotated[dict[Name, Shape], Field(max_length=MAX_TERMS)] = {}

    @field_validator("max")
    @classmethod
    def _above_min(cls, high: float, info: ValidationInfo) -> float:
        if (low := info.data.get("min")) is not None and high < low:
            raise ValueError("`max` is below `min`")
        return high

    @field_validator("special")
    @classmethod
    def _codes_differ(cls, special: dict[str, float], info: ValidationInfo) -> dict[str, float]:
        if len(set(special.values())) < len(special):
            raise ValueError("two special codes have the same number")
        if special and info.data.get("formula"):
            raise ValueError("a formula has no special codes; declare them on its operands")
        return special

    @field_validator("stress_value")
    @classmethod
    def _is_asked_for(cls, value: float, info: ValidationInfo) -> float:
        if info.data.get("formula"):
            raise ValueError("a formula has no `stress_value`; give its operands one")
        return value

    @field_validator("stress_codes")
    @classmethod
    def _are_special(cls, codes: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        for code in codes:
            if code not in (special := info.data.get("special", codes)):
                raise ValueError(f"no special code `{code}`{suggest(code, special)}")
        if codes and info.data.get("stress_value", 0) is None:
            raise ValueError("`stress_codes` need a `stress_value`")
        return codes

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        if shared := sorted(self.special.keys() & self.terms.keys()):
            raise ValueError(f"`{shared[0]}` names both a term and a special code")
        if self.unreadable is not None and self.unreadable not in self.special:
            raise ValueError(f"`unreadable` names a special code, and `{self.unreadable}` is none")
        if self.path and self.formula:
            raise ValueError("a formula is never sent, so it has no `path`")
        return self

    @property
    def is_required(self) -> bool:
        return not self.optional and self.formula is None

    @property
    def codes(self) -> tuple[float, ...]:
        """The values that are no quantity, and count as missing."""
        return tuple(self.special.values())

    @property
    def bounds(self) -> list[float]:
        """Those of `min` and `max` that are set."""
        return [bound for bound in (self.min, self.max) if bound is not None]

    @property
    def span(self) -> tuple[float, float] | None:
        """From the first corner of its terms to the last."""
        corners = all_corners(self.terms.values())
        return (min(corners), max(corners)) if corners else None

    @property
    def limits(self) -> tuple[float, float]:
        """The lowest and the highest value that the matrix may hold, codes apart."""
        return (
            -LARGEST if self.min is None else self.min,
            LARGEST if self.max is None else self.max,
        )

    def read(self, value: Any) -> float:
        """A caller's value as the matrix holds it, or an UnreadableError."""
        if isinstance(value, str):
            return self._read_sent_text(value.strip())
        if is_absent(value):
            return math.nan
        if isinstance(value, bool | np.timedelta64) or not isinstance(value, Real | Decimal):
            raise UnreadableError("must be a number")
        try:
            number = float(value)
        except (OverflowError, ValueError):
            raise UnreadableError("must be a finite number") from None
        if math.isinf(number) and (code := self.read_text(str(number))) is not None:
            return code
        if math.isinf(number):
            raise UnreadableError("must be a finite number")
        return number

    def _read_sent_text(self, text: str) -> float:
        if PLAIN_NUMBER.fullmatch(text) and self.decimal_separator != ",":
            return self.read(float(text))
        if UNSTORABLE.search(text):
            raise UnreadableError("must not hold NUL or broken characters")
        try:
            number = self.read_text(text, _SEPARATORS.get(self.decimal_separator))
        except AmbiguousError:
            cause = "is ambiguous: its separator could mark thousands or decimals; send a number"
            raise UnreadableError(cause) from None
        if number is None:
            raise UnreadableError('must be a number, or plain decimal text such as "1200.50"')
        return number

    def read_text(self, text: str, separators: Separators | None = None) -> float | None:
        """A code's name, a word for missing, or figures with this input's unit and marks."""
        if (code := self._codes_by_name.get(text)) is not None:
            return code
        if text.strip().lower() in MISSING_NUMBER:
            return math.nan
        phrase = parse_phrase(text)
        if phrase and "%" in text and not self.percent:
            return None
        number = phrase and value_of(phrase, self.unit, self.marks, separators)
        if isinstance(number, float) and math.isfinite(number):
            return number
        # What a table would read as a number is no typing error, even where it is not taken.
        is_figure = phrase and number is None and not phrase.marks and not any(phrase.units)
        return None if is_figure else self.special.get(self.unreadable or "")

    @cached_property
    def _codes_by_name(self) -> Labels:
        return Labels(self.special)

    def value_of(self, number: float) -> float | None:
        """What a caller would send for this entry of the matrix."""
        return None if math.isnan(number) else float(number)

    def typical(self, seen: InputStatistics) -> float:
        ends = self.span or self.bounds or [0.0]
        return (ends[0] + ends[-1]) / 2 if seen.median is None else seen.median

    def application_schema(self) -> dict[str, Any]:
        limits = {"minimum": self.min, "maximum": self.max}
        bounds = {key: limit for key, limit in limits.items() if limit is not None}
        codes = [{"const": code, "title": name} for name, code in self.special.items()]
        schema = self._schema("number", "string")
        if not (self.special or self.unit or self.marks or self.decimal_separator or self.percent):
            schema["pattern"] = f"^{PLAIN}$"
        if self.unit:
            schema["description"] = f"In {self.unit}, unless text names another unit."
        return schema | ({"anyOf": [bounds, *codes]} if codes else bounds)
