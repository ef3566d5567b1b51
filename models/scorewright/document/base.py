"""What every part of a model document shares: strict keys and schema-typed scalars."""

import re
from collections.abc import Container
from functools import cache
from itertools import chain, count
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

MAX_NAME_LENGTH = 200  # Long enough for the wordiest column header.
MAX_TEXT_LENGTH = 10_000  # A rule, formula or description of some pages.

# PostgreSQL cannot store NUL, and UTF-8 cannot hold half a surrogate pair.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x1f\x7f]")
_YAML_NULLS = ("", "~", "null", "Null", "NULL")


def printable(key: object) -> str:
    """A key of unknown origin, made short and safe to put in a message."""
    text = str(key)[:MAX_NAME_LENGTH]
    return text if text.isprintable() else ascii(text)[1:-1]


def unused_name(name: str, taken: Container[str], joint: str = "-") -> str:
    """With a number if it is taken. A rule can write one joined by `_` without quotes."""
    numbered = (f"{name}{joint}{number}" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def _not_a_truth_value(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("must be a number, not true or false")
    return value


def _storable(text: str) -> str:
    if UNSTORABLE.search(text):
        raise ValueError("must not hold NUL or broken characters")
    return text


def _legible(name: str) -> str:
    if not name.strip() or _CONTROL.search(name):
        raise ValueError("a name must not be blank or hold control characters")
    return _storable(name)


Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_not_a_truth_value)]
Positive = Annotated[Number, Field(gt=0)]
Degree = Annotated[Number, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0), BeforeValidator(_not_a_truth_value)]
Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH), AfterValidator(_storable)]
Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH), AfterValidator(_legible)]


class Section(BaseModel):
    """An immutable part of a model document."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        coerce_numbers_to_str=True,
        serialize_by_alias=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _screen_keys(cls, data: Any) -> Any:
        """Drop empty optional keys, and hand an unknown key's error the keys to suggest."""
        if not isinstance(data, dict):
            return data
        keys = _keys_of(cls)
        return {
            key: value if key in keys else tuple(keys)
            for key, value in data.items()
            if not (keys.get(key) and is_null(value))
        }


@cache
def _keys_of(section: type[Section]) -> dict[str, bool]:
    """Each key, and whether null or nothing there means "left out"."""
    return {
        field.alias or name: not field.is_required() for name, field in section.model_fields.items()
    }


def is_null(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value in _YAML_NULLS)
