"""The review queue's routes."""

from typing import Literal

from scorewright_service.access import SEARCHERS, UNDERWRITERS
from scorewright_service.api import decision_formats
from scorewright_service.api.parameters import Cursor, Limit
from scorewright_service.api.responses import json_response
from scorewright_service.api.routing import Context, Routes
from scorewright_service.api.scoring_schemas import DecisionPageResponse
from scorewright_service.fields import Closed
from scorewright_service.store.reviews import Review
from scorewright_service.usecases import reviews

routes = Routes("/v1", "Review")


class Verdict(Closed):
    decision: Literal["approve", "decline"]
    reason: str


@routes.get("/review-queue", "List the referrals that await review", SEARCHERS, 404)
def review_queue(
    context: Context, model: str | None = None, cursor: Cursor = "", limit: Limit = 100
) -> DecisionPageResponse:
    """Oldest first."""
    page = reviews.review_queue(*context, model, cursor, limit)
    return json_response(decision_formats.page_json(page))


@routes.post(
    "/decisions/{id}/review",
    "Settle a referral, or override a decision",
    UNDERWRITERS,
    404,
    409,
    410,
    status=201,
)
def review(context: Context, id: str, verdict: Verdict) -> Review:
    """The model's decision stays as it was. A decision is reviewed once."""
    return reviews.review_decision(*context, id, verdict.decision, verdict.reason)
