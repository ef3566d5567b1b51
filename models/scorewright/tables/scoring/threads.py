"""Sharing a table among the cores. The kernels and Polars release the GIL, so threads do."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Done = TypeVar("Done")


def piece_rows(reasons: bool) -> int:
    """A fraction of a second's work: long beside Python's share of it, short for Ctrl-C."""
    return 20_000 if reasons else 50_000


def in_order(work: Callable[[Item], Done], items: Iterable[Item]) -> Generator[Done, None, None]:
    """Like `map`, on a thread for each core. It reads only a little ahead of its consumer."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    threads = cores or 1
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[Done]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
