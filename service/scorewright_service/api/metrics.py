"""Metrics for Prometheus. They show a lender's volumes and approval rates, so they need a key."""

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from scorewright_service.access import Role, allow
from scorewright_service.api.routing import KeyedRoute, for_roles
from scorewright_service.runtime.metrics import exposition
from scorewright_service.web.problems import documented

router = APIRouter(
    tags=["Health"], route_class=KeyedRoute, responses=documented(400, 401, 403, 429, 503)
)


@router.get(
    "/metrics",
    summary="Read the metrics",
    response_class=PlainTextResponse,
    openapi_extra=for_roles(allow(Role.METRICS)),
)
def metrics() -> PlainTextResponse:
    return PlainTextResponse(exposition(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
