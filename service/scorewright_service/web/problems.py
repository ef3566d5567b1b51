"""Every error as an RFC 9457 problem. This is the only place that gives errors a status."""

import json
from collections.abc import Iterable
from http import HTTPStatus
from itertools import islice, starmap
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from scorewright.errors import ErrorDetail, ScorewrightError, ValidationErrors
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

# More than anyone mends in one go. It keeps an answer from growing far past its request.
MAX_ERRORS = 100
_FAULTS_IN_DETAIL = 3


class FieldError(BaseModel):
    field: str
    message: str


class Problem(BaseModel):
    """An RFC 9457 problem. `errors` names each field at fault, and never quotes its value."""

    type: str
    title: str
    status: int
    detail: str
    errors: list[FieldError]


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """A route's `responses`, for the OpenAPI document."""
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {
        status: {"description": HTTPStatus(status).phrase, "content": content}
        for status in statuses
    }


def problem(status: int, detail: str, details: Iterable[ErrorDetail] = ()) -> dict[str, Any]:
    return {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "detail": detail,
        "errors": [detail._asdict() for detail in details],
    }


def problem_of_errors(details: Iterable[ErrorDetail]) -> dict[str, Any]:
    listed = list(islice(details, MAX_ERRORS))
    detail = "; ".join(detail.message for detail in listed[:_FAULTS_IN_DETAIL])
    if len(listed) > _FAULTS_IN_DETAIL:
        detail += "; and more"
    return problem(422, detail, listed)


def problem_of(error: Exception) -> dict[str, Any]:
    match error:
        case ValidationErrors():
            return problem_of_errors(error.errors)
        case RequestValidationError():
            # A place starts with its source, such as `body`, which is named only if it is all.
            found = ((each["loc"][1:] or each["loc"], each["msg"]) for each in error.errors())
            return problem_of_errors(starmap(error_at, found))
        case errors.FailedCheck():
            return problem(409, str(error).partition("\n")[0], error.errors[:MAX_ERRORS])
        case HTTPException():
            return problem(error.status_code, error.detail)
        case ScorewrightError():
            status = next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)
            return problem(status, str(error))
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


def error_at(place: Iterable[str | int], message: str) -> ErrorDetail:
    """From a pydantic error's place and message only: its own report echoes the input."""
    field, message = ".".join(map(str, place)), message.removeprefix("Value error, ")
    return ErrorDetail(field, f"`{field}`: {message}" if field else message)
