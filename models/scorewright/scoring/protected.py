"""Protected attributes that a caller sends inside an application, where they are no inputs."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from scorewright.document import Document
from scorewright.document.base import MAX_NAME_LENGTH
from scorewright.document.paths import Tree, tree_of

_SEPARATORS = re.compile(r"[\s_.\-]+")


def is_protected(document: Document, key: object) -> bool:
    """Whether a field is named as one of the model's protected attributes, in any case."""
    names = document.training.protected if document.training else ()
    is_name = isinstance(key, str) and len(key) <= MAX_NAME_LENGTH
    return bool(names) and is_name and _folded(str(key)) in _folded_names(names)


def split_protected(
    document: Document, application: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The application without them, and those of them that can name a group of applicants."""
    if not (document.training and document.training.protected) or (
        document.is_flat and application.keys() <= document.inputs.keys()
    ):
        return application, {}
    found: dict[str, Any] = {}

    def kept(given: dict[str, Any], tree: Tree) -> Iterator[tuple[str, Any]]:
        for key, value in given.items():
            if isinstance(inner := tree.get(key), dict) and isinstance(value, dict):
                yield key, dict(kept(value, inner))
            elif inner is not None or not is_protected(document, key):
                yield key, value
            elif isinstance(value, int | float) or (
                isinstance(value, str) and 0 < len(value) <= MAX_NAME_LENGTH
            ):
                found.setdefault(key, value)

    return dict(kept(application, tree_of(document.paths))), found


def _folded(name: str) -> str:
    return _SEPARATORS.sub("", name.casefold())


@lru_cache(64)
def _folded_names(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(_folded, names))
