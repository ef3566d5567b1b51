"""Applications as mappings: reading them strictly, and describing them as a JSON Schema."""

import math
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import islice
from numbers import Integral, Real
from typing import Any

import numpy as np

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.base import MAX_NAME_LENGTH, UNSTORABLE, printable
from scorewright.document.inputs import UNKNOWN_CATEGORY, CategoryInput, Input, NumberInput
from scorewright.errors import Fault, suggest
from scorewright.scoring.batch import is_required

MAX_UNKNOWN_FIELDS = 20  # Enough to show what went wrong, and each suggestion takes time.


class UnreadableError(Exception):
    """A value of the wrong kind. The message follows the field's name."""


class ApplicationReader:
    def __init__(self, document: Document) -> None:
        self._inputs = document.inputs
        self._asked = set(document.asked_inputs)
        # For the usual cases: None for a number, and a category's values as they are declared.
        self._fields = [
            (name, {value: spec.code_of(value) for value in spec.values})
            if isinstance(spec, CategoryInput)
            else (name, None)
            for name, spec in document.inputs.items()
        ]

    def read(self, applications: Sequence[Any]) -> tuple[Floats, dict[int, list[Fault]]]:
        """The values [inputs, rows], and each row's faults of name and type."""
        rows, faults = [], {}
        for index, application in enumerate(applications):
            found: list[Fault] = []
            rows.append(self._row(application, found))
            if found:
                faults[index] = found
        values = np.array(rows, np.float64).reshape(len(rows), len(self._fields))
        return np.ascontiguousarray(values.T), faults

    def _row(self, application: Any, faults: list[Fault]) -> list[float]:
        if type(application) is not dict and not isinstance(application, Mapping):
            faults.append(Fault("", "an application is an object of fields and their values"))
            return [math.nan] * len(self._fields)
        if not application and not any(map(is_required, self._inputs.values())):
            faults.append(Fault("", "the application is empty"))
        if not self._asked.issuperset(application):
            faults += islice(self._unknown_fields(application), MAX_UNKNOWN_FIELDS)
            application = {name: application.get(name) for name in self._asked}
        row = []
        for name, declared in self._fields:
            value = application.get(name)
            kind = type(value)
            if value is None:
                value = math.nan
            elif declared is not None and kind is str and value in declared:
                value = declared[value]
            elif declared is not None or kind not in (float, int) or not -1e300 < value < 1e300:
                try:
                    value = read_value(self._inputs[name], value)
                except UnreadableError as error:
                    faults.append(Fault(name, f"`{name}` {error}"))
                    value = math.nan
            row.append(value)
        return row

    def _unknown_fields(self, application: Mapping[Any, Any]) -> Iterator[Fault]:
        for key in application:
            if key in self._asked:
                continue
            name = printable(key)
            if key in self._inputs:
                yield Fault(name, f"`{name}` is computed by the model, and cannot be given")
            else:
                asked = [other for other in self._inputs if other in self._asked]
                yield Fault(name, f"`{name}` is not an input of this model{suggest(name, asked)}")


def read_value(spec: Input, value: Any) -> float:
    """One value as the matrix holds it, or an UnreadableError."""
    if value is None:
        return math.nan
    return _category(spec, value) if isinstance(spec, CategoryInput) else _number(value)


def _number(value: Any) -> float:
    if isinstance(value, bool | np.timedelta64) or not isinstance(value, Real | Decimal):
        raise UnreadableError("must be a number")
    try:
        number = float(value)
    except (OverflowError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise UnreadableError("must be a finite number")
    return number


def _category(spec: CategoryInput, value: Any) -> float:
    if not isinstance(value, str):
        # `2` and `false` can only mean the declared values "2" and "false"; all else is a slip.
        is_plain = isinstance(value, Integral | np.bool_) and -(2**63) <= int(value) < 2**63
        if not is_plain or (code := spec.code_of(str(value))) == UNKNOWN_CATEGORY:
            raise UnreadableError("must be text: one of the model's categories")
        return code
    if len(value) > MAX_NAME_LENGTH:
        raise UnreadableError(f"is longer than {MAX_NAME_LENGTH} characters")
    if UNSTORABLE.search(value):
        raise UnreadableError("must not hold NUL or broken characters")
    return spec.code_of(value) if value.strip() else math.nan


def application_schema(document: Document) -> dict[str, Any]:
    asked = document.asked_inputs
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": document.name,
        "type": "object",
        "properties": {name: _field_schema(spec) for name, spec in asked.items()},
        "required": [name for name, spec in asked.items() if is_required(spec)],
        "additionalProperties": False,
        "minProperties": 1,
    }


def _field_schema(spec: Input) -> dict[str, Any]:
    kind = "number" if isinstance(spec, NumberInput) else "string"
    schema: dict[str, Any] = {"type": [kind, "null"] if spec.optional else kind}
    if spec.label:
        schema["title"] = spec.label
    if isinstance(spec, CategoryInput):
        # No `enum`: other values are accepted too, though never approved.
        return schema | {
            "examples": list(spec.values),
            "maxLength": MAX_NAME_LENGTH,
            "description": "One of the examples, in any case. Any other value is never approved.",
        }
    limits = {"minimum": spec.min, "maximum": spec.max}
    bounds = {key: limit for key, limit in limits.items() if limit is not None}
    if not spec.special:
        return schema | bounds
    codes = [{"const": code, "title": name} for name, code in spec.special.items()]
    return schema | {"anyOf": [bounds, *codes]}
