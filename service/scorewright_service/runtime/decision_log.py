"""The one thread that commits the decisions of waiting requests together.

Requests that arrive during a commit form the next group, so groups grow with the load: a lone
request waits for nobody, and a busy worker pays for one flush per group. While the writer waits for
the disk, a second thread scores the next group.
"""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import Connection

from scorewright.errors import ErrorDetail
from scorewright_service.errors import Unavailable, log_failure, logger
from scorewright_service.runtime import metrics
from scorewright_service.runtime.answers import dictionary_of
from scorewright_service.runtime.readiness import Readiness
from scorewright_service.runtime.storing import store_together
from scorewright_service.runtime.submission import Answer, Submission, score_together
from scorewright_service.store import models
from scorewright_service.store.database import Database, DatabaseUnavailable, UnstorableText
from scorewright_service.store.decisions import Decision
from scorewright_service.store.models import ModelState

# Larger groups save next to nothing more, and keep their first request waiting longer.
_GROUP_REQUESTS = 256


class _Waiting(NamedTuple):
    submission: Submission
    reply: asyncio.Future[list[Answer]]


class _Suspended(Exception):
    """Rolls back decisions that were scored before their model was suspended."""


class DecisionLog:
    def __init__(
        self,
        database: Database,
        *,
        capacity: int,
        timeout: float,
        recent_states: Callable[[], Mapping[str, ModelState] | None] = lambda: None,
    ) -> None:
        """`recent_states` saves a query at each commit, unless it returns None."""
        self._database = database
        self._capacity = capacity
        self._timeout = timeout
        self._recent_states = recent_states
        self._unscored: deque[_Waiting] = deque()
        self._singles: deque[_Waiting] = deque()
        self._slices: deque[_Waiting] = deque()
        self._arrived = threading.Event()
        self._closing = self._is_writing = self._is_waking = False
        self._scorer = ThreadPoolExecutor(1, thread_name_prefix="scoring")
        self.readiness = Readiness(database, self._arrived.set, timeout)
        self._writer = threading.Thread(target=self._write, name="decision-log", daemon=True)

    def start(self) -> None:
        self._writer.start()

    def close(self) -> None:
        """Commit what is waiting, and stop."""
        self._scorer.shutdown()
        self._closing = True
        self._arrived.set()
        self._writer.join(self._timeout)

    async def commit(self, submission: Submission) -> list[Answer]:
        """Return the submission's answers once they are durable."""
        is_slice = submission.in_batch
        waiting = len(self._slices) if is_slice else len(self._singles) + len(self._unscored)
        if waiting >= self._capacity:
            raise Unavailable("too many requests are waiting")
        loop = asyncio.get_running_loop()
        reply: asyncio.Future[list[Answer]] = loop.create_future()
        queue = self._slices if is_slice else self._unscored if self._is_writing else self._singles
        queue.append(_Waiting(submission, reply))
        if not self._is_waking:
            self._is_waking = True
            loop.call_soon(self._wake)  # once the loop has read the others that have arrived
        # The caller hears in time even if the writer hangs on a database that has gone silent.
        deadline = loop.call_later(self._timeout, _give_up, reply)
        try:
            return await reply
        finally:
            deadline.cancel()

    def _wake(self) -> None:
        self._is_waking = False
        if self._unscored:
            self._scorer.submit(self._score_ahead)
        if self._singles or self._slices:
            self._arrived.set()

    def _score_ahead(self) -> None:
        while group := _take(self._unscored):
            with suppress(Exception):  # the writer tries again, and finds the request that fails
                score_together([each.submission for each in group if not each.reply.done()])
            self._singles.extend(group)
            self._arrived.set()

    def _write(self) -> None:
        while not self._closing:
            self._is_writing = False
            self._arrived.wait()
            self._is_writing = True
            self._arrived.clear()
            while self._singles or self._slices or self.readiness.is_asked:
                group = self._next_group()
                try:
                    if group:
                        self._settle(group)
                    self.readiness.answer()
                except BaseException as error:  # nothing would start this thread again
                    log_failure("writing the decision log", error)
                    _reply(group, [Unavailable("the decision could not be logged") for _ in group])

    def _next_group(self) -> list[_Waiting]:
        """The single requests, and at most one slice, so that batches cannot crowd them out."""
        group = _take(self._singles)
        if self._slices:
            group.append(self._slices.popleft())
        return [waiting for waiting in group if not waiting.reply.done()]

    def _settle(self, group: list[_Waiting], *, last_try: bool = False) -> None:
        submissions = [waiting.submission for waiting in group]
        try:
            score_together(submissions)
            started = time.perf_counter()
            with self._database.writing() as connection:
                stored = store_together(connection, submissions)
                # Last, since waiting for the queue and for locks can take seconds.
                if self._withdraw_suspended(connection, submissions):
                    raise _Suspended
        except _Suspended:
            self._settle(group, last_try=last_try)
        except DatabaseUnavailable as error:
            self.readiness.note(committed=False)
            logger.warning("%d requests refused: %s: %s", len(group), error, error.cause)
            _reply(group, [Unavailable(str(error)) for _ in group])
        except Exception as error:
            # Halve the group until the request that fails stands alone. That one gets a second try,
            # since it may only have lost a race with its duplicate on another replica.
            if len(group) > 1:
                self._settle(group[: len(group) // 2])
                self._settle(group[len(group) // 2 :])
            elif last_try:
                _reply(group, [error])
            else:
                if isinstance(error, UnstorableText):
                    self._refuse_unstorable(submissions[0], str(error))
                self._settle(group, last_try=True)
        else:
            if stored.decisions:  # a commit of nothing succeeds on a full disk too
                self.readiness.note(committed=True)
            metrics.count_commit(stored.decisions, time.perf_counter() - started)
            _reply(group, stored.replies)

    def _withdraw_suspended(self, connection: Connection, submissions: list[Submission]) -> bool:
        """Have those of a model that is now suspended scored again. False if there are none."""
        states = self._recent_states() or {state.name: state for state in models.every(connection)}
        withdrawn = False
        for submission in submissions:
            state = states.get(submission.active.name)
            if state and state.suspended and not submission.active.suspended:
                submission.active = submission.active._replace(suspended=True)
                submission.outcomes, withdrawn = None, True
        return withdrawn

    def _refuse_unstorable(self, submission: Submission, why: str) -> None:
        """Only the items with such text fail, and the rest of their batch goes on."""
        outcomes = submission.outcomes or []
        for place, outcome in enumerate(outcomes):
            if isinstance(outcome, Decision):
                texts = {"reference": outcome.reference, "protected": outcome.protected}
                if not dictionary_of(submission.active.model):  # else they are stored as bytes
                    texts |= {"metadata": outcome.answer, "application": outcome.application}
                for field, text in texts.items():
                    if not self._database.can_store(text or ""):
                        outcomes[place] = (ErrorDetail(field, f"`{field}`: {why}"),)


def _take(queue: deque[_Waiting]) -> list[_Waiting]:
    return [queue.popleft() for _ in range(min(len(queue), _GROUP_REQUESTS))]


def _reply(group: list[_Waiting], replies: Sequence[list[Answer] | Exception]) -> None:
    """Wake the event loop once for the whole group."""

    def resolve() -> None:
        for (_, future), reply in zip(group, replies, strict=True):
            if future.done():
                continue
            if isinstance(reply, Exception):
                future.set_exception(reply)
            else:
                future.set_result(reply)

    if group:
        with suppress(RuntimeError):  # the loop has closed, and nobody waits
            group[0].reply.get_loop().call_soon_threadsafe(resolve)


def _give_up(reply: asyncio.Future[list[Answer]]) -> None:
    if not reply.done():
        reply.set_exception(Unavailable("the decision could not be logged in time"))
