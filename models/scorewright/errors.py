"""What the library raises when a user's model, application or data cannot be used.

A message that recommends an option is made of parts, text and `Option`s, so that Python, the
command line, the API and the console can each name the option in their own terms.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NamedTuple, TypeAlias

LEAST_NAMED = 5  # The name of a smaller group, such as a date of birth, can point to a person.


@dataclass(frozen=True)
class Option:
    """An option that would help: its Python keyword, and the value to give it if that is known."""

    name: str
    value: Any = None


Part: TypeAlias = str | Option


def as_keyword(option: Option) -> str:
    return f"`{option.name}={'' if option.value is None else repr(option.value)}`"


def render(parts: Iterable[Part], spell: Callable[[Option], str] = as_keyword) -> str:
    """A message as text, with each option written by `spell`."""
    return "".join(spell(part) if isinstance(part, Option) else str(part) for part in parts)


class ScorewrightError(ValueError):
    """Bad input. The message names the cause and never quotes an applicant's value.

    The arguments are the message's parts. A subclass's `code` is its name, as in `data_error`.
    """

    code = "invalid"

    def __init_subclass__(cls) -> None:
        cls.code = re.sub("(?<=.)(?=[A-Z])", "_", cls.__name__).lower()

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.args

    def __str__(self) -> str:
        return render(self.parts)


class DataError(ScorewrightError):
    """A table or data set that cannot be used as a whole."""


class ErrorDetail(NamedTuple):
    """One validation error. `field` is a name or a dotted path, and `message` stands alone.

    `line` and `column` count from 1. A column with no line is within the field's own text.
    """

    field: str
    message: str
    code: str = "invalid"
    line: int | None = None
    column: int | None = None

    @classmethod
    def at(cls, field: str, cause: str) -> "ErrorDetail":
        return cls(field, f"{field}: {cause}")


class ValidationErrors(ScorewrightError):
    """Every error that was found, so that one round of fixes is enough. `advice` follows them."""

    _separator = "\n"

    def __init__(self, errors: Iterable[ErrorDetail], *advice: Part) -> None:
        self.errors = tuple(errors)
        super().__init__(self.errors, *advice)

    @property
    def parts(self) -> tuple[Part, ...]:
        return self._separator.join(error.message for error in self.errors), *self.args[1:]


class ModelError(ValidationErrors):
    """A model document that cannot be compiled."""


class ApplicationError(ValidationErrors):
    """An application that cannot be scored."""

    _separator = "; "


def code_of(pydantic_type: str) -> str:
    """Our code for one of pydantic's many types of error."""
    if pydantic_type.endswith(("_type", "_parsing")):
        return "wrong_type"
    if pydantic_type.startswith(("greater_than", "less_than")):
        return "out_of_range"
    return {"missing": "missing", "extra_forbidden": "unknown_field"}.get(pydantic_type, "invalid")


def suggest(name: str, known: Iterable[str]) -> str:
    """End a message about an unknown name with the likeliest one meant, or with the choices."""
    by_fold = {option.casefold(): option for option in known}
    if close := get_close_matches(name[:100].casefold(), by_fold, n=1):
        return f"; did you mean `{by_fold[close[0]]}`?"
    if 0 < len(by_fold) <= 12:
        return "; the choices are " + ", ".join(f"`{option}`" for option in by_fold.values())
    return ""
