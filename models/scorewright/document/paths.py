"""Where an input stands in a nested application, such as `applicants[0].income.monthly`."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, TypeAlias

from pydantic import AfterValidator

from scorewright.document.base import Name
from scorewright.errors import ErrorDetail

MAX_STEPS = 16  # Far deeper than any origination system nests.

# The keys of objects and the positions in lists, from the top down.
Steps: TypeAlias = tuple[str | int, ...]
# An object or a list of an application: each entry is another, or an input's name.
Tree: TypeAlias = dict[str | int, "Tree | str"]

_KEY, _POSITION = r"[^.\[\]]+", r"\[(\d{1,2})\]"
_PATH = re.compile(rf"{_KEY}(?:\.{_KEY}|{_POSITION})*", re.ASCII)
_STEP = re.compile(rf"({_KEY})|{_POSITION}")


def steps_of(path: str) -> Steps:
    return tuple(key or int(position) for key, position in _STEP.findall(path))


def spell_path(steps: Steps) -> str:
    return "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in steps).removeprefix(".")


def _well_formed(path: str) -> str:
    keys = [step for step in steps_of(path) if isinstance(step, str)]
    if not _PATH.fullmatch(path) or keys[0] == "$" or any(key != key.strip() for key in keys):
        raise ValueError(
            "expected keys joined by dots, and list positions up to 99 in brackets, "
            "such as `applicants[0].income`"
        )
    if len(steps_of(path)) > MAX_STEPS:
        raise ValueError(f"a path has at most {MAX_STEPS} steps")
    return path


FieldPath = Annotated[Name, AfterValidator(_well_formed)]


def tree_of(paths: Mapping[str, Steps]) -> Tree:
    tree: Any = {}
    for name, (*parents, last) in paths.items():
        node = tree
        for step in parents:
            node = node.setdefault(step, {})
        node[last] = name
    return dict(tree)


def path_errors(paths: Mapping[str, Steps]) -> Iterator[ErrorDetail]:
    """Inputs that no application could hold together."""
    kinds: dict[Steps, tuple[type | None, str]] = {}  # What each place holds, and for which input.
    for name, steps in paths.items():
        for depth in range(1, len(steps) + 1):
            kind = type(steps[depth]) if depth < len(steps) else None
            held, other = kinds.setdefault(steps[:depth], (kind, name))
            if other != name and (kind is None or held is not kind):
                cause = f"clashes with `{other}` at `{spell_path(steps[:depth])}`"
                yield ErrorDetail.at(f"inputs.{name}.path", cause)
                break


def leaves(data: object, place: Steps = ()) -> Iterator[tuple[Steps, object]]:
    """Each plain value in nested data, with its path."""
    if isinstance(data, dict | list):
        for step, inner in data.items() if isinstance(data, dict) else enumerate(data):
            yield from leaves(inner, (*place, step))
    else:
        yield place, data


def value_at(application: Any, steps: Steps) -> Any:
    """None if there is nothing there."""
    for step in steps:
        if isinstance(step, int):
            is_there = isinstance(application, list | tuple) and step < len(application)
            application = application[step] if is_there else None
        else:
            application = application.get(step) if isinstance(application, Mapping) else None
    return application


def with_value(application: Any, steps: Steps, value: Any) -> Any:
    """A copy with this value in its place."""
    if not steps:
        return value
    step, inner = steps[0], with_value(value_at(application, steps[:1]), steps[1:], value)
    if isinstance(step, str):
        return {**(application if isinstance(application, Mapping) else {}), step: inner}
    items = list(application) if isinstance(application, list | tuple) else []
    items += [None] * (step + 1 - len(items))
    items[step] = inner
    return items
