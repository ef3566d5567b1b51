"""The route of the event feed."""

from typing import Annotated

from fastapi import Query

from scorewright_service.api.parameters import Limit
from scorewright_service.api.routing import Context, Routes
from scorewright_service.usecases.events import EVENT_READERS, Feed, read_events

routes = Routes("/v1/events", "Events")

# A mangled cursor would skip events unnoticed.
_Cursor = Annotated[
    str,
    Query(
        pattern="^([0-9a-f]{32})?$",
        description="The `next_cursor` of the page before, or the `id` of an event.",
    ),
]


@routes.get("", "Follow the events, oldest first", EVENT_READERS)
def list_events(context: Context, cursor: _Cursor = "", limit: Limit = 100) -> Feed:
    """The cursor never skips an event. A scorer sees those of its own decisions."""
    return read_events(*context, cursor, limit)
