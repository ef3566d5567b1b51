"""The list of models."""

from fastapi import Response

from scorewright_service.console.guard import SIGN_IN, pages
from scorewright_service.console.links import ROOT
from scorewright_service.console.request_context import TheContext
from scorewright_service.errors import NotFound
from scorewright_service.usecases import models

router = pages("")

_MODELS_A_PAGE = 60


@router.get("/")
@router.get(ROOT)
@router.get(f"{ROOT}/")
@router.get(SIGN_IN)
def home(context: TheContext, cursor: str = "") -> Response:
    listed = context.call(models.list_models, cursor, _MODELS_A_PAGE)
    return context.page("home.html", None, models=listed)


@router.get(ROOT + "/{path:path}")
def unknown() -> Response:
    raise NotFound("there is no such page")
