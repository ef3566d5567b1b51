"""Whether the decision log's writer can commit now."""

import asyncio
import math
import time
from collections.abc import Callable
from concurrent.futures import Future

from scorewright_service.errors import log_failure, logger
from scorewright_service.store import probes
from scorewright_service.store.database import Database, DatabaseUnavailable

# The latest commit speaks for this long. So however often anyone asks, which needs no key, a busy
# worker writes no probe, and an idle one writes one a second at most.
_VALID_SECONDS = 1.0

# After a failure, one decision might fit into the last gap of a disk that is still full.
_DECISIONS_TO_RECOVER = 100


class Readiness:
    """`check` is for the event loop, and the rest for the writer, whom `wake` calls."""

    def __init__(self, database: Database, wake: Callable[[], None], timeout: float) -> None:
        self._database = database
        self._wake = wake
        self._timeout = timeout
        self._committed = True
        self._as_of = -math.inf
        self._question: Future[None] = Future()
        self._question.set_result(None)
        self._answered: asyncio.Future[None] | None = None

    async def check(self) -> bool:
        if self._is_known:
            return self._committed
        if self._answered is None or self._answered.done():  # else share the one under way
            self._question = Future()
            self._answered = asyncio.wrap_future(self._question)
            self._wake()
        done, _ = await asyncio.wait([self._answered], timeout=self._timeout)
        return bool(done) and self._committed

    @property
    def is_asked(self) -> bool:
        return not self._question.done()

    def note(self, *, committed: bool) -> None:
        self._committed, self._as_of = committed, time.monotonic()

    def answer(self) -> None:
        if self.is_asked:
            try:
                if not self._is_known:
                    self.note(committed=self._probe())
            finally:
                self._question.set_result(None)

    @property
    def _is_known(self) -> bool:
        return time.monotonic() - self._as_of < _VALID_SECONDS

    def _probe(self) -> bool:
        try:
            with self._database.writing() as connection:
                probes.write(connection, 1 if self._committed else _DECISIONS_TO_RECOVER)
        except DatabaseUnavailable as error:
            logger.warning("not ready: %s: %s", error, error.cause)
        except Exception as error:
            log_failure("probing the database", error)
        else:
            return True
        return False
