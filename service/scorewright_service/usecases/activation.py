"""Choosing a model's active version (the champion) and its challenger, and suspending it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import Connection

from scorewright_service.access import APPROVERS, Caller
from scorewright_service.errors import Conflict, Unavailable
from scorewright_service.event_types import EventType
from scorewright_service.governance import steps
from scorewright_service.runtime.service import Service
from scorewright_service.store import events, existing, history, models
from scorewright_service.store.models import ModelState
from scorewright_service.usecases.models import read_model


def activate(service: Service, caller: Caller, name: str, number: int) -> ModelState:
    """Activate an approved version, newer or older. This worker serves it on return."""
    caller.require(APPROVERS)
    with service.database.reading() as connection:
        document = existing.document(connection, name, number)  # checked now, though it is cached
    service.models.version(name, number)  # what cannot score never becomes active
    with _changing(service, name) as (connection, state):
        version = existing.version(connection, name, number)
        if version.stale:
            raise Conflict(
                f"version {number} of `{name}` was approved before version {state.active_version} "
                "became active, and would undo it; it must be read and approved again"
            )
        if version.needs_approval:
            raise Conflict(f"version {number} of `{name}` is not approved")
        if state.active_version != number:
            steps.activate(connection, caller.name, state, version, document)
    with suppress(Unavailable):
        service.models.catch_up()
    return read_model(service, caller, name)


def set_suspended(
    service: Service, caller: Caller, name: str, suspended: bool, comment: str = ""
) -> ModelState:
    """A suspended model still scores and logs every application, and refers it."""
    caller.require(APPROVERS)
    with _changing(service, name) as (connection, state):
        if state.suspended != suspended:
            models.change(connection, name, suspended=suspended)
            action = "model_suspended" if suspended else "model_resumed"
            history.record(connection, caller.name, action, name, comment=comment)
            event = EventType.MODEL_SUSPENDED if suspended else EventType.MODEL_RESUMED
            events.record(connection, event, model=name)
    return read_model(service, caller, name)


def set_challenger(service: Service, caller: Caller, name: str, number: int | None) -> ModelState:
    """A challenger decides nothing, so it needs no approval: its results are evidence for one."""
    caller.require(APPROVERS)
    if number is not None:
        service.models.version(name, number)
    with _changing(service, name) as (connection, state):
        if number is not None and number == state.active_version:
            raise Conflict(f"version {number} is the active one; a challenger must be another")
        if state.challenger_version != number:
            steps.set_challenger(connection, caller.name, name, number)
    return read_model(service, caller, name)


@contextmanager
def _changing(service: Service, name: str) -> Iterator[tuple[Connection, ModelState]]:
    with service.database.writing() as connection:
        yield connection, existing.model(connection, name, lock=True)
    with suppress(Unavailable):  # the change is committed, and the poller will find it
        service.models.poller.catch_up()
