"""Turning pydantic's findings into errors that say where, what and how to fix it."""

from collections.abc import Iterator

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from scorewright.document.base import printable
from scorewright.errors import ErrorDetail, code_of, suggest

# Pydantic puts our union tags, and `[key]`, among the keys of a path.
_MARKERS = ("<number>", "<category>", "<date>", "<all>", "<each>", "<text>", "<coded>", "[key]")
_MESSAGES = {
    "missing": "this is required",
    "model_type": "expected keys with their values",
    "dict_type": "expected keys with their values",
    "tuple_type": "expected a list, such as `[1, 2]`",
    "float_type": "expected a number",
    "float_parsing": "expected a number, with a decimal point and no unit",
    "finite_number": "expected a finite number",
    "string_type": "expected text",
    "bool_type": "expected `true` or `false`",
    "bool_parsing": "expected `true` or `false`",
}


def schema_errors(error: ValidationError) -> Iterator[ErrorDetail]:
    for details in error.errors(include_url=False):
        if details["type"] == "too_short" and details["input"]:
            continue  # It is short only because its items have errors of their own.
        path = [printable(part) for part in details["loc"] if part not in _MARKERS]
        field, code = ".".join(path), code_of(details["type"])
        for message in _message(details).splitlines():
            yield ErrorDetail(field, f"{field or 'the model'}: {message}", code)


def _message(details: ErrorDetails) -> str:
    kind, last = details["type"], details["loc"][-1:]
    limits = details.get("ctx", {})
    if kind == "extra_forbidden":
        return f"no such key{suggest(str(last[0]), details['input'])}"
    if kind == "missing" and isinstance(last[0], int):
        return "the list is too short for this"
    if kind == "too_long":
        return f"at most {limits['max_length']:,} entries are allowed"
    if kind == "too_short":
        return "at least one entry is needed"
    message = details["msg"].removeprefix("Value error, ").replace("Input should be", "expected")
    return _MESSAGES.get(kind, message)
