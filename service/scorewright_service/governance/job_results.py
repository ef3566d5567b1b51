"""How a job ends, and how its result reaches the draft."""

from typing import Any

from sqlalchemy import Connection

from scorewright.document import Document
from scorewright.formats.model_file import parse_text
from scorewright_service.errors import Conflict
from scorewright_service.governance.four_eyes import add_authors
from scorewright_service.governance.merging import merge
from scorewright_service.governance.steps import change_draft, changes_between, create_model
from scorewright_service.store import drafts, history, jobs, models
from scorewright_service.store.database import Database
from scorewright_service.store.schema import now

_CREATED = "someone created this model while the job ran"


def finish_job(
    connection: Connection, id: str, state: jobs.State, *, actor: str | None = None, **columns: Any
) -> bool:
    """False if the job has ended already: of a result and a cancellation, the first one counts."""
    ended = jobs.advance(connection, id, jobs.UNFINISHED, state=state, finished_at=now(), **columns)
    if ended and (job := jobs.find(connection, id)):
        history.record(connection, actor or job.started_by, f"job_{state}", job.model, job=id)
    return ended


def apply_result(database: Database, id: str, result_json: str, summary: dict[str, Any]) -> None:
    """Put the result in the draft, or keep it beside the draft if it clashes with an edit."""
    result = parse_text(result_json)
    with database.reading() as connection:
        job = jobs.find(connection, id)
        base_json = jobs.document_text(connection, id, "base")
    base = parse_text(base_json) if base_json else None
    while job and not _apply_unless_edited(database, job, base, result, summary):
        pass


def _apply_unless_edited(
    database: Database,
    job: jobs.Job,
    base: Document | None,
    result: Document,
    summary: dict[str, Any],
) -> bool:
    """Merging takes too long to do under the lock, so an edit during it means another try."""
    state, draft = database.read(drafts.read, job.model) or (None, None)
    merged, clash = _combined(base, draft, result)
    changes = changes_between(draft, merged) if draft and merged else []
    with database.writing() as connection:
        models.find(connection, job.model, lock=True)
        current = drafts.find(connection, job.model)
        if (current and current.etag) != (state and state.etag):
            return False
        done: dict[str, Any] = {"stage": "Done", "progress": 1.0, "summary": summary}
        ending: jobs.State = "conflicted" if clash else "succeeded"
        if not finish_job(connection, job.id, ending, message=clash, **done):
            return True
        if not current and not create_model(connection, job.started_by, job.model):
            raise Conflict(_CREATED)
        jobs.add_document(connection, job.id, "result", result)
        if merged:
            change_draft(connection, job.started_by, merged, changes, job=job.id)
        else:  # anyone may yet put the result in the draft
            add_authors(connection, job.model, [job.started_by])
    return True


def _combined(
    base: Document | None, draft: Document | None, result: Document
) -> tuple[Document | None, str | None]:
    if draft is None:
        return result, None
    if base is None:
        return None, _CREATED
    try:
        return merge(base, draft, result), None
    except Conflict as clash:
        return None, str(clash)
