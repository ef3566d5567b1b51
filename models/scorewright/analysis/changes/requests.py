"""What a new model asks of those who call it."""

from collections.abc import Iterator

import msgspec

from scorewright.analysis.checks.findings import listed
from scorewright.document import Document
from scorewright.document.paths import spell_path

_MOST_NAMED = 8


class RequestChange(msgspec.Struct, frozen=True):
    """It `breaks` callers if a request that is answered today could be refused."""

    message: str
    breaks: bool


def request_changes(
    before: Document, after: Document, *, is_rollback: bool = False
) -> Iterator[RequestChange]:
    """After a rollback the service still accepts what `before` took."""
    old, new = before.paths, after.paths
    if dropped := [name for name in old if name not in new]:
        names = listed(dropped, _MOST_NAMED)
        if is_rollback or after.other_fields == "ignore":
            message = f"Callers may go on sending {names}: accepted, and no longer read."
            yield RequestChange(message, False)
        else:
            message = (
                f"The new model no longer takes {names}. A request that still sends "
                f"{'it' if len(dropped) == 1 else 'any of them'} will be refused."
            )
            yield RequestChange(message, True)
    if (before.other_fields, after.other_fields) == ("ignore", "refuse") and not is_rollback:
        message = "The new model refuses a request with fields that it does not read."
        yield RequestChange(message, True)
    for name in (name for name in new if name in old):
        was, now = before.inputs[name], after.inputs[name]
        if new[name] != old[name] and not is_rollback:
            message = (
                f"The new model looks for `{name}` at `{spell_path(new[name])}`, and no longer at "
                f"`{spell_path(old[name])}`. Callers must send it there."
            )
            yield RequestChange(message, True)
        if was.type != now.type:
            yield RequestChange(f"`{name}` becomes a {now.type}, and was a {was.type}.", True)
        if now.is_required and not was.is_required:
            yield RequestChange(f"A request without `{name}` will be refused.", True)
    for required in (True, False):
        added = [n for n in new if n not in old and after.inputs[n].is_required == required]
        if added:
            fields = "a new field" if len(added) == 1 else "new fields"
            message = f"The new model takes {fields}, {listed(added, _MOST_NAMED)}."
            lack = "will be refused" if required else "is read with a missing value"
            yield RequestChange(f"{message} A request that lacks one {lack}.", required)
