"""Searching the log, one decision with its explanation, and the review queue."""

from typing import Literal

import msgspec
from fastapi import Response
from pydantic import BaseModel

from scorewright import Result
from scorewright.scoring.result import Decision
from scorewright_service.console.guard import pages
from scorewright_service.console.links import ROOT, link, model_link
from scorewright_service.console.request_context import TheContext
from scorewright_service.fields import ShortText, VersionPeriod
from scorewright_service.store.decision_search import Filter
from scorewright_service.store.decisions import echo_of
from scorewright_service.usecases import decisions, reviews

router = pages(ROOT)

_A_PAGE = 25


class _Search(VersionPeriod):
    decision: Decision | None = None
    reference: ShortText | None = None


class _Verdict(BaseModel):
    verdict: Literal["approve", "decline"]


@router.get("/models/{name}/decisions")
@router.post("/models/{name}/decisions")
def search(context: TheContext, name: str) -> Response:
    """Only a search without a reference gets a URL, which histories and proxies keep."""
    wanted = Filter(model=name, **dict(context.read(_Search)))
    filters = {field: context.text(field).strip() for field in _Search.model_fields}
    if context.request.method == "POST" and wanted.reference is None:
        return context.go_to(model_link(name, "decisions", **filters))
    found = context.call(decisions.search, wanted, context.text("cursor"), _A_PAGE)
    return context.page("decisions.html", name, records=found, filters=filters)


@router.get("/models/{name}/queue")
def queue(context: TheContext, name: str, cursor: str = "") -> Response:
    waiting = context.call(reviews.review_queue, name, cursor, _A_PAGE)
    return context.page("queue.html", name, records=waiting)


@router.get("/decisions")
def look_up(context: TheContext, id: ShortText) -> Response:
    return context.go_to(link("decisions", id.strip()))


@router.get("/decisions/{id}")
def one(context: TheContext, id: str) -> Response:
    record = context.call(decisions.read_decision, id)
    decision, explanation = record.decision, None
    echo = echo_of(decision.answer or "{}")
    if decision.answer is not None:
        # The explanation is computed again, but the result shown is the one that was sent.
        sent = msgspec.json.decode(decision.answer, type=Result)
        explained = context.call(decisions.explain_decision, id)
        explanation = msgspec.structs.replace(explained, result=sent)
    return context.page(
        "decision.html",
        decision.model,
        record=record,
        explanation=explanation,
        document=context.call(decisions.deciding_model, id).document,
        protected=msgspec.json.decode(decision.protected or "{}"),
        echo=echo,
        metadata=None if echo.metadata is None else msgspec.json.encode(echo.metadata).decode(),
    )


@router.get("/decisions/{id}/remedies")
def remedies(context: TheContext, id: str) -> Response:
    return context.fragment("parts/remedies.html", found=context.call(decisions.find_remedies, id))


@router.post("/decisions/{id}/replay")
def replay(context: TheContext, id: str) -> Response:
    return context.fragment("parts/replay.html", replay=context.call(decisions.replay, id))


@router.post("/decisions/{id}/review")
def review(context: TheContext, id: str) -> Response:
    context.call(
        reviews.review_decision, id, context.read(_Verdict).verdict, context.text("reason")
    )
    return context.go_to(link("decisions", id))
