"""Bringing a job's result together with the edits that were made while it ran."""

from collections.abc import Iterator
from typing import Any

from scorewright.document import Document
from scorewright.errors import ModelError
from scorewright_service.errors import Conflict
from scorewright_service.governance.edits import Edit, PartChange, Path, applied, clashing, part_at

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
    edit = Edit(list(_changes(was, ours)))
    for (section, *entry), _, _ in clashing(theirs, edit.changes):
        clashes.append(f"the {section[:-1]} `{entry[0]}`" if entry else f"`{section}`")
    if clashes:
        places = ", ".join(dict.fromkeys(clashes))
        raise Conflict(f"the result clashes with edits made meanwhile to {places}")
    try:
        return applied(edited, edit)
    except ModelError as error:
        cause = error.errors[0].message
        raise Conflict(f"the result does not fit the edits made meanwhile: {cause}") from None


def _changes(was: dict[str, Any], now: dict[str, Any]) -> Iterator[PartChange]:
    """Of whole entries and sections, since a job fits the parts of one together."""
    paths: list[Path] = [(key,) for key in was | now if key not in _BY_ENTRY]
    paths += [(key, name) for key in _BY_ENTRY for name in was.get(key, {}) | now.get(key, {})]
    changes = (PartChange(path, part_at(was, path), part_at(now, path)) for path in paths)
    return (change for change in changes if change.before != change.after)
