"""This worker's view of the valid keys, and each key's rate."""

import asyncio
import time

from scorewright_service.access import KEY_PREFIX, Caller, Role, hash_key
from scorewright_service.errors import TooFrequent, Unauthenticated, Unavailable
from scorewright_service.runtime.poller import Poller
from scorewright_service.store import keys
from scorewright_service.store.database import Database


class LiveKeys:
    def __init__(self, database: Database, *, rate: int, timeout: float) -> None:
        self.poller = Poller("keys", self._refresh, timeout)
        self._database = database
        self._rate = rate
        self._by_hash: dict[str, Caller] = {}
        self._allowances: dict[str, tuple[float, float]] = {}

    async def authenticate(self, key: str) -> Caller:
        """Find the key's holder, and count the request against the key's rate."""
        if not self.poller.is_current:  # the key may have been revoked meanwhile
            raise Unavailable("the database is unavailable")
        key_hash = hash_key(key)
        if key_hash not in self._by_hash and key.startswith(KEY_PREFIX):
            await asyncio.to_thread(self.poller.catch_up)  # it may have been made a moment ago
        caller = self._by_hash.get(key_hash)
        if caller is None:
            raise Unauthenticated("the key is unknown, expired or revoked")
        self.count_request(caller)
        return caller

    def count_request(self, caller: Caller) -> None:
        """A token bucket that holds one second's requests."""
        counted, moment = caller.key_id or caller.identity, time.monotonic()
        allowance, since = self._allowances.get(counted, (self._rate, moment))
        allowance = min(self._rate, allowance + (moment - since) * self._rate)
        if allowance < 1:
            raise TooFrequent(f"a caller may make at most {self._rate} requests a second")
        self._allowances[counted] = allowance - 1, moment

    def _refresh(self) -> None:
        self._by_hash = {key.key_hash: holder_of(key) for key in self._database.read(keys.valid)}


def holder_of(key: keys.Key) -> Caller:
    return Caller(key.name, frozenset({Role(key.role)}), key.id)
