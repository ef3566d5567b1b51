"""What every route of the console shares: a session, a CSRF check, and safe headers."""

import asyncio
import hmac
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import QueryParams

from scorewright_service.console.links import ROOT
from scorewright_service.console.request_context import RequestContext
from scorewright_service.errors import Forbidden, Malformed, Unauthenticated
from scorewright_service.settings import SIGNED_ON
from scorewright_service.usecases import sessions
from scorewright_service.web.problems import problem_of
from scorewright_service.web.requests import read_body
from scorewright_service.web.root_path import prefixed

COOKIE = "scorewright_session"
SIGN_IN = f"{ROOT}/sign-in"
SIGN_ON = f"{ROOT}/sign-on"
# All that a stranger may ask for.
WAYS_IN = {("POST", SIGN_IN), ("GET", SIGN_ON), ("GET", SIGNED_ON)}

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
}
_FORM = "application/x-www-form-urlencoded"


def pages(prefix: str = f"{ROOT}/models/{{name}}") -> APIRouter:
    return APIRouter(prefix=prefix, route_class=GuardedRoute, include_in_schema=False)


class GuardedRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            context = RequestContext(
                request, request.cookies.get(cookie_name()) or sessions.new_token()
            )
            request.scope["state"]["context"] = context
            try:
                await _authenticate_and_read(context)
                response = await handler(request)
            except Exception as error:
                response = _error_page(context, error)
            if context.token != request.cookies.get(cookie_name()):
                _set_session_cookie(context, response)
            for name, value in _HEADERS.items():
                response.headers.setdefault(name, value)
            return response

        return guarded


async def _authenticate_and_read(context: RequestContext) -> None:
    request, limits = context.request, context.service.settings
    if not _is_way_in(request):
        context.holder = await asyncio.to_thread(
            sessions.session_holder, context.service, context.token
        )
        context.service.keys.count_request(context.holder)
        request.scope["state"]["caller"] = context.holder
    if request.method == "GET":
        context.fields = request.query_params
    elif request.headers.get("content-type", "").startswith(_FORM):
        # Like an application, a form is parsed on the event loop.
        body = await read_body(request, limits.max_application_bytes)
        if b"%00" in body or b"\0" in body:
            raise Malformed("the form holds NUL")
        context.fields = QueryParams(bytes(body))
    context.destination = context.text("destination")
    if request.method != "GET":
        _require_own_page(context)


def _is_way_in(request: Request) -> bool:
    return (request.method, request.scope["path"].removeprefix(prefixed(""))) in WAYS_IN


def _require_own_page(context: RequestContext) -> None:
    """Refuse CSRF. Sec-Fetch-Site also stops a sibling host that has planted a cookie."""
    headers = context.request.headers
    sent = headers.get("x-csrf-token") or context.text("csrf_token")
    is_cross_site = headers.get("sec-fetch-site", "same-origin") != "same-origin"
    if is_cross_site or not hmac.compare_digest(sent.encode(), context.csrf_token.encode()):
        raise Forbidden(
            "this page is from another sign-in or another site; "
            "copy anything that you typed, and load it again"
        )


def _error_page(context: RequestContext, error: Exception) -> Response:
    problem, request = problem_of(error), context.request
    if context.wants_fragment:
        return context.fragment("parts/problem.html", problem["status"], problem=problem)
    if _is_way_in(request):
        return context.fragment("sign_in.html", problem["status"], problem=problem)
    if isinstance(error, Unauthenticated):
        # Shown in place of the page that was asked for, to which signing in then leads.
        asked = b"?".join(filter(None, (request.scope["raw_path"], request.scope["query_string"])))
        context.destination = asked.decode("latin-1") if request.method == "GET" else "/"
        return context.fragment("sign_in.html")
    return context.fragment("refusal.html", problem["status"], problem=problem)


def cookie_name(name: str = COOKIE) -> str:
    """A service at the same host's root sends its cookie here too, so each needs its own name."""
    return name + prefixed("").replace("/", "_")


def set_cookie(
    response: Response, name: str, value: str, seconds: int, path: str, *, secure: bool
) -> None:
    path = prefixed(path) or "/"
    response.set_cookie(
        cookie_name(name), value, seconds, path=path, secure=secure, httponly=True, samesite="lax"
    )


def _set_session_cookie(context: RequestContext, response: Response) -> None:
    request, seconds = context.request, int(sessions.LIFETIME.total_seconds())
    # Behind a proxy that ends TLS, only the browser's Origin header shows HTTPS.
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    set_cookie(response, COOKIE, context.token, seconds, "", secure=secure or context.is_https)
