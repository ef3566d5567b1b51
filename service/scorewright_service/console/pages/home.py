"""Signing in and out, and the list of models."""

import asyncio
import re

from fastapi import Response

from scorewright_service.console.guard import SIGN_IN, pages
from scorewright_service.console.links import ROOT
from scorewright_service.console.visit import TheVisit
from scorewright_service.errors import NotFound
from scorewright_service.usecases import models, sessions
from scorewright_service.web.root_path import prefixed

router = pages("")

_MODELS_A_PAGE = 60


@router.get("/")
@router.get(ROOT)
@router.get(f"{ROOT}/")
@router.get(SIGN_IN)
def home(visit: TheVisit, cursor: str = "") -> Response:
    listed = visit.call(models.list_models, cursor, _MODELS_A_PAGE)
    return visit.page("home.html", None, models=listed)


@router.post(SIGN_IN)
async def sign_in(visit: TheVisit) -> Response:
    caller = await visit.service.keys.authenticate(visit.text("key").strip())
    await asyncio.to_thread(sessions.end_session, visit.service, visit.token)
    visit.token = await asyncio.to_thread(sessions.begin_session, visit.service, caller)
    destination = visit.text("destination")
    is_own_page = re.fullmatch(rf"{re.escape(prefixed(ROOT))}/[!-~]*", destination)
    return visit.go_to(destination if is_own_page else prefixed("/"))  # never to another site


@router.post(f"{ROOT}/sign-out")
def sign_out(visit: TheVisit) -> Response:
    sessions.end_session(visit.service, visit.token)
    visit.token = sessions.new_token()
    return visit.go_to(prefixed("/"))


@router.get(ROOT + "/{path:path}")
def unknown() -> Response:
    raise NotFound("there is no such page")
