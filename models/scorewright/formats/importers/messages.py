"""Errors that name their place in the source file."""

from scorewright.document.base import printable
from scorewright.errors import ErrorDetail, ModelError, Part

MAX_MAGNITUDE = 1e100  # No quantity comes near it, and squares stay finite.


def error_at(place: str, message: str) -> ErrorDetail:
    return ErrorDetail("", f"{place}: {message}")


def refusal(place: str, message: str, *advice: Part) -> ModelError:
    return ModelError([error_at(place, message)], *advice)


def cited(text: str) -> str:
    """Words of the source, made fit for a message."""
    return f"`{printable(text)}`"


def number_at(place: str, text: str) -> float:
    """A number, which may be infinite."""
    try:
        value = float(text)
    except ValueError:
        raise refusal(place, f"expected a number, found {cited(text)}") from None
    if not (abs(value) <= MAX_MAGNITUDE or "inf" in text.lower()):
        raise refusal(place, f"{cited(text)} is too large, or is not a number")
    return value
