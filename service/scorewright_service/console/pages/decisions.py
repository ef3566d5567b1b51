"""Searching the log, one decision with its explanation, and the review queue."""

from typing import Literal

import msgspec
from fastapi import Response
from pydantic import BaseModel

from scorewright import Result
from scorewright.scoring.result import Decision
from scorewright_service.console.guard import pages
from scorewright_service.console.links import ROOT, link, model_link
from scorewright_service.console.visit import TheVisit
from scorewright_service.fields import ShortText, VersionPeriod
from scorewright_service.store.lanes import Filter
from scorewright_service.usecases import decisions, reviews
from scorewright_service.usecases.viewing import deciding_model

router = pages(ROOT)

_A_PAGE = 25


class _Search(VersionPeriod):
    decision: Decision | None = None
    reference: ShortText | None = None


class _Verdict(BaseModel):
    verdict: Literal["approve", "decline"]


@router.get("/models/{name}/decisions")
@router.post("/models/{name}/decisions")
def search(visit: TheVisit, name: str) -> Response:
    """Only a search without a reference gets an address, which histories and proxies keep."""
    wanted = Filter(model=name, **dict(visit.read(_Search)))
    filters = {field: visit.text(field).strip() for field in _Search.model_fields}
    if visit.request.method == "POST" and wanted.reference is None:
        return visit.go_to(model_link(name, "decisions", **filters))
    found = visit.call(decisions.search, wanted, visit.text("cursor"), _A_PAGE)
    return visit.page("decisions.html", name, records=found, filters=filters)


@router.get("/models/{name}/queue")
def queue(visit: TheVisit, name: str, cursor: str = "") -> Response:
    waiting = visit.call(reviews.review_queue, name, cursor, _A_PAGE)
    return visit.page("queue.html", name, records=waiting)


@router.get("/decisions")
def look_up(visit: TheVisit, id: ShortText) -> Response:
    return visit.go_to(link("decisions", id.strip()))


@router.get("/decisions/{id}")
def one(visit: TheVisit, id: str) -> Response:
    record = visit.call(decisions.read_decision, id)
    decision, explanation = record.decision, None
    if decision.answer is not None:
        # The working is done afresh, but the result that is shown is the one that was sent.
        sent = msgspec.json.decode(decision.answer, type=Result)
        working = visit.call(decisions.explain_decision, id)
        explanation = msgspec.structs.replace(working, result=sent)
    return visit.page(
        "decision.html",
        decision.model,
        record=record,
        explanation=explanation,
        document=visit.call(deciding_model, id).document,
        protected=msgspec.json.decode(decision.protected or "{}"),
    )


@router.get("/decisions/{id}/remedies")
def remedies(visit: TheVisit, id: str) -> Response:
    return visit.fragment("parts/remedies.html", found=visit.call(decisions.find_remedies, id))


@router.post("/decisions/{id}/replay")
def replay(visit: TheVisit, id: str) -> Response:
    return visit.fragment("parts/replay.html", replay=visit.call(decisions.replay, id))


@router.post("/decisions/{id}/review")
def review(visit: TheVisit, id: str) -> Response:
    visit.call(reviews.review_decision, id, visit.read(_Verdict).verdict, visit.text("reason"))
    return visit.go_to(link("decisions", id))
