"""Metrics for Prometheus. They show a lender's volumes and approval rates, so they need a key."""

from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from scorewright_service.access import Role, allow
from scorewright_service.api.routing import Routes
from scorewright_service.runtime.metrics import exposition

routes = Routes("/metrics", "Health", problems=(400, 401, 403, 429, 503))


@routes.get("", "Read the metrics", allow(Role.METRICS))
def metrics() -> PlainTextResponse:
    return PlainTextResponse(exposition(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
