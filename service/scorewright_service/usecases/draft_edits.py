"""Edits that conflict only where the same part has changed, and undoing one of them."""

from contextlib import suppress

from scorewright_service.access import EDITORS, Caller
from scorewright_service.errors import Forbidden, NotFound, Stale
from scorewright_service.governance.edits import Edit, PartChange, applied, reversal
from scorewright_service.runtime.service import Service
from scorewright_service.store import history
from scorewright_service.usecases import drafts

_ATTEMPTS = 20  # One fails only because someone else's save came first.


def edit_draft(service: Service, caller: Caller, name: str, edit: Edit) -> int | None:
    """The id of its entry in the history, or None if it changed nothing."""
    caller.require(EDITORS)
    for _ in range(_ATTEMPTS):
        before = drafts.read_draft(service, caller, name)
        after = applied(before.document, edit)
        if after.content_hash == before.document.content_hash:
            return None
        undo = reversal(before.document, after)
        with suppress(Stale):
            return drafts.save(service, caller, before, after, undo=undo).entry
    raise Stale("others keep changing the draft; try again")


def undo_edit(service: Service, caller: Caller, name: str, entry: int) -> int | None:
    """Undoing is an edit too, so it can be undone."""
    caller.require(EDITORS)
    found = service.database.read(history.page, name, entry + 1, 1)
    if not found or found[0].id != entry or "undo" not in found[0].details:
        raise NotFound("there is no such change to undo")
    if not caller.is_named(found[0].actor):
        raise Forbidden(f"only {found[0].actor}, who made this change, can undo it")
    changes = [PartChange(tuple(path), *values) for path, *values in found[0].details["undo"]]
    return edit_draft(service, caller, name, Edit(changes))
