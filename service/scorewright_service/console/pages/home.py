"""The list of models."""

from contextlib import suppress

from fastapi import Response

from scorewright_service.access import MODEL_READERS, SEARCHERS
from scorewright_service.console.guard import SIGN_IN, pages
from scorewright_service.console.links import ROOT
from scorewright_service.console.request_context import TheContext
from scorewright_service.errors import NotFound
from scorewright_service.usecases import models
from scorewright_service.usecases.cases import count_referrals
from scorewright_service.usecases.waiting import waiting

router = pages("")

_MODELS_A_PAGE = 60


@router.get("/")
@router.get(ROOT)
@router.get(f"{ROOT}/")
@router.get(SIGN_IN)
def home(context: TheContext, cursor: str = "") -> Response:
    listed = context.call(models.list_models, cursor, _MODELS_A_PAGE)
    waits, queues = {}, {}
    for model in listed.items:
        with suppress(NotFound):  # It has just been deleted.
            if context.may(MODEL_READERS):
                waits[model.name] = context.call(waiting, model.name)
            if context.may(SEARCHERS):
                queues[model.name] = context.call(count_referrals, model.name)
    return context.page("home.html", None, models=listed, waiting=waits, queues=queues)


@router.get(ROOT + "/{path:path}")
def unknown() -> Response:
    raise NotFound("there is no such page")
