"""What the library raises when a user's model, application or data is at fault."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

LEAST_NAMED = 5  # The name of a smaller group, such as a date of birth, can point to a person.


class ScorewrightError(ValueError):
    """Bad input. The message names the cause and never quotes an applicant's value."""


class DataError(ScorewrightError):
    """A table or data set that cannot be used as a whole."""


class ErrorDetail(NamedTuple):
    """One thing that is wrong: `field` is its name or dotted path, `message` stands alone."""

    field: str
    message: str


class ValidationErrors(ScorewrightError):
    """Every fault that was found, so that one round of fixes is enough."""

    def __init__(self, errors: Iterable[ErrorDetail]) -> None:
        self.errors = tuple(errors)
        super().__init__(self.errors)

    def __str__(self) -> str:
        return "\n".join(error.message for error in self.errors)


class ModelError(ValidationErrors):
    """A model document that cannot be compiled."""


class ApplicationError(ValidationErrors):
    """An application that cannot be scored."""

    def __str__(self) -> str:
        return "; ".join(error.message for error in self.errors)


def suggest(name: str, known: Iterable[str]) -> str:
    """End a message about an unknown name with the likeliest one meant, or with the choices."""
    by_fold = {option.casefold(): option for option in known}
    if close := get_close_matches(name[:100].casefold(), by_fold, n=1):
        return f"; did you mean `{by_fold[close[0]]}`?"
    if 0 < len(by_fold) <= 12:
        return "; the choices are " + ", ".join(f"`{option}`" for option in by_fold.values())
    return ""
