"""Work that a worker repeats in the background."""

import threading
import time
from collections.abc import Callable

from scorewright_service.errors import Unavailable, log_failure, logger
from scorewright_service.store.database import DatabaseUnavailable


class Periodic:
    """Calls `step` on a thread of its own. `close` waits up to `timeout` for a step to end.

    With `at_close`, closing takes one last step.
    """

    def __init__(
        self,
        purpose: str,
        step: Callable[[], None],
        interval: float,
        timeout: float,
        *,
        at_close: bool = False,
    ) -> None:
        self._at_close = at_close
        self.failing = False  # whether the last step failed
        self._stop = threading.Event()
        self._timeout = timeout
        self._thread = threading.Thread(
            target=self._repeat, args=(purpose, step, interval), name=purpose, daemon=True
        )

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._thread.join(self._timeout)

    def _repeat(self, purpose: str, step: Callable[[], None], interval: float) -> None:
        while not self._stop.wait(interval):
            self._try(purpose, step)
        if self._at_close:
            self._try(purpose, step)

    def _try(self, purpose: str, step: Callable[[], None]) -> None:
        try:
            step()
        except Exception as error:
            if not self.failing:  # an outage is logged once, not at every step
                _report(purpose, error)
            self.failing = True
        else:
            self.failing = False


class Heartbeats:
    """Finds the jobs or uploads whose worker has died, without comparing machines' clocks."""

    def __init__(self, watcher: Periodic) -> None:
        self._watcher = watcher
        self._first_seen: dict[tuple[str, int], float] = {}

    def silent(self, beats: dict[str, int], seconds: float) -> list[str]:
        """The ids whose count of beats has not changed for so long."""
        # An outage silences every worker, so the time starts again after one.
        seen, moment = {} if self._watcher.failing else self._first_seen, time.monotonic()
        self._first_seen = {beat: seen.get(beat, moment) for beat in beats.items()}
        return [id for (id, _), since in self._first_seen.items() if moment - since > seconds]


def _report(purpose: str, error: Exception) -> None:
    if isinstance(error, Unavailable):
        cause = error.cause if isinstance(error, DatabaseUnavailable) else error
        logger.warning("cannot %s: %s", purpose, cause)
    else:
        log_failure(f"trying to {purpose}", error)
