"""Searching the log, one decision with its review, and the review queue."""

import re
from typing import Literal

import msgspec
from fastapi import Response
from pydantic import BaseModel

from scorewright.errors import ErrorDetail
from scorewright.scoring.result import Decision
from scorewright_service.console.guard import pages
from scorewright_service.console.links import ROOT, link, model_link
from scorewright_service.console.request_context import RequestContext, TheContext
from scorewright_service.errors import InvalidRequest
from scorewright_service.fields import ShortText, VersionPeriod
from scorewright_service.store.decision_search import Filter
from scorewright_service.store.decisions import echo_of
from scorewright_service.usecases import cases, decisions, reads, reviews

router = pages(ROOT)

_A_PAGE, _A_FEW = 25, 6
_OFFER_FIELD = "offer."
# A comma is refused, because 4,500 and 4,5 mean different things to different people.
_FIGURE = re.compile(r"[0-9]{1,15}(\.[0-9]{1,15})?")


class _Search(VersionPeriod):
    decision: Decision | None = None
    final_decision: Decision | None = None
    overridden: bool | None = None
    reference: ShortText | None = None


class _Verdict(BaseModel):
    verdict: Literal["approve", "decline"]
    against: int | None = None  # The review that is appealed against.


@router.get("/models/{name}/decisions")
@router.post("/models/{name}/decisions")
def search(context: TheContext, name: str) -> Response:
    """Only a search without a reference gets a URL, which histories and proxies keep."""
    filters = {field: context.text(field).strip() for field in _Search.model_fields}
    shown = {"filters": filters, "waiting": context.call(cases.count_referrals, name)}
    try:
        wanted = Filter(model=name, ignore_case_and_spaces=True, **dict(context.read(_Search)))
    except InvalidRequest as error:
        return context.page_with_errors("decisions.html", name, error, **shown)
    if context.request.method == "POST" and wanted.reference is None:
        return context.go_to(model_link(name, "decisions", **filters))
    found = context.call(decisions.search, wanted, context.text("cursor"), _A_PAGE)
    return context.page("decisions.html", name, records=found, errors=[], **shown)


@router.get("/models/{name}/queue")
def queue(context: TheContext, name: str, cursor: str = "") -> Response:
    referrals = context.call(cases.list_referrals, name, cursor, _A_PAGE)
    waiting = context.call(cases.count_referrals, name)
    return context.page("queue.html", name, referrals=referrals, waiting=waiting)


@router.get("/decisions")
def look_up(context: TheContext, id: ShortText) -> Response:
    return context.go_to(link("decisions", id.strip()))


@router.get("/decisions/{id}")
def one(context: TheContext, id: str) -> Response:
    case = context.call(cases.read_case, id)
    decision = case.record.decision
    echo = echo_of(decision.answer or "{}")
    return context.page(
        "decision.html",
        decision.model,
        **case._asdict(),
        protected=msgspec.json.decode(decision.protected or "{}"),
        echo=echo,
        metadata=None if echo.metadata is None else msgspec.json.encode(echo.metadata).decode(),
    )


@router.get("/decisions/{id}/remedies")
def remedies(context: TheContext, id: str) -> Response:
    found = context.call(decisions.find_remedies, id)
    document = context.call(decisions.deciding_model, id).document
    return context.fragment("parts/remedies.html", found=found, document=document, tried=[])


@router.get("/decisions/{id}/reads")
def who_read(context: TheContext, id: str, cursor: str = "") -> Response:
    found = context.call(reads.list_reads, id, None, cursor, _A_FEW)
    return context.fragment("parts/reads.html", reads=found, id=id)


@router.post("/decisions/{id}/replay")
def replay(context: TheContext, id: str) -> Response:
    return context.fragment("parts/replay.html", replay=context.call(decisions.replay, id))


@router.post("/decisions/{id}/review")
def review(context: TheContext, id: str) -> Response:
    sent = context.read(_Verdict)
    context.call(
        reviews.review_decision,
        id,
        sent.verdict,
        context.text("reason"),
        _counter_offer(context, sent.verdict),
        appeal=sent.against is not None,
        against=sent.against,
    )
    return context.go_to(link("decisions", id))


def _counter_offer(context: RequestContext, verdict: str) -> dict[str, float]:
    typed = {
        field.removeprefix(_OFFER_FIELD): text.strip()
        for field, text in context.fields.items()
        if field.startswith(_OFFER_FIELD) and text.strip()
    }
    if typed and verdict == "decline":
        message = "a decline takes no counter-offer; empty its figures, or approve"
    elif not all(map(_FIGURE.fullmatch, typed.values())):
        message = "write a counter-offer with a decimal point and no separators, as in 4500.50"
    else:
        return {name: float(text) for name, text in typed.items()}
    raise InvalidRequest([ErrorDetail("offer", message)])
