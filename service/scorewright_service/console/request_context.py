"""One request to the console: the caller, the fields sent, and the ways to answer."""

import hmac
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from typing import Annotated, Any, Concatenate, ParamSpec, TypeVar

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, ValidationError
from starlette.datastructures import QueryParams

from scorewright.errors import ErrorDetail
from scorewright_service.access import Caller, Role
from scorewright_service.console.rendering import templates
from scorewright_service.errors import InvalidRequest, NotFound, Unauthenticated
from scorewright_service.runtime.service import Service
from scorewright_service.store.models import ModelState
from scorewright_service.usecases.models import list_models, read_model
from scorewright_service.web.problems import error_at, problem_of
from scorewright_service.web.requests import service_of

P = ParamSpec("P")
T = TypeVar("T")
Fields = TypeVar("Fields", bound=BaseModel)

# The menu of models. The first page lists them all.
_MODELS_IN_MENU = 30


@dataclass
class RequestContext:
    """`token` is the cookie's secret, which stands for a session once its holder has signed in."""

    request: Request
    token: str
    holder: Caller | None = None
    fields: QueryParams = field(default_factory=QueryParams)  # a GET's query, or a POST's form
    destination: str = ""  # where to go after signing in
    is_https: bool = False  # for a page that knows it, where the request does not show it

    @property
    def service(self) -> Service:
        return service_of(self.request)

    @property
    def csrf_token(self) -> str:
        return hmac.new(self.token.encode(), b"csrf", "sha256").hexdigest()

    @property
    def wants_fragment(self) -> bool:
        return "hx-request" in self.request.headers

    def call(
        self,
        use_case: Callable[Concatenate[Service, Caller, P], T],
        *arguments: P.args,
        **keywords: P.kwargs,
    ) -> T:
        if self.holder is None:
            raise Unauthenticated("sign in first")
        return use_case(self.service, self.holder, *arguments, **keywords)

    def may(self, roles: frozenset[Role]) -> bool:
        """Whether to offer something. Its use case decides whether it is done."""
        return self.holder is not None and self.holder.may(roles)

    def has_model(self, name: str) -> bool:
        with suppress(NotFound):
            return bool(self.call(read_model, name))
        return False

    def text(self, name: str) -> str:
        return self.fields.get(name, "")

    def share(self, name: str, label: str) -> float | None:
        """A field that is typed as a percentage."""
        if not (text := self.text(name).strip().removesuffix("%")):
            return None
        with suppress(InvalidOperation):
            if 0 <= (percent := Decimal(text)) <= 100:
                return float(percent / 100)
        message = f"“{label}” is a percentage from 0 to 100, such as 4.5"
        raise InvalidRequest([ErrorDetail(name, message)])

    def read(self, kind: type[Fields], **given: Any) -> Fields:
        """The fields that `kind` declares, of which a blank one counts as not given."""
        sent = {name: text for name in kind.model_fields if (text := self.text(name).strip())}
        return validated(kind, sent | given)

    def fragment(self, template: str, status: int = 200, /, **values: Any) -> Response:
        return HTMLResponse(templates.get_template(template).render(values, context=self), status)

    def page(self, template: str, name: str | None, /, **values: Any) -> Response:
        """A whole page, with the tabs of the model of that name."""
        state: ModelState | None = self.call(read_model, name) if name else None
        menu = self.call(list_models, "", _MODELS_IN_MENU).items
        return self.fragment(template, state=state, menu=menu, **values)

    def page_with_errors(
        self, template: str, name: str, error: InvalidRequest, /, **values: Any
    ) -> Response:
        """A form that filters a page stays in view, with what is wrong in it."""
        if self.wants_fragment:
            response = self.fragment("parts/filter_errors.html", errors=error.errors)
        else:
            response = self.page(template, name, errors=error.errors, **values)
        response.status_code = problem_of(error)["status"]
        return response

    def go_to(self, url: str) -> Response:
        if self.wants_fragment:
            return Response(headers={"HX-Redirect": url})
        return Response(status_code=303, headers={"Location": url})


def validated(kind: type[Fields], data: Mapping[str, Any]) -> Fields:
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        raise InvalidRequest(map(error_at, error.errors())) from None


async def _context_of(request: Request) -> RequestContext:
    context: RequestContext = request.scope["state"]["context"]
    return context


TheContext = Annotated[RequestContext, Depends(_context_of)]
