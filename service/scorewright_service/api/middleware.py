"""Every request passes here: it gets an id, errors become problems, and scoring skips routing."""

import random
import re
import time
from collections.abc import Awaitable
from datetime import UTC, datetime

from fastapi import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scorewright_service import logs
from scorewright_service.access import SCORERS
from scorewright_service.api.routes import scoring
from scorewright_service.api.routing import admit
from scorewright_service.errors import Malformed, Unavailable, logger
from scorewright_service.runtime import metrics
from scorewright_service.web import root_path
from scorewright_service.web.problems import response_to
from scorewright_service.web.requests import header

_SCORING_ROUTE = scoring.routes.router.routes[0]

# Room for any tracing system's id. Anything else is replaced by an id of ours.
_USABLE_ID = re.compile(r"[ -~]{1,128}")


class _Reply:
    """A `send` that adds the request's id to the answer, and notes its status."""

    __slots__ = ("_send", "request_id", "status")

    def __init__(self, scope: Scope, send: Send) -> None:
        given = header(scope, b"x-request-id")
        # An id is no secret, and the system's random bytes would cost a turn at the GIL.
        self.request_id = (
            given if given and _USABLE_ID.fullmatch(given) else random.randbytes(8).hex()
        )
        self.status = 0
        self._send = send

    def __call__(self, message: Message) -> Awaitable[None]:
        if message["type"] == "http.response.start":
            self.status = message["status"]
            named = b"x-request-id", self.request_id.encode()
            message["headers"] = [*message.get("headers", ()), named]
        return self._send(message)


class RequestMiddleware:
    def __init__(self, app: ASGIApp, request_log: logs.JsonLog | None, prefix: str) -> None:
        self._app = app
        self._request_log = request_log
        self._prefix = prefix
        self._scoring_path = re.compile(rf"(?:{re.escape(prefix)})?/v1/models/([^/]+)/score")
        self._quiet_until = 0.0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, reply = time.perf_counter(), _Reply(scope, send)
        logs.request_id.set(reply.request_id)
        try:
            if "\0" in scope["path"] or b"%00" in scope["query_string"]:
                raise Malformed("the URL holds NUL")
            if scope["method"] == "POST" and (match := self._scoring_path.fullmatch(scope["path"])):
                # The route's own function, without FastAPI's routing and dependency solving.
                scope["route"], request = _SCORING_ROUTE, Request(scope, receive)
                await admit(request, SCORERS)
                response = await scoring.score(request, match[1])
                await response(scope, receive, reply)
            else:
                root_path.apply(scope, self._prefix)
                await self._app(scope, receive, reply)
        except Exception as error:
            if isinstance(error, Unavailable):
                self._warn(error)
            response = response_to(error)
            # An answer that failed part-way is left unfinished, so that the client sees it break.
            if not reply.status:
                await response(scope, receive, reply)
        self._record(scope, reply, time.perf_counter() - started)

    def _warn(self, refusal: Unavailable) -> None:
        """Once a second at most: an outage refuses thousands of requests for the same reason."""
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + 1
            logger.warning("refusing requests: %s", refusal)

    def _record(self, scope: Scope, reply: _Reply, seconds: float) -> None:
        # A mounted folder of files counts as one route.
        mount = scope["root_path"].removeprefix(scope.get("app_root_path", scope["root_path"]))
        route = mount or getattr(scope.get("route"), "path", "other")
        metrics.count_request(scope["method"], route, reply.status, seconds)
        if self._request_log:
            caller = scope["state"].get("caller")
            line = logs.RequestLine(
                time=datetime.now(UTC),
                request_id=reply.request_id,
                caller=caller and caller.name,
                method=scope["method"],
                route=route,
                status=reply.status,
                milliseconds=int(seconds * 1e5) / 100,
            )
            self._request_log.add(line)
