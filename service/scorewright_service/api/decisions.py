"""The decision log's routes."""

from typing import Annotated, Literal

from fastapi import Depends, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from scorewright.analysis.explanation import Explanation
from scorewright.analysis.remedies import Remedies
from scorewright.scoring.result import Decision
from scorewright_service.access import AUDITORS, DECISION_READERS, SEARCHERS
from scorewright_service.api import records
from scorewright_service.api.routing import (
    Cursor,
    Limit,
    TheCaller,
    TheService,
    for_roles,
    json_response,
    resource,
)
from scorewright_service.api.scoring_schemas import answers_with
from scorewright_service.api.structs import answer, returns
from scorewright_service.fields import ShortText, VersionPeriod
from scorewright_service.store.decision_search import Filter
from scorewright_service.usecases import decisions
from scorewright_service.web.problems import documented

router = resource("/decisions", "Decisions")

_EXPORTS = {
    "jsonl": ("application/x-ndjson", records.json_lines),
    "csv": ("text/csv", records.csv_lines),
}
_PAGE = {**answers_with("DecisionPage"), **documented(404)}


class Wanted(VersionPeriod):
    model: str | None = None
    decision: Decision | None = None
    reference: ShortText | None = Field(
        None, description="Proxies may log addresses; `POST /v1/decisions/search` keeps it out."
    )

    def filter(self) -> Filter:
        return Filter(*(getattr(self, name) for name in Filter._fields))


class Search(Wanted):
    cursor: Cursor = ""
    limit: Limit = 100


class Export(Wanted):
    format: Literal["jsonl", "csv"] = "jsonl"


async def _room_for_answer(service: TheService) -> None:
    service.transfers.answers.refuse_if_overrun()


_LARGE_ANSWER = [Depends(_room_for_answer)]


@router.get(
    "",
    summary="Find decisions",
    responses=_PAGE,
    dependencies=_LARGE_ANSWER,
    openapi_extra=for_roles(SEARCHERS),
)
def find_decisions(
    service: TheService, caller: TheCaller, search: Annotated[Search, Query()]
) -> Response:
    """Newest first."""
    return search_decisions(service, caller, search)


@router.post(
    "/search",
    summary="Find decisions, with the filter in the body",
    responses=_PAGE,
    dependencies=_LARGE_ANSWER,
    openapi_extra=for_roles(SEARCHERS),
)
def search_decisions(
    service: TheService, caller: TheCaller, body: Search | None = None
) -> Response:
    """As `GET /v1/decisions`, but no reference appears in an address."""
    search = body or Search.model_validate({})
    page = decisions.search(service, caller, search.filter(), search.cursor, search.limit)
    return json_response(records.page_json(page))


@router.get(
    "/export",
    summary="Export decisions",
    response_class=StreamingResponse,
    dependencies=_LARGE_ANSWER,
    responses={200: {"content": {kind: {} for kind, _ in _EXPORTS.values()}}, **documented(404)},
    openapi_extra=for_roles(AUDITORS),
)
def export_decisions(
    service: TheService, caller: TheCaller, export: Annotated[Export, Query()]
) -> Response:
    """Every match as a stream, newest first, with its review and outcome."""
    media_type, lines = _EXPORTS[export.format]
    return StreamingResponse(
        lines(decisions.export(service, caller, export.filter())),
        media_type=media_type,
        headers={"Content-Disposition": f'attachment; filename="decisions.{export.format}"'},
    )


@router.get(
    "/{id}",
    summary="Read a decision",
    responses={**answers_with("LoggedDecision", "ErasedDecision"), **documented(404)},
    openapi_extra=for_roles(DECISION_READERS),
)
def read_decision(service: TheService, caller: TheCaller, id: str) -> Response:
    """The result as it was sent, with its application. A scorer may read only its own."""
    return json_response(records.decision_json(decisions.read_decision(service, caller, id)))


@router.post(
    "/{id}/replay",
    summary="Replay a decision",
    responses=returns(decisions.Replay, 404, 410),
    openapi_extra=for_roles(AUDITORS),
)
def replay(service: TheService, caller: TheCaller, id: str) -> Response:
    """Score the stored application with the stored version, and compare. Nothing is logged."""
    return answer(decisions.replay(service, caller, id))


@router.get(
    "/{id}/explanation",
    summary="Explain a decision",
    responses=returns(Explanation, 404, 410),
    openapi_extra=for_roles(DECISION_READERS),
)
def explain(service: TheService, caller: TheCaller, id: str) -> Response:
    """Each input's degrees, each rule's strength, the output set and the contributions."""
    return answer(decisions.explain_decision(service, caller, id))


@router.get(
    "/{id}/remedies",
    summary="Find what would change a decision",
    responses=returns(Remedies, 404, 410),
    openapi_extra=for_roles(DECISION_READERS),
)
def find_remedies(service: TheService, caller: TheCaller, id: str) -> Response:
    """The smallest changes to `changeable` inputs that reach approval, each verified."""
    return answer(decisions.find_remedies(service, caller, id))
