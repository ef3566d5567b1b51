"""Turning what a route returns into a response, and describing it in the OpenAPI document."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Annotated, Any, NamedTuple, get_args

import msgspec
from fastapi import Response

from scorewright.document import Document
from scorewright.formats.model_file import to_yaml

JSON = "application/json"
_YAML = "application/yaml"


class Documented(NamedTuple):
    """Annotates a `Response` that a route builds itself, with a schema for each media type."""

    schemas: dict[str, Any]


DocumentResponse = Annotated[
    Response, Documented({kind: {"type": "object"} for kind in (JSON, _YAML)})
]


def json_response(content: str | bytes) -> Response:
    return Response(content, media_type=JSON)


def document_response(document: Document, as_yaml: bool) -> Response:
    if as_yaml:
        return Response(to_yaml(document.to_data()), media_type=_YAML)
    return json_response(document.canonical_json())


def with_etag(response: Response, etag: str) -> Response:
    response.headers["ETag"] = f'"{etag}"'
    response.headers["Cache-Control"] = "no-store"
    return response


def as_json(function: Callable[..., Any], status: int) -> Callable[..., Response]:
    """Encode a blocking function's result with msgspec, whose structs FastAPI cannot encode.

    As usual in FastAPI, the function may set headers and a status on its parameter `response`.
    """

    @wraps(function)
    def endpoint(**arguments: Any) -> Response:
        body = msgspec.json.encode(function(**arguments))
        changes = arguments.get("response")
        if changes is None:
            return Response(body, status, media_type=JSON)
        return Response(body, changes.status_code or status, changes.headers, JSON)

    return endpoint


def describe(returned: Any, is_json: bool, *statuses: int | None) -> dict[int | str, Any]:
    """The OpenAPI responses of a route with this return annotation."""
    if is_json:
        [schema], parts = msgspec.json.schema_components([returned], ref_template="{name}")
        schemas = {JSON: _inlined(schema, parts)}
    elif annotated := get_args(returned):
        schemas = annotated[1].schemas
    else:
        return {}  # FastAPI describes a response class itself
    content = {kind: {"schema": schema} for kind, schema in schemas.items()}
    return {
        status: {"description": HTTPStatus(status).phrase, "content": content}
        for status in filter(None, statuses)
    }


def _inlined(schema: Any, parts: dict[str, Any]) -> Any:
    """Shared names would collide: the library and the service each have a `Decision`."""
    if isinstance(schema, list):
        return [_inlined(member, parts) for member in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _inlined(parts[schema["$ref"]], parts)
    return {key: _inlined(value, parts) for key, value in schema.items() if key != "discriminator"}
