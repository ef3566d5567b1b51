"""An edit as changes to parts of a document, so that it conflicts only where the same part changed.

A part is a rule, a term, a grade, a table's row, a category, or one key of anything else.
All work is on plain data.
"""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any, NamedTuple

from scorewright.document import Document, parse_document
from scorewright.document.renaming import renamed
from scorewright.document.sections import FORMAT
from scorewright_service.errors import Stale

Path = tuple[str, ...]

ORDER = ""  # In a path, in place of a name: the order of the entries. No name is blank.
_ORDERED = ("inputs", "factors", "offers", "rules")
# Being absent is being empty, so two people may each add the first entry.
_SECTIONS = (*_ORDERED, "grades", "inference", "scale", "blend", "locked")
_WITHIN_AN_ENTRY = ("terms", "special", "inference")


class PartChange(NamedTuple):
    """None stands for absent."""

    path: Path
    before: Any
    after: Any


class Renaming(NamedTuple):
    """Of the terms or grades at `path`, from old names to new ones."""

    path: Path
    names: dict[str, str]


class Edit(NamedTuple):
    """The changes go by the new names."""

    changes: Sequence[PartChange]
    renaming: Renaming | None = None


class EditConflict(Stale):
    """Each of `theirs` is from what the editor saw to what the draft holds."""

    def __init__(self, theirs: Sequence[PartChange]) -> None:
        super().__init__("someone else has changed the same part of the draft")
        self.theirs = theirs


def part_at(data: Any, path: Path) -> Any:
    for key in path:
        data = _as_mapping(data).get(key)
    return data


def changes_of(before: Any, after: Any, path: Path = ()) -> Iterator[PartChange]:
    """What differs at `path` and under it."""
    if _is_collection(path):
        before, after = _as_mapping(before), _as_mapping(after)
    if not (isinstance(before, dict) and isinstance(after, dict)) or _is_indivisible(path):
        if before != after:
            yield PartChange(path, before, after)
        return
    for key in before | after:
        yield from changes_of(before.get(key), after.get(key), (*path, key))
    if [key for key in before | after if key in after] != list(after) and _is_ordered(path):
        yield PartChange((*path, ORDER), list(before), list(after))


def reversal(before: Document, after: Document) -> list[PartChange]:
    """The changes that undo an edit."""
    return list(changes_of(after.to_data(), before.to_data()))


def applied(document: Document, edit: Edit, *, force: bool = False) -> Document:
    """Raises EditConflict if a part is neither as the editor saw it nor as they want it."""
    gone = []
    if edit.renaming:
        path, names = edit.renaming
        there = _as_mapping(part_at(document.to_data(), path))
        gone = [PartChange((*path, old), old, None) for old in names if old not in there]
        if names := {old: new for old, new in names.items() if old in there}:
            document = renamed(document, path, names)
    data = document.to_data()
    changes = [_rebased(change, part_at(data, change.path)) for change in edit.changes]
    if (theirs := [*gone, *clashing(data, changes)]) and not force:
        raise EditConflict(theirs)
    # An order that someone else has changed stays theirs.
    for change in [each for each in changes if _is_due(data, each)]:
        if change.path[-1] == ORDER:
            _reorder(part_at(data, change.path[:-1]), change.after)
        else:
            put(data, change.path, change.after)
    if isinstance(locked := data.get("locked"), dict):
        data["locked"] = list(locked)
    if data.get("grades") or data.get("offers"):
        data["format"] = FORMAT  # All of an earlier format means the same in it.
    return parse_document({"rules": {}} | data)


def put(data: dict[str, Any], path: Path, value: Any, above: Path = ()) -> None:
    """Set a part, or with None remove it, along with a collection that this empties."""
    key, here = path[0], (*above, path[0])
    if path[1:]:
        inner = _as_mapping(data.get(key))
        put(inner, path[1:], value, here)
        value = inner if inner or (key in data and not _is_collection(here)) else None
    if value is None:
        data.pop(key, None)
    else:
        data[key] = value


def _rebased(change: PartChange, now: Any) -> PartChange:
    """A change to a table or to categories, on top of someone else's unless the two overlap."""
    path, before, after = change
    is_list = all(isinstance(each, list) for each in (before, after, now))
    if not is_list or path[2:] not in (("table",), ("values",)) or now == before:
        return change
    theirs = _stretches(before, now)
    both = theirs + [each for each in _stretches(before, after) if each not in theirs]
    both.sort(key=lambda stretch: stretch[:2])
    if any(end > start for (_, end, _), (start, _, _) in pairwise(both)):
        return change
    merged = list(before)
    for start, end, items in reversed(both):
        merged[start:end] = items
    return PartChange(path, now, merged)


def _stretches(before: list[Any], after: list[Any]) -> list[tuple[int, int, list[Any]]]:
    """Each stretch of `before` that has changed, and what stands in its place."""
    steps = SequenceMatcher(None, [*map(repr, before)], [*map(repr, after)]).get_opcodes()
    return [(start, end, after[at:to]) for step, start, end, at, to in steps if step != "equal"]


def clashing(data: dict[str, Any], changes: Iterable[PartChange]) -> Iterator[PartChange]:
    for path, before, after in changes:
        if path[-1] != ORDER and (now := part_at(data, path)) not in (before, after):
            yield PartChange(path, before, now)


def _is_due(data: dict[str, Any], change: PartChange) -> bool:
    if change.path[-1] != ORDER:
        return True
    now = _as_mapping(part_at(data, change.path[:-1]))
    seen = dict.fromkeys(change.before)
    return [key for key in now if key in seen] == [key for key in seen if key in now]


def _reorder(entries: dict[str, Any] | None, order: Sequence[str]) -> None:
    """Entries that `order` does not know were added since, and come last."""
    if entries:
        for key in dict.fromkeys([*filter(entries.__contains__, order), *entries]):
            entries[key] = entries.pop(key)


def _as_mapping(data: Any) -> dict[str, Any]:
    """A list of names, as `locked` is, counts name by name."""
    if isinstance(data, list):
        return dict.fromkeys(map(str, data), True)
    return data if isinstance(data, dict) else {}


def _is_collection(path: Path) -> bool:
    if len(path) == 1:
        return path[0] in _SECTIONS
    return len(path) == (2 if path[:1] == ("output",) else 3) and path[-1] in _WITHIN_AN_ENTRY


def _is_ordered(path: Path) -> bool:
    return _is_collection(path) and path[-1] in (*_ORDERED, "terms")


def _is_indivisible(path: Path) -> bool:
    """A term's shape, an operator with its parameter, and what training fitted."""
    if path in (("calibration",), ("training",)):
        return True
    parent = path[:-1]
    is_operator = parent[-1:] == ("inference",) and path[-1] in ("and", "or")
    return _is_collection(parent) and (parent[-1] == "terms" or is_operator)
