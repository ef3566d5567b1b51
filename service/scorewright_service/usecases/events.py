"""The feed of events."""

import msgspec

from scorewright_service.access import DECISION_READERS, MODEL_READERS, SEARCHERS, Caller
from scorewright_service.runtime.service import Service
from scorewright_service.store import events
from scorewright_service.store.events import Event

EVENT_READERS = DECISION_READERS | MODEL_READERS


class Feed(msgspec.Struct, frozen=True):
    """A feed has no end: after a page with no `items`, ask again later with its `next_cursor`."""

    items: list[Event]
    next_cursor: str


def read_events(service: Service, caller: Caller, cursor: str, limit: int) -> Feed:
    """Those about the decisions and models that the caller may read, oldest first."""
    caller.require(EVENT_READERS)
    cursor = cursor or events.BEFORE_ALL
    found = service.database.read(
        events.page,
        cursor,
        limit,
        scorer=None if caller.may(SEARCHERS) else caller.identity,
        of_decisions=caller.may(DECISION_READERS),
        of_models=caller.may(MODEL_READERS),
    )
    return Feed(found, found[-1].id if found else cursor)
