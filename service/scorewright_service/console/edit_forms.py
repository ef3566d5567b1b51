"""Reading an editing form, as changes to the parts that it was opened on."""

import json
import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from scorewright.document import Document
from scorewright.document.renaming import with_names
from scorewright.errors import ErrorDetail
from scorewright_service.errors import InvalidRequest
from scorewright_service.governance import edits
from scorewright_service.governance.edits import Edit, PartChange, Path, Renaming


class Entry(NamedTuple):
    """A term or a grade. `was` is its name when the form was opened, and empty for a new one."""

    was: str
    name: str
    value: Any


class Base(NamedTuple):
    """What a form showed when it was opened: some parts of a document, in their places.

    The form sends it back, so that only what was changed there is saved.
    """

    data: dict[str, Any]

    @staticmethod
    def of(document: Document, *paths: Path) -> "Base":
        whole, data = document.to_data(), dict[str, Any]()
        for path in paths:
            edits.put(data, path, edits.part_at(whole, path))
        return Base(data)

    def __str__(self) -> str:
        return json.dumps(self.data, ensure_ascii=False, separators=(",", ":"))

    def at(self, *path: str) -> Any:
        return edits.part_at(self.data, path)

    def section(self, *path: str) -> dict[str, Any]:
        found = self.at(*path)
        return found if isinstance(found, dict) else {}

    def changes(self, path: Path, value: Any) -> list[PartChange]:
        return list(edits.changes_of(self.at(*path), value, path))

    def changes_in(
        self, path: Path, typed: Mapping[str, Any], defaults: Mapping[str, Any] | None = None
    ) -> list[PartChange]:
        """A key that is absent has its default. None, "" and False are no value."""
        section = dict(self.section(*path))
        for key, value in typed.items():
            if _given(value) != _given(section.get(key, (defaults or {}).get(key))):
                section[key] = _given(value)
        kept = {key: value for key, value in section.items() if value is not None}
        return self.changes(path, kept)

    def without_rule(self, id: str) -> list[PartChange]:
        rule = PartChange(("rules", id), self.at("rules", id), None)
        return [rule, PartChange(("locked", id), True, None)]

    def without_block(self, path: Path) -> Edit:
        """A factor or an offer goes with its rules, which are the only ones in the base."""
        rules = [change for id in self.section("rules") for change in self.without_rule(id)]
        return Edit([PartChange(path, self.at(*path), None), *rules])

    def with_entries(self, path: Path, entries: Iterable[Entry], kind: str) -> Edit:
        """Whatever names one that is renamed follows it."""
        opened, typed, names = self.section(*path), dict[str, Any](), dict[str, str]()
        for was, name, value in entries:
            if not name.strip() or name in typed:
                raise refusal(f"give each {kind} a name of its own")
            typed[name] = value
            if was in opened and was != name:
                names[was] = name
        changes = edits.changes_of(with_names(opened, names), typed, path)
        return Edit(list(changes), Renaming(path, names) if names else None)

    def deleted_from(self, document: Document, edit: Edit) -> list[PartChange]:
        """The inputs, factors and offers that the edit changes, and someone else has deleted."""
        return [
            PartChange(path, self.at(*path), None)
            for path in dict.fromkeys(change.path[:2] for change in edit.changes)
            if path[0] in ("inputs", "factors", "offers")
            and self.at(*path)
            and path[1] not in getattr(document, path[0])
        ]

    def informed_of(self, theirs: Iterable[PartChange], renaming: Renaming | None) -> "Base":
        """As if the form had been opened after these changes."""
        data = json.loads(str(self))
        old_names = {new: old for old, new in renaming.names.items()} if renaming else {}
        for path, _, now in theirs:
            is_renamed = renaming and path[:-1] == renaming.path
            name = old_names.get(path[-1], path[-1]) if is_renamed else path[-1]
            edits.put(data, (*path[:-1], name), now)
        return Base(data)


def refusal(message: str) -> InvalidRequest:
    return InvalidRequest([ErrorDetail("form", message)])


def number(text: str, label: str) -> float:
    try:
        value = float(text.replace("−", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise refusal(f"{label}: write a number such as 1200.5, with no unit and no commas")
    return value


def _given(value: Any) -> Any:
    return None if value is False or value in ("", {}, []) else value
