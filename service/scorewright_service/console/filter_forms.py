"""A form that filters a page stays in view, with what is wrong in it."""

from typing import Any

from fastapi import Response

from scorewright_service.console.request_context import RequestContext
from scorewright_service.errors import InvalidRequest
from scorewright_service.web.problems import problem_of


def page_with_errors(
    context: RequestContext, template: str, name: str, error: InvalidRequest, /, **values: Any
) -> Response:
    status = problem_of(error)["status"]
    if context.wants_fragment:
        return context.fragment("parts/filter_errors.html", status, errors=error.errors)
    response = context.page(template, name, errors=error.errors, **values)
    response.status_code = status
    return response
