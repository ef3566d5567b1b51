"""Giving up work that never went live: rejecting or withdrawing a version, deleting a model."""

from scorewright.errors import ErrorDetail
from scorewright_service.access import APPROVERS, EDITORS, Caller
from scorewright_service.errors import Conflict, Forbidden, InvalidRequest
from scorewright_service.governance import steps
from scorewright_service.governance.job_results import finish_job
from scorewright_service.runtime.service import Service
from scorewright_service.store import drafts, existing, history, jobs, models, versions
from scorewright_service.store.versions import Version
from scorewright_service.usecases.activation import changing_model


def reject(service: Service, caller: Caller, name: str, number: int, comment: str) -> Version:
    """The version can then never be approved or activated. The draft keeps its work."""
    caller.require(APPROVERS)
    if not comment.strip():
        raise InvalidRequest([ErrorDetail("comment", "tell its authors why", "missing")])
    with changing_model(service, name) as (connection, state):
        version = existing.version(connection, name, number)
        return steps.close(connection, caller.name, state, version, "rejected", comment)


def withdraw(service: Service, caller: Caller, name: str, number: int, comment: str) -> Version:
    """As a rejection, but by one of its authors."""
    caller.require(EDITORS)
    with changing_model(service, name) as (connection, state):
        version = existing.version(connection, name, number)
        if not may_withdraw(service, caller, version):
            raise Forbidden(f"only its authors can withdraw version {number}; ask an approver")
        if state.challenger_version == number:
            raise Conflict(f"version {number} is the challenger, so only an approver can end it")
        return steps.close(connection, caller.name, state, version, "withdrawn", comment)


def may_withdraw(service: Service, caller: Caller, version: Version) -> bool:
    return caller.may(EDITORS) and any(map(caller.is_named, version.authors))


def delete_model(service: Service, caller: Caller, name: str) -> None:
    """Its name is free again. Its versions, now withdrawn, and its history stay on record."""
    caller.require(EDITORS)
    with changing_model(service, name) as (connection, state):
        if state.active_version is not None:
            raise Conflict(f"model `{name}` has been released, so it stays; suspend it instead")
        for job in jobs.unfinished(connection, name):
            finish_job(connection, job.id, "cancelled", actor=caller.name)
        for version in versions.waiting(connection, name):
            steps.close(connection, caller.name, state, version, "withdrawn", "Model deleted")
        drafts.remove(connection, name)
        models.change(connection, name, deleted=True, suspended=False)
        history.record(connection, caller.name, "model_deleted", name)
