"""Applications as mappings: reading them strictly, and describing them as a JSON Schema."""

import math
from collections.abc import Mapping, Sequence
from itertools import compress
from types import NoneType
from typing import Any

import numpy as np

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import CategoryInput
from scorewright.document.inputs.common import UnreadableError
from scorewright.document.paths import Tree, tree_of
from scorewright.errors import ErrorDetail
from scorewright.scoring.nesting import Node

_PLAIN = frozenset((float, int, NoneType))


class ApplicationReader:
    def __init__(self, document: Document) -> None:
        self._inputs = document.inputs
        self._asked = set(document.asked_inputs)
        self._root, self._is_flat = Node(document), document.is_flat
        # For the usual cases: None for a number, and a category's values as they are declared.
        self._fields = [
            (at, name, {value: spec.code_of(value) for value in spec.values})
            if isinstance(spec, CategoryInput)
            else (at, name, None if spec.type == "number" else {})
            for at, (name, spec) in enumerate(document.inputs.items())
        ]
        self._others = [field for field in self._fields if field[2] is not None]
        self._is_number = [declared is None for _, _, declared in self._fields]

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

    def _row(self, application: Any, errors: list[ErrorDetail]) -> list[Any]:
        """Its numbers, with None for a missing one, which NumPy turns into NaN."""
        if type(application) is not dict and not isinstance(application, Mapping):
            errors.append(ErrorDetail("", "an application is an object of fields and their values"))
            return [math.nan] * len(self._fields)
        if not (self._is_flat and self._asked.issuperset(application)):
            fields: dict[str, Any] = {}
            self._root.collect(application, fields, errors)
            application = fields
        if not (application or errors or any(s.is_required for s in self._inputs.values())):
            errors.append(ErrorDetail("", "the application is empty"))
        row: list[Any] = list(map(application.get, self._inputs))
        numbers = list(compress(row, self._is_number)) if self._others else row
        for at, name, declared in self._others if _are_plain(numbers) else self._fields:
            value = row[at]
            if declared and type(value) is str and value in declared:
                row[at] = declared[value]
            elif value is not None:
                try:
                    row[at] = self._inputs[name].read(value)
                except UnreadableError as error:
                    errors.append(ErrorDetail(name, f"`{name}` {error}", "wrong_type"))
                    row[at] = None
        return row

    def located(self, errors: list[ErrorDetail]) -> list[ErrorDetail]:
        """Name inputs by their paths, and none as missing from an object that is itself wrong."""
        wrong = [error.field for error in errors if error.code == "wrong_type"]
        parents = tuple(field + mark for field in wrong for mark in ".[")
        located = []
        for error in errors:
            name, spec = error.field, self._inputs.get(error.field)
            if not (spec and spec.path) or spec.path == name or error.code == "unknown_field":
                located.append(error)
            elif not spec.path.startswith(parents):
                message = error.message.replace(f"`{name}`", f"`{name}` (at `{spec.path}`)", 1)
                located.append(error._replace(field=spec.path, message=message))
        return located


def _are_plain(numbers: list[Any]) -> bool:
    """Whether each is finite or missing, and so needs no reading."""
    try:
        is_typed = _PLAIN.issuperset(map(type, numbers))
        return is_typed and math.hypot(*filter(None, numbers)) < 1e300
    except OverflowError:
        return False


def application_schema(document: Document) -> dict[str, Any]:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": document.name,
        **_schema(document, tree_of(document.paths))[0],
        "type": "object",
        "minProperties": 1,
    }


def _schema(document: Document, node: Tree | str) -> tuple[dict[str, Any], bool]:
    """The schema of one place in an application, and whether it is required."""
    if isinstance(node, str):
        return document.inputs[node].application_schema(), document.inputs[node].is_required
    parts = {key: _schema(document, inner) for key, inner in node.items()}
    required = [key for key, (_, is_required) in parts.items() if is_required]
    others = document.other_fields == "ignore"
    schema: dict[str, Any]
    if positions := [key for key in parts if isinstance(key, int)]:
        unread = {} if others else {"type": "null"}
        items = [parts[at][0] if at in parts else unread for at in range(max(positions) + 1)]
        least = max(map(int, required), default=-1) + 1
        kind, schema = "array", {"prefixItems": items, "minItems": least, "items": others}
    else:
        properties = {key: inner for key, (inner, _) in parts.items()}
        kind = "object"
        schema = {"properties": properties, "required": required, "additionalProperties": others}
    return {"type": kind if required else [kind, "null"], **schema}, bool(required)
