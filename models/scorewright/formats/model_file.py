"""Model documents as YAML and JSON files."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import yaml

from scorewright.document import Document, parse_document
from scorewright.errors import ErrorDetail, ModelError
from scorewright.formats.atomic import replacing

MAX_BYTES = 64 * 2**20  # Holds the largest network that a document may have.
MAX_DEPTH = 20  # A document needs 8.
MAX_VALUES = 1_000_000  # Five times a trained model of the most inputs; each takes memory.
MAX_ALIASED_VALUES = 100_000  # Aliases can multiply, so we count the values that they stand for.


def read_document(path: str | PathLike[str]) -> Document:
    with Path(path).open("rb") as file:
        return parse_text(file.read(MAX_BYTES + 1))


def parse_text(text: bytes | str) -> Document:
    """Read YAML or JSON, and raise a ModelError with every error."""
    return parse_document(*parse_data(text))


def parse_data(text: bytes | str) -> tuple[Any, list[ErrorDetail]]:
    """Plain data and its repeated keys. YAML scalars stay text, for the schema to type."""
    if len(text) > MAX_BYTES:
        raise _unreadable(f"a model file may hold at most {MAX_BYTES // 2**20} MB")
    # The JSON parser cannot be stopped midway, but one of these signs comes before each value.
    signs = sum(map(text.count, ",[{")) if isinstance(text, str) else sum(map(text.count, b",[{"))
    if signs > MAX_VALUES:
        raise _too_many_values()
    try:
        # JSON is nearly a subset of YAML, but its escapes for emoji and the like are not.
        return _parse_json(text)
    except (ValueError, RecursionError):
        pass
    try:
        builder = _YamlBuilder(yaml.parse(text, Loader=yaml.CBaseLoader))
        return builder.document(), builder.repeats
    except yaml.MarkedYAMLError as error:
        message = f"not valid YAML: {error.problem}{_false_spaces(text)}"
        raise _unreadable(message, error.problem_mark) from None
    except (yaml.YAMLError, UnicodeError):
        raise _unreadable("a model file is YAML or JSON text, saved as UTF-8") from None


def write_document(document: Document, path: str | PathLike[str]) -> None:
    """Write JSON if the name ends in `.json`, and otherwise YAML."""
    path = Path(path)
    if path.suffix.lower() == ".json":
        text = json.dumps(document.to_data(), ensure_ascii=False, indent=2) + "\n"
    else:
        text = to_yaml(document.to_data())
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def to_yaml(data: Any) -> str:
    # No folding, so that a rule is one line and a column in a message counts from its start.
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30)


def _unreadable(message: str, mark: Any = None) -> ModelError:
    line, column = (mark.line + 1, mark.column + 1) if mark else (None, None)
    place = f"line {line}, column {column}: " if mark else ""
    return ModelError([ErrorDetail("", place + message, "syntax", line, column)])


def _false_spaces(text: bytes | str) -> str:
    """What looks like a space and is none to YAML. The parser may fail only lines later."""
    raw = text.encode(errors="replace") if isinstance(text, str) else text
    if not (found := re.search(rb"(?m)^ *(\t)|(?:^ *|:)\xc2\xa0", raw)):
        return ""
    line = raw.count(b"\n", 0, found.start()) + 1
    what = "a tab" if found[1] else "a no-break space"
    return f"; line {line} has {what} where YAML needs spaces"


def _too_many_values() -> ModelError:
    return _unreadable(f"a model file may hold at most {MAX_VALUES:,} values")


def _parse_json(text: bytes | str) -> tuple[Any, list[ErrorDetail]]:
    repeats: list[ErrorDetail] = []

    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for key, count in Counter(key for key, _ in pairs).items():
            if count > 1:
                repeats.append(ErrorDetail(key, f"the key `{key}` is repeated", "repeated"))
        return dict(pairs)

    return json.loads(text, object_pairs_hook=mapping), repeats


class _YamlBuilder:
    """Builds data from parser events, which is where repeats, depth and aliases can be seen."""

    def __init__(self, events: Iterable[yaml.Event]) -> None:
        self._events = iter(events)
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = self._aliased_values = 0
        self.repeats: list[ErrorDetail] = []

    def document(self) -> Any:
        documents = [
            self._value(next(self._events), ())
            for event in self._events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        documents = [document for document in documents if document != ""]
        if len(documents) != 1:
            raise _unreadable(f"a model file holds one document, and this has {len(documents)}")
        return documents[0]

    def _value(self, event: Any, path: tuple[str, ...]) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        if len(path) > MAX_DEPTH:
            raise _unreadable(f"nested more than {MAX_DEPTH} deep", event.start_mark)
        before = self._values
        self._values += 1
        if self._values > MAX_VALUES:
            raise _too_many_values()
        if isinstance(event, yaml.ScalarEvent):
            value: Any = event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, (*path, str(n))) for n, item in enumerate(self._members())]
        else:
            value = self._mapping(path)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before
        return value

    def _mapping(self, path: tuple[str, ...]) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        mapping: dict[str, Any] = {}
        for event in self._members():
            if not isinstance(key := self._value(event, (*path, "")), str):
                raise _unreadable("a key must be a name", event.start_mark)
            value = self._value(next(self._events), (*path, key))
            if key == "<<" and isinstance(value, dict):
                merged |= value
                continue
            if key in mapping:
                field, line = ".".join((*path, key)), event.start_mark.line + 1
                message = f"{field}: the key is repeated on line {line}"
                self.repeats.append(ErrorDetail(field, message, "repeated", line))
            mapping[key] = value
        return merged | mapping

    def _members(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise _unreadable(f"no anchor `&{event.anchor}` ends before here", event.start_mark)
        value, size = self._anchors[event.anchor]
        self._values += size
        self._aliased_values += size
        if self._aliased_values > MAX_ALIASED_VALUES:
            message = f"aliases stand for more than {MAX_ALIASED_VALUES:,} values"
            raise _unreadable(message, event.start_mark)
        return value


class _Dumper(yaml.CSafeDumper):
    """Writes as people do: `60` and not `60.0`, and a shape or a list of numbers on one line."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def number(self, value: float) -> yaml.Node:
        if value.is_integer() and abs(value) < 1e15 and str(value) != "-0.0":
            return self.represent_int(int(value))
        return self.represent_float(value)

    def sequence(self, items: list[Any]) -> yaml.Node:
        flat = not any(isinstance(item, dict) for item in items)
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=flat)

    def mapping(self, pairs: dict[str, Any]) -> yaml.Node:
        short = len(text := repr(pairs)) < 70 and " IS " not in text and " THEN " not in text
        return self.represent_mapping("tag:yaml.org,2002:map", pairs, flow_style=short)


_Dumper.add_representer(float, _Dumper.number)
_Dumper.add_representer(list, _Dumper.sequence)
_Dumper.add_representer(dict, _Dumper.mapping)
