"""Where batches are parsed and scored: off the event loop, and only so many at a time."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar, TypeVarTuple

from scorewright_service.errors import Unavailable

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# However small they are, more batches at once than this only wait for each other.
_MAX_BATCHES = 64


class Batches:
    def __init__(self, max_bytes: int) -> None:
        # One thread: a second would mostly take turns at the GIL away from single requests.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="batches")
        self._room = max_bytes
        self._least = max_bytes // _MAX_BATCHES

    @contextmanager
    def admit(self, body_bytes: int) -> Iterator[None]:
        """Hold room for a batch, whose answer takes about ten times its body's memory."""
        size = max(body_bytes, self._least)
        if size > self._room:
            raise Unavailable("too many batches are in progress")
        self._room -= size
        try:
            yield
        finally:
            self._room += size

    def run(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
