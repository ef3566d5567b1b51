"""Signing in and out, and the list of models."""

import asyncio
import re

from fastapi import Response

from scorewright_service.console.guard import SIGN_IN, pages
from scorewright_service.console.links import ROOT
from scorewright_service.console.request_context import TheContext
from scorewright_service.errors import NotFound
from scorewright_service.usecases import models, sessions
from scorewright_service.web.root_path import prefixed

router = pages("")

_MODELS_A_PAGE = 60


@router.get("/")
@router.get(ROOT)
@router.get(f"{ROOT}/")
@router.get(SIGN_IN)
def home(context: TheContext, cursor: str = "") -> Response:
    listed = context.call(models.list_models, cursor, _MODELS_A_PAGE)
    return context.page("home.html", None, models=listed)


@router.post(SIGN_IN)
async def sign_in(context: TheContext) -> Response:
    caller = await context.service.keys.authenticate(context.text("key").strip())
    await asyncio.to_thread(sessions.end_session, context.service, context.token)
    context.token = await asyncio.to_thread(sessions.begin_session, context.service, caller)
    destination = context.text("destination")
    is_own_page = re.fullmatch(rf"{re.escape(prefixed(ROOT))}/[!-~]*", destination)
    return context.go_to(destination if is_own_page else prefixed("/"))  # never to another site


@router.post(f"{ROOT}/sign-out")
def sign_out(context: TheContext) -> Response:
    sessions.end_session(context.service, context.token)
    context.token = sessions.new_token()
    return context.go_to(prefixed("/"))


@router.get(ROOT + "/{path:path}")
def unknown() -> Response:
    raise NotFound("there is no such page")
