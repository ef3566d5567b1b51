"""Delivering events to receivers, each on a thread of its own and from one worker at a time.

A delivery stays queued until its receiver has taken it. So a crash, a lost lease or a wrong clock
can repeat or delay one, but never lose it.
"""

import asyncio
import random
import secrets
import threading
import time
from datetime import datetime, timedelta
from typing import Any

from scorewright_service.errors import Unavailable, log_failure, logger
from scorewright_service.runtime.periodic import Periodic
from scorewright_service.runtime.webhook_requests import Failure, post
from scorewright_service.store import events, webhooks
from scorewright_service.store.database import Database
from scorewright_service.store.schema import now
from scorewright_service.store.webhooks import Delivery, Receiver

_INTERVAL = 0.25

# How long a killed worker keeps the others from its receivers. A live one renews it.
_LEASE = timedelta(seconds=6)

# A round's results share one commit, which on SQLite scoring waits for. A crash repeats a round.
_ROUND_EVENTS = 100
_ROUND_SECONDS = 1.0

FIRST_PAUSE_SECONDS = 1.0
# A receiver that is down gets one attempt in all for each pause, so its pauses can stay short.
_LONGEST_PAUSE_SECONDS = 60.0
_LONGEST_REFUSAL_SECONDS = 900.0
_LONGEST_RETRY_AFTER = 3600

# After so many failures in a row, the event itself may be what makes the receiver hang or crash.
_FAILURES_BEFORE_NEXT_EVENT = 4


class Webhooks(Periodic):
    def __init__(self, database: Database, *, timeout: float) -> None:
        super().__init__("deliver webhooks", self._tick, _INTERVAL, timeout)
        self._database = database
        self._senders: list[_Sender] = []

    def close(self) -> None:
        """Wait a moment for answers under way. What has none by then is sent again."""
        super().close()
        deadline = time.monotonic() + _ROUND_SECONDS
        for sender in self._senders:
            sender.join(max(deadline - time.monotonic(), 0))

    def _tick(self) -> None:
        self._senders = [sender for sender in self._senders if sender.is_alive()]
        for sender in self._senders:
            sender.renew_lease()
        busy = {sender.receiver.name for sender in self._senders}
        for name in set(self._database.read(webhooks.due_receivers)) - busy:
            with self._database.writing() as connection:
                leased = webhooks.take_lease(connection, name, secrets.token_hex(8), now() + _LEASE)
            if leased:
                sender = _Sender(self._database, leased, self._stop)
                sender.start()
                self._senders.append(sender)


class _Sender(threading.Thread):
    """Sends what is due to a leased receiver, until nothing is or the receiver is down."""

    def __init__(self, database: Database, receiver: Receiver, stopping: threading.Event) -> None:
        super().__init__(name=f"webhooks for {receiver.name}", daemon=True)
        self.receiver = receiver
        self._database = database
        self._stopping = stopping
        self._failures, self._error = receiver.failures, receiver.error
        self._renewed_at = time.monotonic()

    def renew_lease(self) -> None:
        if time.monotonic() - self._renewed_at > _LEASE.total_seconds() / 3:
            with self._database.writing() as connection:
                webhooks.change_leased(connection, self.receiver, due_at=now() + _LEASE)
            self._renewed_at = time.monotonic()

    def run(self) -> None:
        try:
            while self._record(asyncio.run(self._send_round())):
                pass
        except Unavailable:
            pass  # `Webhooks` reports the outage, and the lease runs out
        except Exception as error:
            log_failure(f"delivering webhooks to {self.receiver.name}", error)

    async def _send_round(self) -> dict[Delivery, Failure | None]:
        with self._database.reading() as connection:
            due = webhooks.due_deliveries(connection, self.receiver.name, _ROUND_EVENTS)
            found = events.find_all(connection, [delivery.event_id for delivery in due])
        results: dict[Delivery, Failure | None] = {}
        deadline = time.monotonic() + _ROUND_SECONDS
        for delivery in due:
            if self._stopping.is_set() or time.monotonic() > deadline:
                break
            failure = await post(self.receiver.url, self.receiver.secret, found[delivery.event_id])
            results[delivery] = failure
            if failure and failure.kind != "refused":
                break
        return results

    def _record(self, results: dict[Delivery, Failure | None]) -> bool:
        """Store a round's results, and say whether to go on."""
        name, delivered, postponed = self.receiver.name, [], {}
        state: dict[str, Any] = {} if results else {"lease": None, "due_at": now()}
        for (id, refusals), failure in results.items():
            is_down = failure and failure.kind != "refused"
            self._failures = self._failures + 1 if is_down else 0
            if failure is None:
                delivered.append(id)
                state["delivered_at"] = now()
                continue
            self._report(failure)
            is_suspect = failure.kind == "silent" and self._failures >= _FAILURES_BEFORE_NEXT_EVENT
            if is_suspect or not is_down:
                postponed[id] = _back_off(refusals, _LONGEST_REFUSAL_SECONDS, failure)
            if is_down:
                again = _back_off(self._failures - 1, _LONGEST_PAUSE_SECONDS, failure)
                state |= {"lease": None, "due_at": None if failure.kind == "gone" else again}
        with self._database.writing() as connection:
            state |= {"failures": self._failures, "error": self._error}
            is_ours = webhooks.change_leased(connection, self.receiver, **state)
            webhooks.mark_delivered(connection, name, delivered)
            for id, due_at in postponed.items() if is_ours else ():
                webhooks.postpone(connection, name, id, due_at)
            if delivered and not webhooks.has_backlog(connection, name):
                self._error = None
                webhooks.change_leased(connection, self.receiver, error=None)
        return is_ours and "lease" not in state

    def _report(self, failure: Failure) -> None:
        if failure.message != self._error:  # an outage is logged once, not at every attempt
            logger.warning("the receiver %s failed: %s", self.receiver.name, failure.message)
        self._error = failure.message


def _back_off(earlier_failures: int, longest: float, failure: Failure) -> datetime:
    """The pause doubles each time. Jitter keeps the retries of many events apart."""
    pause = min(FIRST_PAUSE_SECONDS * 2 ** min(earlier_failures, 20), longest)
    asked = min(failure.retry_after, _LONGEST_RETRY_AFTER)
    return now() + timedelta(seconds=max(pause * random.uniform(0.8, 1), asked))
