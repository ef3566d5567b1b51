"""The decision log's routes."""

from typing import Annotated, Literal

from fastapi import Depends, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from scorewright.analysis.explanation import Explanation
from scorewright.analysis.remedies import Remedies
from scorewright.scoring.result import Decision
from scorewright_service.access import AUDITORS, DECISION_READERS, SEARCHERS
from scorewright_service.api import decision_formats
from scorewright_service.api.parameters import Cursor, Limit
from scorewright_service.api.responses import Documented, json_response
from scorewright_service.api.routing import Context, RequestContext, Routes
from scorewright_service.api.scoring_schemas import DecisionPageResponse, LoggedDecisionResponse
from scorewright_service.fields import Moment, ShortText, VersionPeriod, ends_after
from scorewright_service.store.decision_search import Filter
from scorewright_service.usecases import decisions

routes = Routes("/v1/decisions", "Decisions")

_EXPORTS = {
    "jsonl": ("application/x-ndjson", decision_formats.json_lines),
    "csv": ("text/csv", decision_formats.csv_lines),
}
ExportResponse = Annotated[
    StreamingResponse, Documented({kind: {"type": "string"} for kind, _ in _EXPORTS.values()})
]


class Wanted(VersionPeriod):
    model: str | None = None
    decision: Decision | None = None
    reference: ShortText | None = Field(
        None, description="Proxies may log URLs; `POST /v1/decisions/search` keeps it out."
    )
    ignore_case_and_spaces: bool = Field(False, description="In the `reference`.")
    final_decision: Decision | None = Field(
        None, description="The latest review's decision, or else the model's."
    )
    overridden: bool | None = Field(
        None, description="Whether the final decision reverses the model's approval or decline."
    )
    reviewed_since: Moment | None = Field(None, description="By the time of the latest review.")
    reviewed_until: Annotated[Moment | None, ends_after("reviewed_since")] = Field(
        None, description="The period stops just before this."
    )

    def filter(self) -> Filter:
        return Filter(*(getattr(self, name) for name in Filter._fields))


class Search(Wanted):
    cursor: Cursor = ""
    limit: Limit = 100


class Export(Wanted):
    format: Literal["jsonl", "csv"] = "jsonl"


async def _room_for_answer(context: Context) -> RequestContext:
    context.service.transfers.answers.refuse_if_overrun()
    return context


# For a route with a large answer: it is refused while too many answers wait for slow readers.
LargeAnswer = Annotated[RequestContext, Depends(_room_for_answer)]


@routes.get("", "Find decisions", SEARCHERS, 404)
def find_decisions(
    context: LargeAnswer, search: Annotated[Search, Query()]
) -> DecisionPageResponse:
    """Newest first."""
    return _page(context, search)


@routes.post("/search", "Find decisions, with the filter in the body", SEARCHERS, 404)
def search_decisions(context: LargeAnswer, body: Search | None = None) -> DecisionPageResponse:
    """As `GET /v1/decisions`, but no reference appears in a URL."""
    return _page(context, body or Search.model_validate({}))


def _page(context: RequestContext, search: Search) -> Response:
    page = decisions.search(*context, search.filter(), search.cursor, search.limit)
    return json_response(decision_formats.page_json(page))


@routes.get("/export", "Export decisions", AUDITORS, 404)
def export_decisions(context: LargeAnswer, export: Annotated[Export, Query()]) -> ExportResponse:
    """Every match as a stream, newest first, with its review and outcome."""
    media_type, lines = _EXPORTS[export.format]
    return StreamingResponse(
        lines(decisions.export(*context, export.filter())),
        media_type=media_type,
        headers={"Content-Disposition": f'attachment; filename="decisions.{export.format}"'},
    )


@routes.get("/{id}", "Read a decision", DECISION_READERS)
def read_decision(context: Context, id: str) -> LoggedDecisionResponse:
    """The result as it was sent, with its application. A scorer may read only its own."""
    return json_response(decision_formats.decision_json(decisions.read_decision(*context, id)))


@routes.post("/{id}/replay", "Replay a decision", AUDITORS, 410)
def replay(context: Context, id: str) -> decisions.Replay:
    """Score the stored application with the stored version, and compare. It decides nothing."""
    return decisions.replay(*context, id)


@routes.get("/{id}/explanation", "Explain a decision", DECISION_READERS, 410)
def explain(context: Context, id: str) -> Explanation:
    """Each input's degrees, each rule's strength, the output set and the contributions."""
    return decisions.explain_decision(*context, id)


@routes.get("/{id}/remedies", "Find what would change a decision", DECISION_READERS, 410)
def find_remedies(context: Context, id: str) -> Remedies:
    """The smallest changes to `changeable` inputs that reach approval, each verified."""
    return decisions.find_remedies(*context, id)
