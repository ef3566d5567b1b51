"""Lists are read a page at a time, by cursor."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    next_cursor: str | None


def page_of(rows: list[T], limit: int, cursor_of: Callable[[T], str]) -> Page[T]:
    """Make a page from up to `limit + 1` rows: the extra one shows that there are more."""
    return Page(rows[:limit], cursor_of(rows[limit - 1]) if len(rows) > limit else None)
