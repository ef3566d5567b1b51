"""What of a model's release waits for someone."""

import msgspec

from scorewright_service.access import MODEL_READERS, Caller
from scorewright_service.runtime.service import Service
from scorewright_service.store import existing, jobs, versions
from scorewright_service.store.jobs import Job
from scorewright_service.store.versions import Version


class Waiting(msgspec.Struct, frozen=True):
    """`unsubmitted` says that no version holds the draft's work.

    `rejected` is the version that holds it, if that was rejected and the draft is unchanged since.
    """

    to_approve: list[Version]
    to_activate: list[Version]
    unsubmitted: bool
    rejected: Version | None
    jobs: list[Job]


def waiting(service: Service, caller: Caller, name: str) -> Waiting:
    caller.require(MODEL_READERS)
    with service.database.reading() as connection:
        draft = existing.draft_state(connection, name)
        same = versions.identical_to(connection, name, draft.content_hash)
        found, unfinished = versions.waiting(connection, name), jobs.unfinished(connection, name)
    unsubmitted = all(version.closure for version in same)
    closure = same[0].closure if same and unsubmitted else None
    return Waiting(
        to_approve=[version for version in found if version.needs_approval],
        to_activate=[version for version in found if not version.needs_approval],
        unsubmitted=unsubmitted,
        rejected=same[0] if closure and closure.closed_as == "rejected" else None,
        jobs=unfinished,
    )
