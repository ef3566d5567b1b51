"""What a model asks of an application: numbers, categories, dates and formulas over them."""

import math
import sys
import unicodedata
from collections import Counter
from datetime import date
from decimal import Decimal
from functools import cached_property
from numbers import Integral, Real
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Discriminator, Field, Tag, ValidationInfo, field_validator, model_validator

from scorewright.document.base import (
    MAX_NAME_LENGTH,
    UNSTORABLE,
    Degree,
    Name,
    Number,
    Section,
    Text,
)
from scorewright.document.dates import FIRST_DAY, LAST_DAY, TODAY_SCALE, parse_day
from scorewright.document.paths import FieldPath
from scorewright.document.shapes import Shape, all_corners
from scorewright.document.training import InputStatistics
from scorewright.errors import suggest

MAX_TERMS = 100  # People tell about seven apart.
MAX_SPECIAL_CODES = 50  # Bureaus use a handful.
MAX_CATEGORIES = 10_000  # Room for postal districts.

UNKNOWN_CATEGORY = -1.0
_LARGEST = sys.float_info.max


def fold(category: str) -> str:
    """The form in which category values are compared: any case, any surrounding spaces."""
    return unicodedata.normalize("NFC", category.strip().casefold())


class UnreadableError(Exception):
    """A value of the wrong kind. The message follows the field's name."""


class Wording(Section):
    """The lender's own reason code and text. Without a text, the default one is given."""

    code: Name | None = None
    text: Text | None = None


ReasonText = Annotated[
    Annotated[Text, Tag("<text>")] | Annotated[Wording, Tag("<coded>")],
    Discriminator(lambda given: "<coded>" if isinstance(given, dict | Wording) else "<text>"),
]


class _Input(Section):
    """Each type of input says how its values go into the matrix of floats, and come back out."""

    type: str
    label: Text | None = None
    path: FieldPath | None = None
    optional: bool = False
    changeable: bool = False
    reason: ReasonText | None = None
    reason_if_missing: ReasonText | None = None

    def _schema(self, kind: str) -> dict[str, Any]:
        schema = {"type": [kind, "null"] if self.optional else kind}
        return schema | ({"title": self.label} if self.label else {})


class NumberInput(_Input):
    type: Literal["number"]
    min: Number | None = None
    max: Number | None = None
    formula: Text | None = None
    percent: bool = False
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
            -_LARGEST if self.min is None else self.min,
            _LARGEST if self.max is None else self.max,
        )

    def read(self, value: Any) -> float:
        """A caller's value as the matrix holds it, or an UnreadableError."""
        if value is None:
            return math.nan
        if isinstance(value, bool | np.timedelta64) or not isinstance(value, Real | Decimal):
            raise UnreadableError("must be a number")
        try:
            number = float(value)
        except (OverflowError, ValueError):
            number = math.nan
        if not math.isfinite(number):
            raise UnreadableError("must be a finite number")
        return number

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
        return self._schema("number") | ({"anyOf": [bounds, *codes]} if codes else bounds)


class CategoryTerm(Section):
    values: dict[Name, Degree]


class _NoQuantity(_Input):
    """An input that is always sent, and has no special codes and no direction."""

    @property
    def formula(self) -> None:
        return None

    @property
    def is_required(self) -> bool:
        return not self.optional

    @property
    def special(self) -> dict[str, float]:
        return {}

    @property
    def monotone(self) -> None:
        return None

    @property
    def stress_codes(self) -> tuple[str, ...]:
        return ()


class CategoryInput(_NoQuantity):
    type: Literal["category"]
    values: Annotated[tuple[Name, ...], Field(min_length=1, max_length=MAX_CATEGORIES)]
    stress_value: Name | None = None
    terms: Annotated[dict[Name, CategoryTerm], Field(max_length=MAX_TERMS)] = {}

    @field_validator("values")
    @classmethod
    def _values_differ(cls, values: tuple[str, ...]) -> tuple[str, ...]:
        value, count = Counter(map(fold, values)).most_common(1)[0]
        if count > 1:
            raise ValueError(f"`{value}` is listed twice; case and surrounding spaces do not count")
        return values

    @field_validator("stress_value")
    @classmethod
    def _is_a_value(cls, value: str | None, info: ValidationInfo) -> str | None:
        if value and fold(value) not in map(fold, values := info.data.get("values", [value])):
            raise ValueError(f"no value `{value}`{suggest(value, values)}")
        return value

    @field_validator("terms")
    @classmethod
    def _terms_fit_values(
        cls, terms: dict[str, CategoryTerm], info: ValidationInfo
    ) -> dict[str, CategoryTerm]:
        if "values" not in info.data:
            return terms
        known = {fold(value): value for value in info.data["values"]}
        errors = [
            f"`{name}` names both a term and a value" for name in terms if fold(name) in known
        ]
        for name, term in terms.items():
            errors += [
                f"term `{name}`: no value `{value}`{suggest(value, known.values())}"
                for value in term.values
                if fold(value) not in known
            ]
            if len(set(map(fold, term.values))) < len(term.values):
                errors.append(f"term `{name}` lists a value twice")
        if errors:
            raise ValueError("\n".join(errors))
        return terms

    @property
    def limits(self) -> tuple[float, float]:
        return -_LARGEST, _LARGEST

    @property
    def codes(self) -> tuple[float, ...]:
        """The values that are no declared category, and count as missing."""
        return (UNKNOWN_CATEGORY,)

    @cached_property
    def _codes_by_fold(self) -> dict[str, float]:
        return {fold(value): float(index) for index, value in enumerate(self.values)}

    def code_of(self, text: str) -> float:
        """The index of a value, or UNKNOWN_CATEGORY."""
        return self._codes_by_fold.get(fold(text), UNKNOWN_CATEGORY)

    @property
    def undeclared(self) -> str:
        """A text that is none of the values."""
        text = "(undeclared)"
        while self.code_of(text) != UNKNOWN_CATEGORY:
            text += "?"
        return text

    def read(self, value: Any) -> float:
        if value is None:
            return math.nan
        if not isinstance(value, str):
            # `2` and `false` can only mean the declared values "2" and "false".
            is_plain = isinstance(value, Integral | np.bool_) and -(2**63) <= int(value) < 2**63
            if not is_plain or (code := self.code_of(str(value))) == UNKNOWN_CATEGORY:
                raise UnreadableError("must be text: one of the model's categories")
            return code
        if len(value) > MAX_NAME_LENGTH:
            raise UnreadableError(f"is longer than {MAX_NAME_LENGTH} characters")
        if UNSTORABLE.search(value):
            raise UnreadableError("must not hold NUL or broken characters")
        return self.code_of(value) if value.strip() else math.nan

    def value_of(self, number: float) -> str | None:
        if math.isnan(number):
            return None
        return self.undeclared if number == UNKNOWN_CATEGORY else self.values[int(number)]

    def typical(self, seen: InputStatistics) -> float:
        return max(self.code_of(seen.mode), 0.0) if seen.mode else 0.0

    def application_schema(self) -> dict[str, Any]:
        # No `enum`: other values are accepted too, though never approved.
        return self._schema("string") | {
            "examples": list(self.values),
            "maxLength": MAX_NAME_LENGTH,
            "description": "One of the examples, in any case. Any other value is never approved.",
        }

    def degrees_of(self, term: str) -> tuple[float, ...]:
        """How far each value belongs to a term; a value is a term too."""
        members = self.terms[term].values if term in self.terms else {term: 1.0}
        degrees = [0.0] * len(self.values)
        for value, degree in members.items():
            degrees[int(self.code_of(value))] = degree
        return tuple(degrees)


class DateInput(_NoQuantity):
    """Only formulas read a date. `dates.py` says how the matrix holds it."""

    type: Literal["date"]

    @field_validator("changeable")
    @classmethod
    def _is_fixed(cls, changeable: bool) -> bool:
        if changeable:
            raise ValueError("only a number or a category can be `changeable`")
        return changeable

    @property
    def terms(self) -> dict[str, Shape]:
        return {}

    @property
    def stress_value(self) -> None:
        return None

    @property
    def codes(self) -> tuple[float, ...]:
        return ()

    @property
    def limits(self) -> tuple[float, float]:
        return FIRST_DAY.toordinal(), LAST_DAY.toordinal() + 1

    def read(self, value: Any) -> float:
        is_nat = isinstance(value, date | np.datetime64) and value != value
        if value is None or is_nat or (isinstance(value, str) and not value.strip()):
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


def _type_tag(data: Any) -> str:
    return f"<{data.get('type') if isinstance(data, dict) else getattr(data, 'type', None)}>"


Input = Annotated[
    Annotated[NumberInput, Tag("<number>")]
    | Annotated[CategoryInput, Tag("<category>")]
    | Annotated[DateInput, Tag("<date>")],
    Discriminator(
        _type_tag,
        custom_error_type="input_type",
        custom_error_message="an input needs `type: number` or `type: category` or `type: date`",
    ),
]


def is_known(spec: Input, column: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Where a column holds a quantity or a declared category."""
    known = ~np.isnan(column)
    for code in spec.codes:
        known &= column != code
    return known
