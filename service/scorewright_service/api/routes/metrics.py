"""Metrics for Prometheus. They show a lender's volumes and approval rates, so they need a key."""

from contextlib import suppress

from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from scorewright_service.access import Role, allow
from scorewright_service.api.routing import Context, Routes
from scorewright_service.errors import Unavailable
from scorewright_service.runtime.metrics import exposition, webhook_exposition
from scorewright_service.store.schema import now
from scorewright_service.usecases.webhooks import list_receivers

routes = Routes("/metrics", "Health", problems=(400, 401, 403, 429, 503))


@routes.get("", "Read the metrics", allow(Role.METRICS))
def metrics(context: Context) -> PlainTextResponse:
    text = exposition()
    with suppress(Unavailable):  # the other figures matter most during an outage
        text += webhook_exposition(
            [
                (receiver.name, waiting, (now() - since).total_seconds() if since else 0)
                for receiver, waiting, since in list_receivers(context.service.database)
            ]
        )
    return PlainTextResponse(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)
