"""Finding the inputs in an application that is nested, or that holds other fields too."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from scorewright.document import Document
from scorewright.document.base import printable
from scorewright.document.paths import Steps, Tree, spell_path, tree_of, value_at
from scorewright.errors import ErrorDetail, suggest
from scorewright.scoring.protected import is_protected

MAX_UNKNOWN_FIELDS = 20  # Enough to show what went wrong, and each suggestion takes time.
MAX_OTHER_FIELDS = 5_000  # In one object. The widest bureau extracts have a few thousand.

_NOT_LETTERS, _NOT_DIGITS = re.compile(r"[\W_]+"), re.compile(r"\D+")


class Node:
    """An object or a list that holds inputs."""

    def __init__(self, document: Document, tree: Tree | None = None, place: Steps = ()) -> None:
        tree = tree_of(document.paths) if tree is None else tree
        self._document, self._place = document, place
        self._is_list = isinstance(next(iter(tree), ""), int)
        self._keys = tree.keys()
        self._leaves = {key: name for key, name in tree.items() if isinstance(name, str)}
        self._nodes = {
            key: Node(document, inner, (*place, key))
            for key, inner in tree.items()
            if isinstance(inner, dict)
        }
        self.inputs: list[str] = [*self._leaves.values()]
        self.inputs += [name for node in self._nodes.values() for name in node.inputs]
        self._ignores = document.other_fields == "ignore"
        self._optional = [name for name in self.inputs if document.inputs[name].optional]
        self._spellings: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for name in self._optional if self._ignores and not self._is_list else ():
            steps = document.paths[name]
            for word in {name, str(steps[len(place)]), str(steps[-1])}:
                for spelling in _near_spellings(word):
                    self._spellings[spelling].append((word, name))
        self._resembled = lru_cache(MAX_OTHER_FIELDS)(self._find_resembled)

    def collect(self, given: Any, fields: dict[str, Any], errors: list[ErrorDetail]) -> None:
        """Add to `fields` each input that is given, be it as null."""
        if self._is_list and isinstance(given, list | tuple):
            given = {at: x for at, x in enumerate(given) if x is not None or at in self._keys}
        elif self._is_list or not (type(given) is dict or isinstance(given, Mapping)):
            if given is not None:
                field, kind = spell_path(self._place), "a list" if self._is_list else "an object"
                errors.append(ErrorDetail(field, f"`{field}` must be {kind}", "wrong_type"))
            fields.update(dict.fromkeys(self.inputs))
            return
        for key, name in self._leaves.items():
            if key in given:
                fields[name] = given[key]
        for key, node in self._nodes.items():
            if key in given:
                node.collect(given[key], fields, errors)
        if not self._ignores:
            self._refuse_others(given, errors)
        elif self._spellings and any(name not in fields for name in self._optional):
            self._refuse_misspelt(given, fields, errors)

    def _refuse_others(self, given: Mapping[Any, Any], errors: list[ErrorDetail]) -> None:
        document = self._document
        for key in given:
            if key in self._keys or len(errors) >= MAX_UNKNOWN_FIELDS:
                continue
            if key not in document.inputs and is_protected(document, key):
                continue
            if key in document.paths:
                cause = f"belongs at `{spell_path(document.paths[key])}`"
            elif key in document.inputs:
                cause = "is computed by the model, and cannot be given"
            else:
                hint = "" if self._is_list else suggest(printable(key), map(str, self._keys))
                cause = f"is not an input of this model{hint}"
            errors.append(self._unknown(key, cause))

    def _refuse_misspelt(
        self, given: Mapping[Any, Any], fields: dict[str, Any], errors: list[ErrorDetail]
    ) -> None:
        if len(given) > MAX_OTHER_FIELDS:
            message = f"an object of an application may have at most {MAX_OTHER_FIELDS:,} fields"
            errors.append(ErrorDetail(spell_path(self._place), message))
            return
        for key in given:
            if key in self._keys or len(errors) >= MAX_UNKNOWN_FIELDS:
                continue
            absent = [name for name in self._resembled(printable(key)) if name not in fields]
            if absent and not is_protected(self._document, key):
                meant = spell_path(self._document.paths[absent[0]])
                cause = (
                    f"looks like `{meant}`, which is not given; correct it, "
                    f"or if they are different fields, send `{meant}` as null"
                )
                errors.append(self._unknown(key, cause))

    def _find_resembled(self, key: str) -> list[str]:
        """The optional inputs that a key may be meant for. `late_30` is not meant for `late_60`."""
        digits = _NOT_DIGITS.sub("", key)
        return sorted(
            {
                name
                for spelling in _near_spellings(key)
                for word, name in self._spellings.get(spelling, ())
                if not digits or _NOT_DIGITS.sub("", word) in ("", digits)
            }
        )

    def _unknown(self, key: Any, cause: str) -> ErrorDetail:
        field = spell_path((*self._place, key if self._is_list else printable(key)))
        return ErrorDetail(field, f"`{field}` {cause}", "unknown_field")


def _near_spellings(word: str) -> Iterator[str]:
    """Two words share one of these if they differ by case, separators, order or a letter or two."""
    letters = _NOT_LETTERS.sub("", word.casefold())
    yield " ".join(sorted(letters))
    found = {letters}
    for _ in range(0 if len(letters) < 3 else 2 if 7 <= len(letters) <= 30 else 1):
        found |= {each[:at] + each[at + 1 :] for each in found for at in range(len(each))}
    yield from found


def inputs_only(document: Document, application: Mapping[str, Any]) -> dict[str, Any]:
    """An application that a wider model accepted, without the fields that this one would refuse."""
    fields = {name: value_at(application, steps) for name, steps in document.paths.items()}
    return document.application_of(fields)
