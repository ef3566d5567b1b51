"""Where batches are parsed and scored: off the event loop, and only so many at a time."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, contextmanager, nullcontext
from typing import TypeVar, TypeVarTuple

from scorewright_service.errors import Unavailable

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# However small they are, more batches at once than this only wait for each other.
_MAX_BATCHES = 64

# A body of this size may hold thousands of short items, whose results take megabytes. One thread
# scores them all, so with more under way at once none would finish sooner.
_LARGE_BYTES, _LARGE_AT_ONCE = 128 * 2**10, 4


class Batches:
    def __init__(self, max_bytes: int) -> None:
        # One thread: a second would mostly take turns at the GIL away from single requests.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="batches")
        self._room = max_bytes
        self._least = max_bytes // _MAX_BATCHES
        self._large = asyncio.Semaphore(_LARGE_AT_ONCE)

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

    def turn(self, body_bytes: int) -> AbstractAsyncContextManager[object]:
        """A large batch waits for its turn while it is still only a body."""
        return self._large if body_bytes >= _LARGE_BYTES else nullcontext()

    def run(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
