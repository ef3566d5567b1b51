"""This worker's copy of what the OpenID Connect issuer publishes: its endpoints and its keys."""

import asyncio
import ssl
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, NamedTuple

import httpx
import msgspec
from joserfc.errors import InvalidKeyIdError, JoseError
from joserfc.jwk import Key, KeySet

from scorewright_service.errors import Unauthenticated, Unavailable, log_failure, logger
from scorewright_service.settings import private_url

# All in seconds. A key that the issuer withdraws is trusted for this much longer.
REFRESH = 300.0
# Between two fetches, however many tokens name a key that we do not know.
PAUSE = 5.0
# Outlasts any token from before an outage, yet a worker that is cut off does not trust for ever.
MAX_AGE = 24 * 3600.0
TIMEOUT = 5.0

UNREACHABLE = "the identity provider cannot be reached; keys still work"


class Metadata(msgspec.Struct, frozen=True):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str


class Published(NamedTuple):
    metadata: Metadata
    keys: KeySet
    fetched_at: float


class Issuer:
    """Only its own thread fetches, so a silent issuer holds up neither a start nor other work."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.http_options: dict[str, Any] = {
            "timeout": TIMEOUT,
            "verify": ssl.create_default_context(),  # the system's, with a bank's own authority
            "trust_env": url.startswith("https:"),  # plain HTTP never goes through a proxy
        }
        self._published: Published | None = None
        self._failing = False
        self._latest_fetch = self._next_fetch = _awaited()
        self._wanted, self._stop = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._follow, name="read the issuer", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._wanted.set()

    @property
    def keys(self) -> KeySet | None:
        """The same object for as long as the issuer publishes the same keys."""
        known = self._published
        return known.keys if known and time.monotonic() - known.fetched_at < MAX_AGE else None

    async def metadata(self) -> Metadata:
        if self._published is None:
            await _wait(self._latest_fetch)
        if self._published is None or self._failing:
            raise Unavailable(UNREACHABLE)
        return self._published.metadata

    async def key(self, id: str | None) -> tuple[KeySet, Key]:
        """The key and its set. One that we do not know may be new, so we ask for it and wait."""
        fetches = [self._latest_fetch, self._next_fetch]  # the first may have begun too early
        while True:
            if keys := self.keys:
                with suppress(InvalidKeyIdError):
                    return keys, keys.get_by_kid(id)
            if self._failing:
                raise Unavailable(UNREACHABLE)
            if not fetches:
                raise Unauthenticated("the token is not signed with any key of the issuer")
            fetch = fetches.pop(0)
            if fetch is self._next_fetch:
                self._wanted.set()
            await _wait(fetch)

    def _follow(self) -> None:
        while not self._stop.is_set():
            self._latest_fetch, self._next_fetch = self._next_fetch, _awaited()
            self._refresh()
            self._latest_fetch.set_result(None)
            self._stop.wait(PAUSE)
            if not self._failing:
                self._wanted.wait(REFRESH - PAUSE)
            self._wanted.clear()

    def _refresh(self) -> None:
        try:
            self._published = self._fetch()
        except Exception as error:
            if not self._failing:  # an outage is logged once
                _report(error)
            self._failing = True
        else:
            self._failing = False

    def _fetch(self) -> Published:
        discovery = self.url.removesuffix("/") + "/.well-known/openid-configuration"
        with httpx.Client(**self.http_options) as client:
            described = client.get(discovery).raise_for_status().content
            metadata = msgspec.json.decode(described, type=Metadata)
            if metadata.issuer != self.url:
                raise ValueError(f"it calls itself {metadata.issuer}, and not {self.url}")
            for address in msgspec.structs.astuple(metadata):
                private_url(address)
            keys = KeySet.import_key_set(client.get(metadata.jwks_uri).raise_for_status().json())
        known = self.keys
        return Published(metadata, known if known and known == keys else keys, time.monotonic())


def _awaited() -> Future[None]:
    fetch: Future[None] = Future()
    fetch.set_running_or_notify_cancel()  # so a request that gives up cancels it for no other
    return fetch


async def _wait(fetch: Future[None]) -> None:
    try:
        await asyncio.wait_for(asyncio.wrap_future(fetch), PAUSE + TIMEOUT)
    except TimeoutError:
        raise Unavailable(UNREACHABLE) from None


def _report(error: Exception) -> None:
    if isinstance(error, httpx.HTTPError | JoseError | ValueError | msgspec.DecodeError):
        logger.warning("cannot read the issuer's keys: %s: %s", type(error).__name__, error)
    else:
        log_failure("reading the issuer's keys", error)
