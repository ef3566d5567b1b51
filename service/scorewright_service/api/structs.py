"""Answering with msgspec structs, and describing them in the OpenAPI document."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

import msgspec
from fastapi import Response

from scorewright_service.web.problems import documented


def answer(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(value), status, headers, "application/json")


def returns(kind: Any, *problems: int, status: int = 200) -> dict[int | str, dict[str, Any]]:
    """A route's `responses`: this type, or a problem with one of those statuses."""
    [schema], parts = msgspec.json.schema_components([kind], ref_template="{name}")
    content = {"application/json": {"schema": _inlined(schema, parts)}}
    success = {"description": HTTPStatus(status).phrase, "content": content}
    return {status: success, **documented(*problems)}


def _inlined(schema: Any, parts: dict[str, Any]) -> Any:
    """Shared names would collide: the library and the service each have a `Decision`."""
    if isinstance(schema, list):
        return [_inlined(member, parts) for member in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _inlined(parts[schema["$ref"]], parts)
    return {key: _inlined(value, parts) for key, value in schema.items() if key != "discriminator"}
