"""Choosing a model's active version (the champion) and its challenger, and suspending it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice

from sqlalchemy import Connection

from scorewright_service.access import APPROVERS, Caller
from scorewright_service.errors import Conflict, Unavailable
from scorewright_service.event_types import EventType
from scorewright_service.governance import steps
from scorewright_service.governance.sharing import mismatches
from scorewright_service.runtime.service import Service
from scorewright_service.store import events, existing, history, models
from scorewright_service.store.models import ModelState
from scorewright_service.store.versions import Version
from scorewright_service.usecases.models import read_model

_MISMATCHES_NAMED = 5


def activate(
    service: Service,
    caller: Caller,
    name: str,
    number: int,
    comment: str = "",
    compared_with: int | None = None,
) -> ModelState:
    """Activate an approved version, newer or older. This worker serves it on return.

    `compared_with` is the version that the caller saw as active, or 0 if none was.
    """
    caller.require(APPROVERS)
    document = service.database.read(existing.document, name, number)  # afresh, though cached
    service.models.version(name, number)  # what cannot score never becomes active
    with changing_model(service, name) as (connection, state):
        active = state.active_version or 0
        if active != number and compared_with not in (None, active):
            raise Conflict(
                f"the active version has changed, and is now version {active}; "
                f"read version {number} again, to see what it would do now"
            )
        version = _approved(connection, state, number)
        if active != number:
            steps.activate(connection, caller.name, state, version, document, comment)
    with suppress(Unavailable):
        service.models.catch_up()
    return read_model(service, caller, name)


def set_suspended(
    service: Service, caller: Caller, name: str, suspended: bool, comment: str = ""
) -> ModelState:
    """A suspended model still scores and logs every application, and refers it."""
    caller.require(APPROVERS)
    with changing_model(service, name) as (connection, state):
        if state.suspended != suspended:
            models.change(connection, name, suspended=suspended)
            action = "model_suspended" if suspended else "model_resumed"
            history.record(connection, caller.name, action, name, comment=comment)
            event = EventType.MODEL_SUSPENDED if suspended else EventType.MODEL_RESUMED
            events.record(connection, event, model=name)
    return read_model(service, caller, name)


def set_challenger(
    service: Service, caller: Caller, name: str, number: int | None, share: float | None = None
) -> ModelState:
    """Without a share it decides nothing, and needs no approval: it gives evidence for one."""
    caller.require(APPROVERS)
    if number is not None:
        service.models.version(name, number)
    with changing_model(service, name) as (connection, state):
        if number is not None and number == state.active_version:
            raise Conflict(f"version {number} is the active one; a challenger must be another")
        if number is not None:
            steps.refuse_closed(existing.version(connection, name, number))
        if number is not None and share:
            _refuse_unfit(connection, state, number)
        if (state.challenger_version, state.challenger_share) != (number, share or None):
            steps.set_challenger(
                connection, caller.name, name, number, share or None, state.active_version
            )
    with suppress(Unavailable):
        service.models.catch_up()
    return read_model(service, caller, name)


def _approved(connection: Connection, state: ModelState, number: int) -> Version:
    name, version = state.name, existing.version(connection, state.name, number)
    steps.refuse_closed(version)
    if version.stale:
        raise Conflict(
            f"version {number} of `{name}` was approved before version {state.active_version} "
            "became active, and would undo it; it must be read and approved again"
        )
    if version.needs_approval:
        raise Conflict(f"version {number} of `{name}` is not approved")
    return version


def _refuse_unfit(connection: Connection, state: ModelState, number: int) -> None:
    if state.active_version is None:
        raise Conflict(f"model `{state.name}` has no active version to share the traffic with")
    _approved(connection, state, number)
    both = (existing.document(connection, state.name, n) for n in (state.active_version, number))
    if found := list(islice(mismatches(*both), _MISMATCHES_NAMED)):
        raise Conflict(f"version {number} cannot have a share: {'; '.join(found)}")


@contextmanager
def changing_model(service: Service, name: str) -> Iterator[tuple[Connection, ModelState]]:
    """A transaction with the model's lock. This worker's next decision goes by its result."""
    with service.database.writing() as connection:
        yield connection, existing.model(connection, name, lock=True)
    with suppress(Unavailable):  # the change is committed, and the poller will find it
        service.models.poller.catch_up()
