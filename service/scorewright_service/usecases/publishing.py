"""Publishing: the operator stores, approves and activates a document in one step."""

from typing import NamedTuple

from sqlalchemy import Connection

from scorewright.document import Document
from scorewright_service.access import OPERATOR
from scorewright_service.runtime.live_models import compile_warm
from scorewright_service.store import history, models, versions
from scorewright_service.store.database import Database
from scorewright_service.usecases.models import existing_model


class Published(NamedTuple):
    version: int
    is_new: bool
    suspended: bool


def publish(database: Database, document: Document, comment: str = "") -> Published:
    """Make the document its model's active version. One that is stored already is used again."""
    compile_warm(document)  # what cannot score here never reaches a worker
    name = document.name
    with database.writing() as connection:
        if models.create(connection, name):
            history.record(connection, OPERATOR, "model_created", name)
        state = existing_model(connection, name, lock=True)
        identical = versions.identical_to(connection, document)
        if state.active_version in {version.version for version in identical}:
            return Published(state.active_version, False, state.suspended)
        version = identical[0] if identical else _add_version(connection, document, comment)
        number = version.version
        if version.approved_by is None:
            versions.approve(connection, name, number, OPERATOR)
            history.record(
                connection, OPERATOR, "version_approved", name, version=number, own_approval=True
            )
        models.change(connection, name, active_version=number)
        history.record(
            connection,
            OPERATOR,
            "version_activated",
            name,
            version=number,
            previous=state.active_version,
        )
    return Published(number, not identical, state.suspended)


def _add_version(connection: Connection, document: Document, comment: str) -> versions.Version:
    version = versions.add(connection, document, [OPERATOR], comment)
    history.record(
        connection,
        OPERATOR,
        "version_created",
        document.name,
        version=version.version,
        content_hash=version.content_hash,
    )
    return version
