"""The review queue's routes."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from scorewright_service.access import SEARCHERS, UNDERWRITERS
from scorewright_service.api import decision_formats
from scorewright_service.api.parameters import Cursor, Limit
from scorewright_service.api.responses import json_response
from scorewright_service.api.routing import Context, Routes
from scorewright_service.api.scoring_schemas import DecisionPageResponse
from scorewright_service.fields import Closed, ShortText
from scorewright_service.store.reviews import Review
from scorewright_service.usecases import reviews

routes = Routes("/v1", "Review")


def _plain_decimal(value: object) -> object:
    """Banks send money as text, such as `4500.00`."""
    is_plain = isinstance(value, str) and re.fullmatch(r"[0-9]+(\.[0-9]+)?", value)
    return float(str(value)) if is_plain else value


_Figure = Annotated[
    float, Field(strict=True, ge=0, allow_inf_nan=False), BeforeValidator(_plain_decimal)
]


class Verdict(Closed):
    decision: Literal["approve", "decline"]
    reason: str
    offer: dict[ShortText, _Figure] | None = Field(
        None, max_length=100, description="A counter-offer: figures in place of the model's."
    )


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
    409,
    410,
    status=201,
)
def review(context: Context, id: str, verdict: Verdict) -> Review:
    """The model's decision stays as it was. A further review is an appeal."""
    return reviews.review_decision(*context, id, verdict.decision, verdict.reason, verdict.offer)


@routes.post("/decisions/{id}/appeal", "Hear an appeal", UNDERWRITERS, 409, 410, status=201)
def appeal(context: Context, id: str, verdict: Verdict) -> Review:
    """A further review, by someone who has not reviewed this decision. The earlier ones stay."""
    return reviews.review_decision(
        *context, id, verdict.decision, verdict.reason, verdict.offer, appeal=True
    )
