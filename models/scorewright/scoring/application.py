"""Applications as mappings: reading them strictly, and describing them as a JSON Schema."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.base import printable
from scorewright.document.inputs import CategoryInput, UnreadableError
from scorewright.errors import ErrorDetail, suggest

MAX_UNKNOWN_FIELDS = 20  # Enough to show what went wrong, and each suggestion takes time.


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

    def read(self, applications: Sequence[Any]) -> tuple[Floats, dict[int, list[ErrorDetail]]]:
        """The values [inputs, rows], and each row's errors of name and type."""
        rows, errors = [], {}
        for index, application in enumerate(applications):
            found: list[ErrorDetail] = []
            rows.append(self._row(application, found))
            if found:
                errors[index] = found
        values = np.array(rows, np.float64).reshape(len(rows), len(self._fields))
        return np.ascontiguousarray(values.T), errors

    def _row(self, application: Any, errors: list[ErrorDetail]) -> list[float]:
        if type(application) is not dict and not isinstance(application, Mapping):
            errors.append(ErrorDetail("", "an application is an object of fields and their values"))
            return [math.nan] * len(self._fields)
        if not application and not any(spec.is_required for spec in self._inputs.values()):
            errors.append(ErrorDetail("", "the application is empty"))
        if not self._asked.issuperset(application):
            errors += islice(self._unknown_fields(application), MAX_UNKNOWN_FIELDS)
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
                    value = self._inputs[name].read(value)
                except UnreadableError as error:
                    errors.append(ErrorDetail(name, f"`{name}` {error}", "wrong_type"))
                    value = math.nan
            row.append(value)
        return row

    def _unknown_fields(self, application: Mapping[Any, Any]) -> Iterator[ErrorDetail]:
        for key in application:
            if key in self._asked:
                continue
            name = printable(key)
            if key in self._inputs:
                cause = "is computed by the model, and cannot be given"
            else:
                asked = [other for other in self._inputs if other in self._asked]
                cause = f"is not an input of this model{suggest(name, asked)}"
            yield ErrorDetail(name, f"`{name}` {cause}", "unknown_field")


def application_schema(document: Document) -> dict[str, Any]:
    asked = document.asked_inputs
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": document.name,
        "type": "object",
        "properties": {name: spec.application_schema() for name, spec in asked.items()},
        "required": [name for name, spec in asked.items() if spec.is_required],
        "additionalProperties": False,
        "minProperties": 1,
    }
