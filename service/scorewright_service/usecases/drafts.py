"""Creating a model, and reading, editing and trying out its draft."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection

from scorewright import Result
from scorewright.analysis.difference import Change, difference
from scorewright.document import Document, parse_document
from scorewright.document.sections import FORMAT
from scorewright.errors import ErrorDetail, ModelError, suggest
from scorewright_service.access import ASSESSORS, EDITORS, Caller
from scorewright_service.errors import Conflict, NotFound, Stale, Unconditional
from scorewright_service.governance import steps
from scorewright_service.governance.ancestry import is_behind
from scorewright_service.runtime.service import Service
from scorewright_service.store import existing
from scorewright_service.store.drafts import DraftState
from scorewright_service.usecases.models import compiled_model

Path = Sequence[str]  # keys into a document, such as ("inputs", "income", "terms", "low")
NETWORK_LIMIT: Path = ("network", "limit")


class Draft(NamedTuple):
    """Every change takes the `etag` of the draft that it was made against."""

    document: Document
    etag: str


class Saved(NamedTuple):
    draft: Draft
    entry: int  # its id in the history


class DraftStatus(msgspec.Struct, frozen=True):
    """`changes` are against the active version.

    `behind` says that the draft does not build on the active version, so that releasing it would
    undo a release or a rollback.
    """

    etag: str
    content_hash: str
    changed_at: datetime
    authors: list[str]
    calibrated: bool
    active_version: int | None
    behind: bool
    changes: list[Change]


def create_model(service: Service, caller: Caller, document: Document) -> Draft:
    caller.require(EDITORS)
    with service.database.writing() as connection:
        if not steps.create_model(connection, caller.name, document.name):
            raise Conflict(f"there is a model `{document.name}` already; change its draft")
        steps.change_draft(connection, caller.name, document, [])
        return Draft(document, existing.draft_state(connection, document.name).etag)


def read_draft(service: Service, caller: Caller, name: str) -> Draft:
    caller.require(EDITORS)
    state, document = service.database.read(existing.draft, name)
    return Draft(document, state.etag)


def draft_status(service: Service, caller: Caller, name: str) -> DraftStatus:
    caller.require(ASSESSORS)
    with service.database.reading() as connection:
        state, document = existing.draft(connection, name)
        number = existing.model(connection, name).active_version
        active = existing.document(connection, name, number) if number else None
        behind = is_behind(connection, name)
    return DraftStatus(
        etag=state.etag,
        content_hash=state.content_hash,
        changed_at=state.changed_at,
        authors=sorted(state.authors),
        calibrated=document.calibrated,
        active_version=number,
        behind=behind,
        changes=difference(active, document),
    )


def replace_draft(
    service: Service, caller: Caller, name: str, document: Document, etag: str | None
) -> Draft:
    caller.require(EDITORS)
    return save(service, caller, draft_at(service, name, etag), document).draft


def restore_draft(
    service: Service, caller: Caller, name: str, version: int | None, etag: str | None
) -> Draft:
    """Make the draft a copy of a version, or with None, of the active one."""
    caller.require(EDITORS)
    before = draft_at(service, name, etag)
    with service.database.reading() as connection:
        number = existing.model(connection, name).active_version if version is None else version
        if number is None:
            raise Conflict(f"model `{name}` has no active version to go back to")
        document = existing.document(connection, name, number)
    return save(service, caller, before, document, restored=number).draft


def put_part(
    service: Service, caller: Caller, name: str, path: Path, value: Any, etag: str | None
) -> tuple[Draft, bool]:
    """Set one rule, input, factor, offer, term or setting, and say whether it is new."""
    caller.require(EDITORS)
    before = draft_at(service, name, etag)
    _require_section(before.document, path)
    if path == NETWORK_LIMIT:
        _require_adjustment(before.document, value)
    data = before.document.to_data()
    parent = _parent(data, path)
    is_new = len(path) > 1 and path[-1] not in parent
    parent[path[-1]] = value
    if path[0] in ("grades", "offers"):
        data["format"] = FORMAT  # All of an earlier format means the same in it.
    return save(service, caller, before, parse_document(data)).draft, is_new


def delete_part(service: Service, caller: Caller, name: str, path: Path, etag: str | None) -> Draft:
    """Remove one rule, input, factor, offer or term, or put a setting back to its default."""
    caller.require(EDITORS)
    before = draft_at(service, name, etag)
    part_of(before.document, path)
    if path == NETWORK_LIMIT:
        _require_adjustment(before.document, None)
    data = before.document.to_data()
    _parent(data, path).pop(path[-1], None)
    return save(service, caller, before, parse_document(data)).draft


def part_of(document: Document, path: Path) -> Any:
    """A part as plain data. A setting shows its defaults too, and is None if it is absent."""
    _require_section(document, path)
    if path == NETWORK_LIMIT:
        return document.network_limit
    if len(path) == 1:
        return document.model_dump(mode="json", include={path[0]}, exclude_none=True).get(path[0])
    return _member(_parent(document.to_data(), path), path)


def try_application(
    service: Service, caller: Caller, name: str, application: Mapping[str, Any]
) -> Result:
    """Score with the draft. Nothing is logged."""
    return compiled_model(service, caller, name).score(application)


def draft_at(service: Service, name: str, etag: str | None) -> Draft:
    """The draft, if it is still as the caller read it. `lock_draft` checks again under the lock."""
    state, document = service.database.read(existing.draft, name)
    if not etag:
        raise Unconditional("read the draft, and send its ETag in the header `If-Match`")
    _require_same(state, etag)
    return Draft(document, etag)


def lock_draft(connection: Connection, draft: Draft) -> None:
    """Lock the model for the rest of the transaction, unless the draft has changed."""
    existing.model(connection, draft.document.name, lock=True)
    _require_same(existing.draft_state(connection, draft.document.name), draft.etag)


def _require_same(state: DraftState, etag: str) -> None:
    if state.etag != etag:
        raise Stale("the draft has changed since you read it; read it again, and redo your change")


def save(
    service: Service, caller: Caller, before: Draft, document: Document, **details: object
) -> Saved:
    """Raises Stale unless the draft is still `before`. The `details` go into the history."""
    name = before.document.name
    if document.name != name:
        message = f"name: must stay `{name}`; for another name, create another model"
        raise ModelError([ErrorDetail("name", message)])
    changes = steps.changes_between(before.document, document)
    with service.database.writing() as connection:
        lock_draft(connection, before)
        entry = steps.change_draft(connection, caller.name, document, changes, **details)
        return Saved(Draft(document, existing.draft_state(connection, name).etag), entry)


def _require_section(document: Document, path: Path) -> None:
    if path[0] == "output" and document.factors:
        raise NotFound("the draft has factors in place of an `output`; see `draft/factors/{name}`")
    if path[0] == "factors" and document.output:
        raise NotFound("the draft has one `output`; to change to factors, send the whole draft")


def _require_adjustment(document: Document, limit: Any) -> None:
    """A network gives points if it has a limit and log-odds if not, so only training may switch."""
    if not document.network_limit:
        cause = "the draft has no network that adjusts the score; train one first"
    elif limit is None:
        cause = "this network needs a limit; to do without it, send the draft without `network`"
    else:
        return
    raise ModelError([ErrorDetail("network.limit", f"network.limit: {cause}")])


def _parent(data: dict[str, Any], path: Path) -> dict[str, Any]:
    """The mapping that holds the part, or would."""
    for depth, key in enumerate(path[:-1], 1):
        if key in ("terms", "offers") and depth == len(path) - 1:
            data.setdefault(key, {})  # an input's first term, or the first offer
        data = _member(data, path[:depth])
    return data


def _member(parent: dict[str, Any], path: Path) -> Any:
    if path[-1] not in parent:
        raise NotFound(f"the draft has no `{'.'.join(path)}`{suggest(path[-1], parent)}")
    return parent[path[-1]]
