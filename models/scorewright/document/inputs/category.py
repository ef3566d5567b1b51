"""One of a list of values."""

import math
from collections import Counter
from functools import cached_property
from numbers import Integral
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field, ValidationInfo, field_validator

from scorewright.document.base import (
    MAX_NAME_LENGTH,
    UNSTORABLE,
    Degree,
    Name,
    Section,
)
from scorewright.document.inputs.common import (
    LARGEST,
    MAX_TERMS,
    PLAIN_NUMBER,
    NoQuantity,
    UnreadableError,
    is_absent,
)
from scorewright.document.spellings import MISSING, Labels, fold
from scorewright.document.training import InputStatistics
from scorewright.errors import suggest

MAX_CATEGORIES = 10_000  # Room for postal districts.

UNKNOWN_CATEGORY = -1.0


class CategoryTerm(Section):
    values: dict[Name, Degree]


class CategoryInput(NoQuantity):
    type: Literal["category"]
    values: Annotated[tuple[Name, ...], Field(min_length=1, max_length=MAX_CATEGORIES)]
    stress_value: Name | None = None
    terms: Annotated[dict[Name, CategoryTerm], Field(max_length=MAX_TERMS)] = {}

    limits: ClassVar[tuple[float, float]] = (-LARGEST, LARGEST)
    codes: ClassVar[tuple[float, ...]] = (UNKNOWN_CATEGORY,)  # It counts as missing.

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
        return any(map(PLAIN_NUMBER.fullmatch, self.values))

    @property
    def undeclared(self) -> str:
        """A text that is none of the values."""
        text = "(undeclared)"
        while self.code_of(text) != UNKNOWN_CATEGORY:
            text += "?"
        return text

    def read(self, value: Any) -> float:
        if is_absent(value):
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
