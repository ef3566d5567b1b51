"""The steps from a draft to an active version, each with its entry in the history.

All but `create_model` need the model's lock.
"""

from collections.abc import Iterable

import msgspec
from sqlalchemy import Connection

from scorewright.analysis.changes.topics import changed_topics
from scorewright.analysis.checks import Check
from scorewright.analysis.impact import Impact
from scorewright.document import Document
from scorewright.errors import ErrorDetail
from scorewright_service.errors import Conflict, FailedCheck
from scorewright_service.event_types import EventType
from scorewright_service.governance.four_eyes import (
    add_authors,
    authors_of_copy,
    release_authors,
    was_published,
)
from scorewright_service.store import drafts, events, existing, history, models, versions
from scorewright_service.store.approvals import Approval
from scorewright_service.store.models import ModelState
from scorewright_service.store.schema import now
from scorewright_service.store.versions import ClosedAs, Version

# A retraining changes everything. Versions keep the whole difference; the history keeps this much.
_RECORDED_CHANGES = 50


class Assessment(msgspec.Struct, frozen=True):
    """The evidence for an approval. `impact` is against version `compared_with`, on the log."""

    check: Check
    compared_with: int | None = None
    impact: Impact | None = None


def create_model(connection: Connection, actor: str, name: str) -> bool:
    """False if the model is there already."""
    created = models.create(connection, name)
    if created:
        history.record(connection, actor, "model_created", name)
    return created


def changes_between(before: Document | None, after: Document) -> list[str]:
    lines = [line for topic in changed_topics(before, after).values() for line in topic.sentences()]
    more = len(lines) - _RECORDED_CHANGES
    return [*lines[:_RECORDED_CHANGES], f"and {more} more"] if more > 0 else lines


def change_draft(
    connection: Connection, actor: str, document: Document, changes: list[str], **details: object
) -> int:
    drafts.write(connection, document)
    add_authors(connection, document.name, [actor, *authors_of_copy(connection, document)])
    details |= {"content_hash": document.content_hash, "changes": changes}
    return history.record(connection, actor, "draft_changed", document.name, **details)


def add_version(
    connection: Connection, actor: str, document: Document, authors: Iterable[str], comment: str
) -> Version:
    version = versions.add(connection, document, authors, comment)
    details = {"version": version.version, "content_hash": version.content_hash}
    history.record(connection, actor, "version_created", document.name, **details)
    events.record(
        connection, EventType.VERSION_SUBMITTED, model=document.name, version=version.version
    )
    return version


def refuse_errors(check: Check, refused: str) -> None:
    findings = [finding for finding in check.findings if finding.severity == "error"]
    if findings:
        errors = [ErrorDetail(each.code, f"{each.message} {each.advice}") for each in findings]
        raise FailedCheck(refused, errors)


def approve(
    connection: Connection, actor: str, version: Version, assessment: Assessment, **details: object
) -> None:
    model, number = version.model, version.version
    approval = Approval(actor, now(), assessment.compared_with)
    versions.approve(connection, model, number, approval, _without_applicants(assessment))
    release_authors(connection, version)
    history.record(connection, actor, "version_approved", model, version=number, **details)


def close(
    connection: Connection,
    actor: str,
    state: ModelState,
    version: Version,
    closed_as: ClosedAs,
    comment: str,
) -> Version:
    name, number = state.name, version.version
    if version.was_active:
        raise Conflict(f"version {number} has been active, so it cannot be {closed_as}")
    refuse_closed(version)
    if state.challenger_version == number:
        set_challenger(connection, actor, name, None)
    if version.approvals and not was_published(version):  # its work awaits approval again
        add_authors(connection, name, version.authors)
    history.record(connection, actor, f"version_{closed_as}", name, version=number, comment=comment)
    events.record(connection, EventType(f"version.{closed_as}"), model=name, version=number)
    return existing.version(connection, name, number)


def refuse_closed(version: Version) -> None:
    if closure := version.closure:
        raise Conflict(
            f"version {version.version} was {closure.closed_as} by {closure.closed_by}; "
            "its work can be submitted again, as a new version"
        )


def replaced_by(state: ModelState, version: Version) -> list[int]:
    """Those whose inputs are still accepted once it is active. Callers cannot await a rollback."""
    replaced = (state.active_version, *state.replaced_versions) if version.was_active else ()
    return [number for number in replaced if number and number != version.version]


def activate(
    connection: Connection,
    actor: str,
    state: ModelState,
    version: Version,
    document: Document,
    comment: str = "",
) -> None:
    name, previous, number = state.name, state.active_version, version.version
    replaced = replaced_by(state, version)
    models.change(connection, name, active_version=number, replaced_versions=replaced)
    if state.challenger_version == number:
        set_challenger(connection, actor, name, None)
    elif state.challenger_share:  # it was given against the outgoing version
        set_challenger(connection, actor, name, state.challenger_version)
    _move_draft_along(connection, previous, version, document)
    details = {"version": number, "previous": previous} | ({"comment": comment} if comment else {})
    history.record(connection, actor, "version_activated", name, **details)
    events.record(
        connection, EventType.VERSION_ACTIVATED, model=name, version=number, previous=previous
    )


def set_challenger(
    connection: Connection,
    actor: str,
    name: str,
    number: int | None,
    share: float | None = None,
    champion: int | None = None,
) -> None:
    models.change(connection, name, challenger_version=number, challenger_share=share)
    shared = {"share": share, "champion": champion} if share else {}
    history.record(connection, actor, "challenger_changed", name, version=number, **shared)


def _move_draft_along(
    connection: Connection, previous: int | None, active: Version, document: Document
) -> None:
    """A draft with no work of its own follows the active version.

    Otherwise the next edit would bring back, unnoticed, what was rolled back or replaced.
    """
    draft = drafts.find(connection, active.model)
    outgoing = versions.find(connection, active.model, previous) if previous else None
    if draft is None or (
        outgoing and outgoing.content_hash == draft.content_hash != active.content_hash
    ):
        drafts.write(connection, document)


def _without_applicants(assessment: Assessment) -> str:
    """This is kept for good, out of an erasure's reach, so it names no decision."""
    data = msgspec.to_builtins(assessment)
    for swap in data["impact"]["swaps"] if assessment.impact else ():
        swap["examples"] = []
    return msgspec.json.encode(data).decode()
