"""Bodies and answers in transit, and the room that they share. For the event loop alone."""

import time
from collections.abc import Callable

from scorewright.errors import ScorewrightError
from scorewright_service.errors import Unavailable

# Half a megabit a second. The largest upload then takes a little over an hour.
MIN_BYTES_PER_SECOND = 64 * 2**10


class Transfer:
    """One direction of a connection, and how far its client is behind the least rate."""

    __slots__ = ("_on_time_at", "cut_off", "refusal")

    def __init__(self, cut_off: Callable[[ScorewrightError], None]) -> None:
        self.cut_off = cut_off
        self.restart()

    def restart(self) -> None:
        self.refusal: ScorewrightError | None = None
        self.excuse()

    def excuse(self) -> None:
        """Nothing is waiting for the client."""
        self._on_time_at = time.monotonic()

    def advance(self, size: int) -> None:
        """Being ahead earns nothing, so a fast start buys no time to stall in."""
        self._on_time_at = min(time.monotonic(), self._on_time_at + size / MIN_BYTES_PER_SECOND)

    @property
    def lag(self) -> float:
        return time.monotonic() - self._on_time_at


class Room:
    """When it is full, the slowest give way: refusing newcomers would let them block everyone.

    A transfer that is less than `patience` seconds behind keeps its share.
    """

    def __init__(self, capacity: int, patience: float, refusal: str) -> None:
        self._capacity = capacity
        self._patience = patience
        self._refusal = refusal
        self._shares: dict[Transfer, int] = {}
        self._used = 0

    def hold(self, transfer: Transfer, share: int) -> None:
        """Set the transfer's share, even if nobody can give way to it."""
        self.release(transfer)
        self._make_room(share, max(self._patience, transfer.lag))
        self._shares[transfer] = share
        self._used += share

    def admit(self, transfer: Transfer, share: int) -> None:
        """Set the transfer's share, or refuse it."""
        self.hold(transfer, share)
        if self._used > self._capacity:
            self.release(transfer)
            raise Unavailable(self._refusal)

    def release(self, transfer: Transfer) -> None:
        self._used -= self._shares.pop(transfer, 0)

    def refuse_if_overrun(self) -> None:
        """Before work that will need room: those who keep up hold twice the capacity already."""
        self._make_room(0, self._patience)
        if self._used > 2 * self._capacity:
            raise Unavailable(self._refusal)

    def _make_room(self, share: int, patience: float) -> None:
        while self._shares and self._used + share > self._capacity:
            slowest = max(self._shares, key=lambda transfer: transfer.lag)
            if slowest.lag < patience:
                return
            self.release(slowest)
            slowest.cut_off(Unavailable(self._refusal))


class Transfers:
    def __init__(self, max_body_bytes: int) -> None:
        self.bodies = Room(4 * max_body_bytes, 0, "too many bodies are arriving")
        # Each holds one of the worker's forty threads, and about a megabyte.
        self.uploads = Room(16, 2, "too many uploads are in progress")
        # Three of the largest. Their decisions are made, so a reader that hesitates is spared.
        self.answers = Room(64 * 2**20, 3, "too many answers are waiting to be read")
