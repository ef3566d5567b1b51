"""Keeping a copy in memory in step with the database."""

import math
import threading
import time
from collections.abc import Callable

from scorewright_service.errors import Unavailable
from scorewright_service.runtime.periodic import Periodic

# A change must reach every worker within a second, the loading of a model included.
_INTERVAL = 0.1


class Poller(Periodic):
    """Calls `refresh` ten times a second on a thread of its own, and at once when asked."""

    def __init__(self, name: str, refresh: Callable[[], None], timeout: float) -> None:
        super().__init__(f"read {name}", self.catch_up, _INTERVAL, timeout)
        self._name = name
        self._refresh = refresh
        self._as_of = -math.inf
        self._lock = threading.Lock()

    def start(self) -> None:
        self.catch_up()
        super().start()

    @property
    def age(self) -> float:
        """The copy holds all that was committed up to so many seconds ago."""
        return time.monotonic() - self._as_of

    @property
    def is_current(self) -> bool:
        """False once the database has been silent for longer than anyone would wait for it."""
        return self.age < self._timeout + _INTERVAL

    def catch_up(self) -> None:
        """Block until the copy holds all that was committed before this call."""
        asked = time.monotonic()
        if not self._lock.acquire(timeout=self._timeout):
            raise Unavailable(f"the worker is still reading {self._name}")
        try:
            if self._as_of <= asked:  # callers that waited together share one refresh
                started = time.monotonic()
                self._refresh()
                self._as_of = started
        finally:
            self._lock.release()
