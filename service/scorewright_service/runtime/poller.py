"""Keeping a copy in memory in step with the database."""

import math
import threading
import time
from collections.abc import Callable

from scorewright_service.errors import Unavailable, log_failure, logger
from scorewright_service.store.database import DatabaseUnavailable

# A change must reach every worker within a second, the loading of a model included.
_INTERVAL = 0.1


class Poller:
    """Calls `refresh` ten times a second on a thread of its own, and at once when asked."""

    def __init__(self, name: str, refresh: Callable[[], None], timeout: float) -> None:
        self._name = name
        self._refresh = refresh
        self._timeout = timeout
        self._as_of = -math.inf
        self._lock = threading.Lock()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._follow, name=name, daemon=True)

    def start(self) -> None:
        self.catch_up()
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._thread.join(self._timeout)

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

    def _follow(self) -> None:
        failing = False  # an outage is logged once, not ten times a second
        while not self._stop.wait(_INTERVAL):
            try:
                self.catch_up()
            except Exception as error:
                if not failing:
                    self._report(error)
                failing = True
            else:
                failing = False

    def _report(self, error: Exception) -> None:
        if isinstance(error, Unavailable):
            cause = error.cause if isinstance(error, DatabaseUnavailable) else error
            logger.warning("cannot read %s: %s", self._name, cause)
        else:
            log_failure(f"reading {self._name}", error)
