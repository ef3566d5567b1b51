"""The first thing that a request meets: a short cut for scoring, and the last word on errors."""

import re

from fastapi import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scorewright_service.api import scoring
from scorewright_service.api.problems import response_to
from scorewright_service.api.routing import admit
from scorewright_service.errors import Malformed
from scorewright_service.usecases.scoring import SCORERS

_SCORING_PATH = re.compile(r"/v1/models/([^/]+)/score")


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        try:
            if "\0" in scope["path"] or b"%00" in scope["query_string"]:
                raise Malformed("the address holds NUL")
            if scope["method"] == "POST" and (match := _SCORING_PATH.fullmatch(scope["path"])):
                # The route's own function, without FastAPI's routing and dependency solving.
                request = Request(scope, receive)
                await admit(request, SCORERS)
                response = await scoring.score(request, match[1])
            else:
                await self._pass_on(scope, receive, send)
                return
        except Exception as error:
            response = response_to(error)
        # An answer that failed part-way is left unfinished, so that the client sees it break.
        if not scope["state"].get("answering"):
            await response(scope, receive, send)

    async def _pass_on(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def note_and_send(message: Message) -> None:
            scope["state"]["answering"] = True
            await send(message)

        await self._app(scope, receive, note_and_send)
