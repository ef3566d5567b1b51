"""Applications as mappings: reading them strictly, and describing them as a JSON Schema."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec.structs import astuple

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import CategoryInput
from scorewright.document.inputs.common import LARGEST, UnreadableError
from scorewright.document.paths import Tree, tree_of
from scorewright.errors import ErrorDetail
from scorewright.scoring.nesting import Node

_FINITE = Annotated[float, msgspec.Meta(ge=-LARGEST, le=LARGEST)]


class ApplicationReader:
    def __init__(self, document: Document) -> None:
        self._inputs = document.inputs
        self._root, self._is_flat = Node(document), document.is_flat
        # For the usual cases: None for a number, and a category's values as they are declared.
        self._fields = [
            (at, name, {value: spec.code_of(value) for value in spec.values})
            if isinstance(spec, CategoryInput)
            else (at, name, None if spec.type == "number" else {})
            for at, (name, spec) in enumerate(document.inputs.items())
        ]
        self._others = [field for field in self._fields if field[2] is not None]
        self._plain_type = _plain_type(document)

    def read(self, applications: Sequence[Any]) -> tuple[Floats, dict[int, list[ErrorDetail]]]:
        """The values [inputs, rows], and each row's errors of name and type."""
        cells: list[Any] = []
        errors = {}
        for index, application in enumerate(applications):
            found: list[ErrorDetail] = []
            cells += self._row(application, found)
            if found:
                errors[index] = found
        values = np.fromiter(cells, np.float64, len(cells)).reshape(-1, len(self._fields))
        return np.ascontiguousarray(values.T), errors

    def _row(self, application: Any, errors: list[ErrorDetail]) -> Sequence[Any]:
        """Its numbers, with None for a missing one, which NumPy turns into NaN."""
        plain = self._plain(application) if self._is_flat and type(application) is dict else None
        if plain is None:
            if type(application) is not dict and not isinstance(application, Mapping):
                message = "an application is an object of fields and their values"
                errors.append(ErrorDetail("", message))
                return [None] * len(self._fields)
            fields: dict[str, Any] = {}
            self._root.collect(application, fields, errors)
            application, plain = fields, self._plain(fields)
        if not (application or errors or any(s.is_required for s in self._inputs.values())):
            errors.append(ErrorDetail("", "the application is empty"))
        if plain and not self._others:
            return plain
        row = list(plain or map(application.get, self._inputs))
        for at, name, declared in self._others if plain else self._fields:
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

    def _plain(self, fields: dict[str, Any]) -> tuple[Any, ...] | None:
        """Each input's value, if every field is asked for and no number needs reading."""
        try:
            return astuple(msgspec.convert(fields, self._plain_type))
        except (msgspec.ValidationError, ValueError, OverflowError):
            return None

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


class _Refused:
    """The type of a field that no value fits."""


def _plain_type(document: Document) -> type[msgspec.Struct]:
    """A field for each input, so that msgspec checks the names and the numbers in one pass."""
    fields: list[tuple[str, Any, None]] = []
    names = {}
    for at, (name, spec) in enumerate(document.inputs.items()):
        kind: Any = _FINITE | None if spec.type == "number" else Any
        if spec.formula or re.search(r'["\\]', name):  # msgspec takes no such name.
            name, kind = " " * (at + 1), _Refused  # No input's name is blank.
        fields.append((f"input_{at}", kind, None))
        names[f"input_{at}"] = name
    return msgspec.defstruct("Plain", fields, rename=names, forbid_unknown_fields=True, gc=False)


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
