"""What a model asks of an application: numbers, categories, dates and formulas over them."""

import math
import re
import sys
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
from scorewright.document.number_text import AmbiguousError, Separators, parse_phrase, value_of
from scorewright.document.paths import FieldPath
from scorewright.document.shapes import Shape, all_corners
from scorewright.document.spellings import MISSING, MISSING_NUMBER, PLAIN, Labels, fold
from scorewright.document.training import InputStatistics
from scorewright.errors import suggest

MAX_TERMS = 100  # People tell about seven apart.
MAX_SPECIAL_CODES = 50  # Bureaus use a handful.
MAX_CATEGORIES = 10_000  # Room for postal districts.

UNKNOWN_CATEGORY = -1.0
WORD_CODE = -999_999_999  # Training numbers the words among a column's figures from here down.
_LARGEST = sys.float_info.max
_PLAIN = re.compile(PLAIN)
# With decimal commas, `1.200` could still be a caller's plain decimal.
_SEPARATORS: dict[str | None, Separators] = {".": {".": True, ",": False}, ",": {",": True}}


def _is_absent(value: Any) -> bool:
    """None, NaN, or the `NA` of pandas."""
    is_nan = isinstance(value, float | np.floating) and value != value
    return value is None or bool(is_nan) or type(value).__name__ == "NAType"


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

    def _schema(self, *kinds: str) -> dict[str, Any]:
        kinds += ("null",) * self.optional
        schema = {"type": list(kinds) if len(kinds) > 1 else kinds[0]}
        return schema | ({"title": self.label} if self.label else {})


class NumberInput(_Input):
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
            -_LARGEST if self.min is None else self.min,
            _LARGEST if self.max is None else self.max,
        )

    def read(self, value: Any) -> float:
        """A caller's value as the matrix holds it, or an UnreadableError."""
        if isinstance(value, str):
            return self._read_sent_text(value.strip())
        if _is_absent(value):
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
        if _PLAIN.fullmatch(text) and self.decimal_separator != ",":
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
    def _codes(self) -> Labels:
        return Labels({value: float(index) for index, value in enumerate(self.values)})

    def code_of(self, text: str) -> float:
        """The index of a value, or UNKNOWN_CATEGORY."""
        code = self._codes.get(text)
        return UNKNOWN_CATEGORY if code is None else code

    def read_text(self, text: str) -> float:
        """A declared value such as `NA` is never missing."""
        code = self.code_of(text)
        return math.nan if code == UNKNOWN_CATEGORY and text.strip().lower() in MISSING else code

    @cached_property
    def _has_numerals(self) -> bool:
        return any(map(_PLAIN.fullmatch, self.values))

    @property
    def undeclared(self) -> str:
        """A text that is none of the values."""
        text = "(undeclared)"
        while self.code_of(text) != UNKNOWN_CATEGORY:
            text += "?"
        return text

    def read(self, value: Any) -> float:
        if _is_absent(value):
            return math.nan
        if not isinstance(value, str):
            # `2`, `2.0` and `false` can only mean the values "2" and "false".
            is_whole = isinstance(value, Integral | np.bool_) and -(2**63) <= int(value) < 2**63
            is_plain = is_whole or (isinstance(value, float | np.floating) and math.isfinite(value))
            code = self.code_of(str(value)) if is_plain else UNKNOWN_CATEGORY
            is_numeral = is_plain and self._has_numerals and not isinstance(value, bool | np.bool_)
            if code == UNKNOWN_CATEGORY and not is_numeral:
                raise UnreadableError("must be text: one of the model's categories")
            return code
        if len(value) > MAX_NAME_LENGTH:
            raise UnreadableError(f"is longer than {MAX_NAME_LENGTH} characters")
        if UNSTORABLE.search(value):
            raise UnreadableError("must not hold NUL or broken characters")
        # A required `N/A` is referred and not refused, since logs hold such decisions to replay.
        return self.read_text(value) if self.optional or not value.strip() else self.code_of(value)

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
        is_blank = isinstance(value, str) and value.strip().lower() in MISSING
        if _is_absent(value) or is_nat or is_blank:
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
