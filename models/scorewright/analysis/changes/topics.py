"""The parts in which two models differ, by topic."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import msgspec

from scorewright.analysis.changes.parts import Part, Path, Topic, in_words, parts_of, title_of
from scorewright.analysis.difference import reorderings
from scorewright.document import Document

_MOST_LISTED = 12  # A longer list, such as one of postal districts, is shown by what changed in it.
_ORDER = Topic("setting", "order")


class Edit(msgspec.Struct, frozen=True):
    """`before` is None for what was added, and `after` for what was removed."""

    label: str
    before: str | None
    after: str | None
    is_rule: bool = False

    def __str__(self) -> str:
        if self.before is None:
            return f"{self.label}: {self.after} (added)"
        if self.after is None:
            return f"{self.label}: {self.before} (removed)"
        return f"{self.label}: {self.before} → {self.after}"


class ChangedTopic(NamedTuple):
    title: str
    kind: Literal["added", "removed", "changed"]
    edits: dict[Path, Edit]

    def sentences(self) -> Iterator[str]:
        for edit in self.edits.values():
            is_plain = edit.is_rule or edit.label.startswith((self.title, "Grade "))
            yield str(edit) if is_plain else f"{self.title} · {edit}"


def changed_topics(before: Document | None, after: Document) -> dict[Topic, ChangedTopic]:
    old, new = parts_of(before) if before else {}, parts_of(after)
    had, has = ({part.topic for part in parts.values()} for parts in (old, new))
    found: dict[Topic, ChangedTopic] = {}
    for path, part in (old | new).items():
        was, now = old.get(path), new.get(path)
        if was and now and was.value == now.value:
            continue
        if (topic := part.topic) not in found:
            if before and topic not in has:
                found[topic] = ChangedTopic(title_of(before, topic), "removed", {})
            else:
                title = title_of(after, topic)
                found[topic] = ChangedTopic(title, "changed" if topic in had else "added", {})
        texts = _words(was, now), _words(now, was)
        if texts[0] == texts[1]:
            texts = texts[0], f"{texts[1]}, with other figures"
        found[topic].edits[path] = Edit(part.label, *texts, is_rule=path[0] == "rules")
    for name, earlier, later in reorderings(before, after) if before else ():
        order = found.setdefault(_ORDER, ChangedTopic("Order", "changed", {}))
        order.edits[name,] = Edit(f"Order of the {name}", in_words(earlier), in_words(later))
    return found


def _words(part: Part | None, other: Part | None) -> str | None:
    if part is None:
        return None
    if not isinstance(part.value, list) or len(part.value) <= _MOST_LISTED:
        return part.words
    shared = set(other.value) if other else set()
    own = [item for item in part.value if item not in shared]
    more = f" and {len(own) - _MOST_LISTED:,} more" if len(own) > _MOST_LISTED else ""
    listed = f", with {in_words(own[:_MOST_LISTED])}{more}" if own else ""
    return f"{len(part.value):,} values{listed}"
