"""How a route is declared, and what each one checks: the key, then the role, then the body."""

from collections.abc import Callable, Coroutine, Iterable
from functools import partial
from inspect import isclass
from itertools import islice
from typing import Annotated, Any, NamedTuple, get_type_hints

from fastapi import APIRouter, Depends, Request, Response
from fastapi.routing import APIRoute

from scorewright_service.access import KEY_PREFIX, Caller, Role
from scorewright_service.api import strict_json
from scorewright_service.api.responses import as_json, describe
from scorewright_service.errors import InvalidRequest, Unauthenticated
from scorewright_service.runtime.service import Service
from scorewright_service.web.problems import MAX_ERRORS, documented
from scorewright_service.web.requests import header, read_large_body, service_of
from scorewright_service.web.root_path import prefixed

ROLES = "x-roles"

Endpoint = Callable[..., Any]


class Routes:
    """The routes under one prefix. Each is declared with `get`, `post`, `put` or `delete`:

        @routes.get("/{id}", "Read a job", MODEL_READERS)
        def read_job(context: Context, id: str) -> Job:
            return jobs.read_job(*context, id)

    The return type is the answer's schema in the OpenAPI document. A function that builds its own
    `Response` describes it with `responses.Documented`.
    """

    def __init__(
        self, prefix: str, tag: str, problems: Iterable[int] = (400, 401, 403, 422, 429, 503)
    ) -> None:
        self.router = APIRouter(
            prefix=prefix, tags=[tag], route_class=KeyedRoute, responses=documented(*problems)
        )
        self.get = partial(self._route, "GET")
        self.post = partial(self._route, "POST")
        self.put = partial(self._route, "PUT")
        self.delete = partial(self._route, "DELETE")

    def _route(
        self,
        method: str,
        path: str,
        summary: str,
        roles: frozenset[Role],
        *problems: int,
        status: int = 200,
        or_status: int | None = None,
        takes: dict[str, Any] | None = None,
    ) -> Callable[[Endpoint], Endpoint]:
        """`roles` are those that the use case requires, and `problems` its own error statuses.

        `or_status` is a second status of success, and `takes` describes a body that is not a
        pydantic model. A URL with a parameter can always answer 404.
        """
        problems += (404,) if "{" in self.router.prefix + path else ()

        def add(function: Endpoint) -> Endpoint:
            annotation = function.__annotations__["return"]
            returned = get_type_hints(function)["return"] if annotation else Response
            is_json = not (isclass(returned) and issubclass(returned, Response))
            self.router.add_api_route(
                path,
                as_json(function, status) if is_json else function,
                methods=[method],
                summary=summary,
                status_code=status,
                response_model=None,
                response_class=Response if is_json else returned,
                responses=describe(annotation, is_json, status, or_status) | documented(*problems),
                openapi_extra={ROLES: sorted(roles), "security": [{"key": []}], **(takes or {})},
            )
            return function

        return add


class KeyedRoute(APIRoute):
    """Refuses the wrong caller before it reads a body."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()
        roles = frozenset((self.openapi_extra or {})[ROLES])
        takes_json = self.body_field is not None

        async def keyed(request: Request) -> Response:
            await admit(request, roles)
            if takes_json:
                request = await _JsonRequest.read(request)
            response = await handler(request)
            if location := response.headers.get("location"):
                response.headers["location"] = prefixed(location)
            return response

        return keyed


class _JsonRequest(Request):
    """Hands FastAPI a body that has passed our limits, whatever its declared type."""

    raw: bytes
    data: Any

    @classmethod
    async def read(cls, request: Request) -> Request:
        service = service_of(request)
        headers = [pair for pair in request.scope["headers"] if pair[0] != b"content-type"]
        headers.append((b"content-type", b"application/json"))
        checked = cls({**request.scope, "headers": headers}, request.receive)
        checked.raw = bytes(await read_large_body(request))
        limit = service.settings.max_body_bytes
        checked.data = (
            await service.batches.run(_parsed, checked.raw, limit) if checked.raw else None
        )
        return checked

    async def body(self) -> bytes:
        return self.raw

    async def json(self) -> Any:
        return self.data


def _parsed(body: bytes, max_bytes: int) -> Any:
    data = strict_json.parse(body, max_bytes)
    if errors := list(islice(strict_json.unstorable_values(data), MAX_ERRORS)):
        raise InvalidRequest(errors)
    return data


async def admit(request: Request, roles: frozenset[Role]) -> None:
    scheme, _, key = (header(request.scope, b"authorization") or "").partition(" ")
    if scheme.lower() != "bearer":
        raise Unauthenticated("send a key in the header `Authorization: Bearer KEY`")
    service, key = service_of(request), key.strip()
    if service.tokens and not key.startswith(KEY_PREFIX):
        caller = await service.tokens.authenticate(key)
        service.keys.count_request(caller)
    else:
        caller = await service.keys.authenticate(key)
    request.scope["state"]["caller"] = caller  # first, so that the log names a refused caller
    caller.require(roles)


def caller_of(request: Request) -> Caller:
    caller: Caller = request.scope["state"]["caller"]
    return caller


class RequestContext(NamedTuple):
    """The first two arguments of every use case."""

    service: Service
    caller: Caller


async def _context(request: Request) -> RequestContext:
    return RequestContext(service_of(request), caller_of(request))


Context = Annotated[RequestContext, Depends(_context)]
