"""Reading logged decisions back."""

from sqlalchemy import Connection

from scorewright_service.access import Caller, Role, allow
from scorewright_service.errors import Forbidden, NotFound
from scorewright_service.runtime.service import Service
from scorewright_service.store import decisions
from scorewright_service.store.decisions import Decision

READERS = allow(Role.AUDITOR, Role.UNDERWRITER, Role.SCORER)


def read_decision(service: Service, caller: Caller, decision_id: str) -> Decision:
    caller.require(READERS)
    with service.database.reading() as connection:
        return decision_for(connection, caller, decision_id)


def decision_for(connection: Connection, caller: Caller, decision_id: str) -> Decision:
    """The decision as this caller may see it."""
    decision = decisions.find(connection, decision_id)
    if decision is None:
        raise NotFound("there is no decision with that id")
    if caller.role is Role.SCORER and decision.caller != caller.name:
        raise Forbidden("a scorer may reach only its own decisions")
    if caller.role is Role.UNDERWRITER:
        # Underwriters decide, so protected attributes are kept from them as from the model.
        return decision._replace(protected=None)
    return decision
