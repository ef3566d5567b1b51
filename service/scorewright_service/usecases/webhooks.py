"""The receivers of webhooks. Only the operator names a URL that the service will call."""

import re
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

import httpx

from scorewright.errors import ScorewrightError
from scorewright_service.access import OPERATOR
from scorewright_service.errors import Conflict, NotFound
from scorewright_service.event_types import EventType
from scorewright_service.runtime.webhook_requests import new_secret
from scorewright_service.store import events, history, webhooks
from scorewright_service.store.database import Database
from scorewright_service.store.schema import now
from scorewright_service.store.webhooks import Receiver

_NAME = re.compile(r"\w[\w.-]{0,63}", re.ASCII)
_UNKNOWN = "no receiver has that name; `scorewright webhooks list` shows them"


class Status(NamedTuple):
    """`waiting` counts the events that it has yet to take, the oldest from `waiting_since`."""

    receiver: Receiver
    waiting: int
    waiting_since: datetime | None


def add_receiver(database: Database, name: str, url: str, types: Collection[EventType] = ()) -> str:
    """Return the secret that signs its webhooks. It gets the events from now on."""
    if not _NAME.fullmatch(name):
        raise ScorewrightError("a receiver's name is up to 64 letters, digits and . - _")
    url = url.strip()
    host, wanted = _host_of(url), sorted({each.value for each in types})
    receiver = Receiver(name, url, new_secret(), wanted, due_at=now())
    with database.writing() as connection:
        events.take_turn(connection)
        if any(other.name == name for other in webhooks.every(connection)):
            raise Conflict(f"there is already a receiver named {name}")
        webhooks.add(connection, receiver)
        history.record(connection, OPERATOR, "receiver_added", name=name, host=host)
    return receiver.secret


def list_receivers(database: Database) -> list[Status]:
    found = []
    with database.reading() as connection:
        for receiver in webhooks.every(connection):
            waiting, oldest = webhooks.backlog(connection, receiver.name)
            since = events.find_all(connection, [oldest])[oldest].at if oldest else None
            found.append(Status(receiver, waiting, since))
    return found


def remove_receiver(database: Database, name: str) -> int:
    """Return how many events it never took."""
    with database.writing() as connection:
        events.take_turn(connection)  # or one could be queued for it meanwhile
        undelivered = webhooks.remove(connection, name)
        if undelivered is None:
            raise NotFound(_UNKNOWN)
        history.record(connection, OPERATOR, "receiver_removed", name=name, undelivered=undelivered)
    return undelivered


def retry_receiver(database: Database, name: str, url: str | None = None) -> None:
    """Send what waits now, to a new `url` if one is given. This enables a disabled receiver."""
    url = url and url.strip()
    host = None if url is None else _host_of(url)
    with database.writing() as connection:
        if not webhooks.retry(connection, name, url):
            raise NotFound(_UNKNOWN)
        if host:
            history.record(connection, OPERATOR, "receiver_moved", name=name, host=host)


def _host_of(url: str) -> str:
    """All that the history keeps of a URL, whose path or query may hold a token."""
    try:
        parsed = httpx.URL(url)
        is_valid = parsed.scheme in ("http", "https") and parsed.host and " " not in url
    except (httpx.InvalidURL, ValueError):
        is_valid = False
    if not (is_valid and (parsed.port is None or 0 < parsed.port < 2**16)):
        raise ScorewrightError("a receiver's URL is such as https://loans.bank.example/events")
    if parsed.userinfo:
        raise ScorewrightError(
            "a receiver's URL takes no user or password: the signature shows who is sending"
        )
    return parsed.netloc.decode()
