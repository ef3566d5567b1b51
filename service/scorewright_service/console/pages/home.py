"""The list of models."""

from contextlib import suppress

from fastapi import Response

from scorewright_service.access import MODEL_READERS, SEARCHERS
from scorewright_service.console.guard import SIGN_IN, pages
from scorewright_service.console.links import ROOT
from scorewright_service.console.request_context import RequestContext, TheContext
from scorewright_service.errors import NotFound
from scorewright_service.store.jobs import Job
from scorewright_service.usecases import jobs, models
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
    return context.page(
        "home.html", None, models=listed, waiting=waits, queues=queues, jobs=_first_jobs(context)
    )


@router.get(ROOT + "/{path:path}")
def unknown() -> Response:
    raise NotFound("there is no such page")


def _first_jobs(context: RequestContext) -> list[Job]:
    """Those under way for a model that exists only once its job succeeds."""
    if not context.may(MODEL_READERS):
        return []
    latest = context.call(jobs.list_jobs, None, "", _MODELS_A_PAGE).items
    return [job for job in latest if not (job.finished_at or context.has_model(job.model))]
