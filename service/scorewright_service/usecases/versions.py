"""Freezing the draft into a version, reading versions, and approving them."""

import msgspec
from sqlalchemy import Connection

from scorewright.analysis.checks import Check
from scorewright.analysis.difference import Change, difference
from scorewright.analysis.impact import Impact
from scorewright.document import Document
from scorewright_service.access import APPROVERS, EDITORS, MODEL_READERS, Caller
from scorewright_service.errors import Conflict, Forbidden
from scorewright_service.governance import steps
from scorewright_service.governance.ancestry import is_behind
from scorewright_service.governance.four_eyes import add_authors, authors_of, is_author
from scorewright_service.governance.steps import Assessment
from scorewright_service.runtime.service import Service
from scorewright_service.store import approvals, existing, versions
from scorewright_service.store.versions import Version
from scorewright_service.usecases.checks_and_impact import assess
from scorewright_service.usecases.drafts import draft_at, lock_draft
from scorewright_service.usecases.paging import Page, page_of


class VersionReview(Version, frozen=True, kw_only=True):
    """A version with all that its approver needs to read.

    `changes` are from the version before; `changes_from_active` and `impact` are against version
    `compared_with`. That is the active one until an approval fixes all of it, and again while that
    approval is stale.
    """

    active: bool
    calibrated: bool
    changes: list[Change]
    check: Check
    compared_with: int | None
    changes_from_active: list[Change] | None
    impact: Impact | None


def freeze(
    service: Service,
    caller: Caller,
    name: str,
    comment: str,
    etag: str | None,
    compared_with: int | None = None,
) -> Version:
    """Make the draft the next version. The draft and its ETag stay as they are.

    A draft that is behind needs `compared_with`: the active version, which it would undo.
    """
    caller.require(EDITORS)
    draft = draft_at(service, name, etag)
    with service.database.writing() as connection:
        lock_draft(connection, draft)
        active = existing.model(connection, name).active_version
        if compared_with != active and is_behind(connection, name):
            raise Conflict(
                f"the draft is behind version {active}, and releasing it would undo that version; "
                f"discard the edits, or read its changes and send `compared_with: {active}`"
            )
        authors = add_authors(connection, name, [caller.name])
        return steps.add_version(connection, caller.name, draft.document, authors, comment)


def list_versions(
    service: Service, caller: Caller, name: str, before: int | None, limit: int
) -> Page[Version]:
    """Newest first. A page's cursor is the next one's `before`."""
    caller.require(MODEL_READERS)
    with service.database.reading() as connection:
        existing.model(connection, name)
        found = versions.page(connection, name, before, limit + 1)
    return page_of(found, limit, lambda version: str(version.version))


def read_version(service: Service, caller: Caller, name: str, number: int) -> Version:
    caller.require(MODEL_READERS)
    return service.database.read(existing.version, name, number)


def version_document(service: Service, caller: Caller, name: str, number: int) -> Document:
    caller.require(MODEL_READERS)
    return service.database.read(existing.document, name, number)


def review(service: Service, caller: Caller, name: str, number: int) -> VersionReview:
    """For a version that awaits approval, this runs the check and the comparison."""
    caller.require(MODEL_READERS)
    with service.database.reading() as connection:
        version = existing.version(connection, name, number)
        document = existing.document(connection, name, number)
        stored = None if version.stale else approvals.latest_assessment(connection, name, number)
    found = msgspec.json.decode(stored, type=Assessment) if stored else assess(service, document)
    with service.database.reading() as connection:
        return VersionReview(
            **msgspec.structs.asdict(version),
            active=existing.model(connection, name).active_version == number,
            calibrated=document.calibrated,
            changes=difference(
                versions.read_unless_altered(connection, name, number - 1), document
            ),
            check=found.check,
            compared_with=found.compared_with,
            changes_from_active=_changes_from(connection, found.compared_with, document),
            impact=found.impact,
        )


def approve(
    service: Service, caller: Caller, name: str, number: int, compared_with: int | None = None
) -> Version:
    """Approving a version whose approval still holds changes nothing.

    `compared_with` is the version that the caller saw as active, or 0 if none was.
    """
    caller.require(APPROVERS)
    with service.database.reading() as connection:
        version = existing.version(connection, name, number)
        document = existing.document(connection, name, number)
        _refuse_approval(service, connection, caller, version)
    if not version.needs_approval:
        return version
    assessment = assess(service, document)
    steps.refuse_errors(assessment.check, f"version {number} has error findings")
    with service.database.writing() as connection:
        active = existing.model(connection, name, lock=True).active_version
        version = existing.version(connection, name, number)
        _refuse_approval(service, connection, caller, version)
        if version.needs_approval:
            if assessment.compared_with != active or compared_with not in (None, active or 0):
                raise Conflict(
                    f"the active version has changed; read version {number} again, "
                    "to see what it would do now"
                )
            is_own = is_author(connection, caller.name, version)
            details = {"own_approval": is_own, "second_person": service.settings.second_person}
            steps.approve(connection, caller.name, version, assessment, **details)
        return existing.version(connection, name, number)


def needs_another(service: Service, caller: Caller, version: Version) -> bool:
    """Whether the four-eyes rule bars this caller from approving the version."""
    return service.settings.second_person and service.database.read(is_author, caller.name, version)


def _refuse_approval(
    service: Service, connection: Connection, caller: Caller, version: Version
) -> None:
    if service.settings.second_person and is_author(connection, caller.name, version):
        raise Forbidden(
            f"you are an author of version {version.version}, so someone else must approve it; "
            f"its authors are {', '.join(authors_of(connection, version))}"
        )
    steps.refuse_closed(version)


def _changes_from(
    connection: Connection, number: int | None, document: Document
) -> list[Change] | None:
    before = number and versions.read_unless_altered(connection, document.name, number)
    return difference(before, document) if before else None
