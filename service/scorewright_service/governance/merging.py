"""Bringing a job's result together with the edits that were made while it ran."""

from typing import Any

from scorewright.document import Document, parse_document
from scorewright.errors import ModelError
from scorewright_service.errors import Conflict

_BY_ENTRY = ("inputs", "factors", "offers", "rules")

# A job's change to the second section is invalid once the first has been edited.
_DEPENDENT = (
    ("scale", "policy"),
    ("base_points", "policy"),
    ("locked", "rules"),
    ("output", "calibration"),
)


def merge(base: Document, edited: Document, result: Document) -> Document:
    """Both sets of changes to `base`, or a Conflict that names where they clash."""
    if edited.content_hash == base.content_hash:
        return result
    was, theirs, ours = base.to_data(), edited.to_data(), result.to_data()
    clashes = [
        f"`{basis}`"
        for basis, section in _DEPENDENT
        if theirs.get(basis) != was.get(basis) and ours.get(section) != was.get(section)
    ]
    merged = _merged(was, theirs, ours, "", clashes)
    if clashes:
        places = ", ".join(dict.fromkeys(clashes))
        raise Conflict(f"the result clashes with edits made meanwhile to {places}")
    try:
        return parse_document(merged)
    except ModelError as error:
        cause = error.errors[0].message
        raise Conflict(f"the result does not fit the edits made meanwhile: {cause}") from None


def _merged(
    was: dict[str, Any],
    theirs: dict[str, Any],
    ours: dict[str, Any],
    prefix: str,
    clashes: list[str],
) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for key in theirs | ours:
        old, edited, learned = was.get(key), theirs.get(key), ours.get(key)
        if not prefix and key in _BY_ENTRY:
            entries = _merged(old or {}, edited or {}, learned or {}, f"the {key[:-1]} ", clashes)
            merged[key] = None if key in ("factors", "offers") and not entries else entries
        elif edited == old:
            merged[key] = learned
        elif learned in (old, edited):
            merged[key] = edited
        else:
            clashes.append(f"{prefix}`{key}`")
    return {key: value for key, value in merged.items() if value is not None}
