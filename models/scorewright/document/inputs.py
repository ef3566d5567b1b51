"""What a model asks of an application: numbers, categories and formulas over them."""

import unicodedata
from collections import Counter
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Discriminator, Field, Tag, ValidationInfo, field_validator, model_validator

from scorewright.document.base import Degree, Name, Number, Section, Text
from scorewright.document.shapes import Shape, all_corners
from scorewright.errors import suggest

MAX_TERMS = 100  # People tell about seven apart.
MAX_SPECIAL_CODES = 50  # Bureaus use a handful.
MAX_CATEGORIES = 10_000  # Room for postal districts.

UNKNOWN_CATEGORY = -1.0


def fold(category: str) -> str:
    """The form in which category values are compared: any case, any surrounding spaces."""
    return unicodedata.normalize("NFC", category.strip().casefold())


class _Input(Section):
    type: str
    label: Text | None = None
    optional: bool = False
    changeable: bool = False
    reason: Text | None = None
    reason_if_missing: Text | None = None


class NumberInput(_Input):
    type: Literal["number"]
    min: Number | None = None
    max: Number | None = None
    formula: Text | None = None
    percent: bool = False
    monotone: Literal["safer", "riskier"] | None = None
    special: Annotated[dict[Name, Number], Field(max_length=MAX_SPECIAL_CODES)] = {}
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

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        if shared := sorted(self.special.keys() & self.terms.keys()):
            raise ValueError(f"`{shared[0]}` names both a term and a special code")
        return self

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


class CategoryTerm(Section):
    values: dict[Name, Degree]


class CategoryInput(_Input):
    type: Literal["category"]
    values: Annotated[tuple[Name, ...], Field(min_length=1, max_length=MAX_CATEGORIES)]
    terms: Annotated[dict[Name, CategoryTerm], Field(max_length=MAX_TERMS)] = {}

    @field_validator("values")
    @classmethod
    def _values_differ(cls, values: tuple[str, ...]) -> tuple[str, ...]:
        value, count = Counter(map(fold, values)).most_common(1)[0]
        if count > 1:
            raise ValueError(f"`{value}` is listed twice; case and surrounding spaces do not count")
        return values

    @field_validator("terms")
    @classmethod
    def _terms_fit_values(
        cls, terms: dict[str, CategoryTerm], info: ValidationInfo
    ) -> dict[str, CategoryTerm]:
        if "values" not in info.data:
            return terms
        known = {fold(value): value for value in info.data["values"]}
        faults = [
            f"`{name}` names both a term and a value" for name in terms if fold(name) in known
        ]
        for name, term in terms.items():
            faults += [
                f"term `{name}`: no value `{value}`{suggest(value, known.values())}"
                for value in term.values
                if fold(value) not in known
            ]
            if len(set(map(fold, term.values))) < len(term.values):
                faults.append(f"term `{name}` lists a value twice")
        if faults:
            raise ValueError("\n".join(faults))
        return terms

    @property
    def formula(self) -> None:
        return None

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

    def degrees_of(self, term: str) -> tuple[float, ...]:
        """How far each value belongs to a term; a value is a term too."""
        members = self.terms[term].values if term in self.terms else {term: 1.0}
        degrees = [0.0] * len(self.values)
        for value, degree in members.items():
            degrees[int(self.code_of(value))] = degree
        return tuple(degrees)


def _type_tag(data: Any) -> str:
    return f"<{data.get('type') if isinstance(data, dict) else getattr(data, 'type', None)}>"


Input = Annotated[
    Annotated[NumberInput, Tag("<number>")] | Annotated[CategoryInput, Tag("<category>")],
    Discriminator(
        _type_tag,
        custom_error_type="input_type",
        custom_error_message="an input needs `type: number` or `type: category`",
    ),
]


def is_known(spec: Input, column: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Where a column holds a quantity or a declared category."""
    known = ~np.isnan(column)
    for code in spec.codes:
        known &= column != code
    return known
