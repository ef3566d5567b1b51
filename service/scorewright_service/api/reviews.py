"""The review queue's routes."""

from typing import Literal

from fastapi import Response

from scorewright_service.access import SEARCHERS, UNDERWRITERS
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
from scorewright_service.fields import Closed
from scorewright_service.store.reviews import Review
from scorewright_service.usecases import reviews
from scorewright_service.web.problems import documented

router = resource("", "Review")


class Verdict(Closed):
    decision: Literal["approve", "decline"]
    reason: str


@router.get(
    "/review-queue",
    summary="List the referrals that await review",
    responses={**answers_with("DecisionPage"), **documented(404)},
    openapi_extra=for_roles(SEARCHERS),
)
def review_queue(
    service: TheService,
    caller: TheCaller,
    model: str | None = None,
    cursor: Cursor = "",
    limit: Limit = 100,
) -> Response:
    """Oldest first."""
    page = reviews.review_queue(service, caller, model, cursor, limit)
    return json_response(records.page_json(page))


@router.post(
    "/decisions/{id}/review",
    summary="Settle a referral, or override a decision",
    status_code=201,
    responses=returns(Review, 404, 409, 410, status=201),
    openapi_extra=for_roles(UNDERWRITERS),
)
def review(service: TheService, caller: TheCaller, id: str, verdict: Verdict) -> Response:
    """The model's decision stays as it was. A decision is reviewed once."""
    made = reviews.review_decision(service, caller, id, verdict.decision, verdict.reason)
    return answer(made, 201)
