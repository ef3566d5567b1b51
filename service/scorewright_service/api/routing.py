"""What every route under /v1 shares: a key, then a role, then a bounded and strict body."""

from collections.abc import Callable, Coroutine
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.routing import APIRoute

from scorewright_service.access import Caller, Role
from scorewright_service.api import strict_json
from scorewright_service.errors import InvalidRequest, Unauthenticated
from scorewright_service.runtime.service import Service
from scorewright_service.web.problems import MAX_ERRORS, documented
from scorewright_service.web.requests import header, read_large_body, service_of
from scorewright_service.web.root_path import prefixed

ROLES = "x-roles"


def for_roles(roles: frozenset[Role], **more: Any) -> dict[str, Any]:
    """A route's `openapi_extra`. Pass the roles that its use case requires."""
    return {ROLES: sorted(roles), "security": [{"key": []}], **more}


def resource(prefix: str, tag: str) -> APIRouter:
    return APIRouter(
        prefix=f"/v1{prefix}",
        tags=[tag],
        route_class=KeyedRoute,
        responses=documented(400, 401, 403, 422, 429, 503),
    )


class KeyedRoute(APIRoute):
    """Refuses the wrong caller before it reads a body. A route that names no roles cannot load."""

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
            await service.batches.run(_sound, checked.raw, limit) if checked.raw else None
        )
        return checked

    async def body(self) -> bytes:
        return self.raw

    async def json(self) -> Any:
        return self.data


def _sound(body: bytes, max_bytes: int) -> Any:
    data = strict_json.parse(body, max_bytes)
    if errors := list(islice(strict_json.unstorable_values(data), MAX_ERRORS)):
        raise InvalidRequest(errors)
    return data


async def admit(request: Request, roles: frozenset[Role]) -> None:
    scheme, _, key = (header(request.scope, b"authorization") or "").partition(" ")
    if scheme.lower() != "bearer":
        raise Unauthenticated("send a key in the header `Authorization: Bearer KEY`")
    caller = await service_of(request).keys.authenticate(key.strip())
    request.scope["state"]["caller"] = caller  # first, so that the log names a refused caller
    caller.require(roles)


def caller_of(request: Request) -> Caller:
    caller: Caller = request.scope["state"]["caller"]
    return caller


def json_response(content: str | bytes) -> Response:
    return Response(content, media_type="application/json")


TheService = Annotated[Service, Depends(service_of)]
TheCaller = Annotated[Caller, Depends(caller_of)]
Cursor = Annotated[str, Query(description="The `next_cursor` of the page before.")]
# A thousand decisions are about 2 MB.
Limit = Annotated[int, Query(ge=1, le=1000, description="The most items to return.")]
