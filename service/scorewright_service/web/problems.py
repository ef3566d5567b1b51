"""Every error as an RFC 9457 problem. This is the only place that gives errors a status."""

import json
from collections.abc import Iterable, Mapping, Sequence
from http import HTTPStatus
from itertools import islice
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from scorewright.errors import (
    ApplicationError,
    ErrorDetail,
    ScorewrightError,
    ValidationErrors,
    code_of,
    render,
)
from scorewright_service import errors

MEDIA_TYPE = "application/problem+json"

_STATUSES: dict[type[Exception], int] = {
    errors.Malformed: 400,
    errors.Unauthenticated: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.Erased: 410,
    errors.Stale: 412,
    errors.TooLarge: 413,
    ScorewrightError: 422,
    errors.Unconditional: 428,
    errors.TooFrequent: 429,
    errors.Unavailable: 503,
}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "1"},
    503: {"Retry-After": "1"},
}

# More than anyone fixes in one go. It keeps an answer from growing far past its request.
MAX_ERRORS = 100
_ERRORS_IN_DETAIL = 3


class FieldError(BaseModel):
    """`line` and `column` count from 1. A column with no line is within the field's own text."""

    field: str
    message: str
    code: str = "invalid"
    line: int | None = None
    column: int | None = None


class Problem(BaseModel):
    """An RFC 9457 problem. `errors` names each invalid field, and never quotes its value."""

    type: str
    title: str
    status: int
    detail: str
    errors: list[FieldError]
    code: str = "invalid"


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """A route's `responses`, for the OpenAPI document."""
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {
        status: {"description": HTTPStatus(status).phrase, "content": content}
        for status in statuses
    }


def problem(
    status: int, detail: str, code: str = "", found: Iterable[ErrorDetail] = ()
) -> dict[str, Any]:
    """Without a `code` of its own, it has its status's name, such as `method_not_allowed`."""
    return {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "detail": detail,
        "errors": [
            {"field": each.field} | {key: value for key, value in each._asdict().items() if value}
            for each in islice(found, MAX_ERRORS)
        ],
        "code": code or HTTPStatus(status).name.lower(),
    }


def problem_of_errors(
    found: Sequence[ErrorDetail], code: str = ApplicationError.code
) -> dict[str, Any]:
    detail = "; ".join(each.message for each in found[:_ERRORS_IN_DETAIL])
    more = "; and more" if len(found) > _ERRORS_IN_DETAIL else ""
    body = problem(422, detail + more, code, found)
    if not all(each.code for each in found):  # a retry of what release 0.1.1 answered
        del body["code"]
    return body


def problem_of(error: Exception) -> dict[str, Any]:
    match error:
        case ValidationErrors():
            return problem_of_errors(error.errors, error.code)
        case RequestValidationError():
            # A place starts with its source, such as `body`, which is named only if it is all.
            found = (each | {"loc": each["loc"][1:] or each["loc"]} for each in error.errors())
            return problem_of(errors.InvalidRequest(map(error_at, found)))
        case errors.FailedCheck():
            return problem(409, error.refused, error.code, error.errors)
        case HTTPException():
            return problem(error.status_code, error.detail)
        case ScorewrightError():
            status = next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)
            return problem(status, render(error.parts, errors.as_field), error.code)
    errors.log_failure("answering a request", error)
    return problem(500, "the request failed; the service's log says where")


def response_to(error: Exception) -> Response:
    body = problem_of(error)
    status = body["status"]
    headers = error.headers if isinstance(error, HTTPException) else _HEADERS.get(status)
    # A message may quote half a surrogate pair from a document, which only an escape can carry.
    text = json.dumps(body, ensure_ascii=False, separators=(",", ":"))
    return Response(text.encode(errors="backslashreplace"), status, headers, MEDIA_TYPE)


async def handle(_: Request, error: Exception) -> Response:
    return response_to(error)


def error_at(found: Mapping[str, Any]) -> ErrorDetail:
    """From a pydantic error's place, type and message only: its own report echoes the input."""
    field, message = ".".join(map(str, found["loc"])), found["msg"].removeprefix("Value error, ")
    return ErrorDetail(field, f"`{field}`: {message}" if field else message, code_of(found["type"]))
