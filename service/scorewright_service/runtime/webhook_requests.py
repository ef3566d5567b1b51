"""One attempt to deliver an event, under the Standard Webhooks specification."""

import asyncio
import base64
import hmac
import secrets
import ssl
import time
from functools import cache
from typing import Literal, NamedTuple

import httpx
import msgspec

from scorewright_service.store.decisions import RELEASE
from scorewright_service.store.events import Event

_SECRET_PREFIX = "whsec_"

# For the whole exchange, so that a trickle of bytes cannot prolong it. The least that the
# specification advises.
TIMEOUT_SECONDS = 15.0

_OVERLOADED = {408, 429, 502, 503, 504}
_GONE = 410


class Failure(NamedTuple):
    """`down` concerns the receiver, and `refused` only this event. `silent` may be either."""

    kind: Literal["down", "silent", "refused", "gone"]
    message: str
    retry_after: int = 0


def new_secret() -> str:
    return _SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


async def post(url: str, secret: str, event: Event) -> Failure | None:
    """A bare transport follows no redirect, uses no proxy, and logs no URL."""
    request = _signed(url, secret, event)
    try:
        async with (
            httpx.AsyncHTTPTransport(verify=_trusted()) as transport,
            asyncio.timeout(TIMEOUT_SECONDS),
        ):
            response = await transport.handle_async_request(request)
            await response.aclose()  # unread: the body could be of any size
    except httpx.ConnectError as error:
        return Failure("down", f"cannot connect: {error}")
    except TimeoutError:
        return Failure("silent", f"no answer in {TIMEOUT_SECONDS:g} s")
    except (httpx.TransportError, OSError):
        return Failure("silent", "the connection ended without a valid answer")
    return None if response.is_success else _failure(response)


@cache
def _trusted() -> ssl.SSLContext:
    """The system's certificates, where a bank keeps its own authority."""
    return ssl.create_default_context()


def _signed(url: str, secret: str, event: Event) -> httpx.Request:
    # The feed's item, and its time again under the specification's name.
    body = msgspec.json.encode(msgspec.structs.asdict(event) | {"timestamp": event.at})
    sent_at = str(int(time.time()))
    key = base64.b64decode(secret.removeprefix(_SECRET_PREFIX))
    signature = hmac.digest(key, f"{event.id}.{sent_at}.".encode() + body, "sha256")
    headers = {
        "content-type": "application/json",
        "user-agent": f"Scorewright/{RELEASE}",
        "webhook-id": event.id,
        "webhook-timestamp": sent_at,
        "webhook-signature": "v1," + base64.b64encode(signature).decode(),
    }
    return httpx.Request("POST", url, headers=headers, content=body)


def _failure(response: httpx.Response) -> Failure:
    status, wait = response.status_code, response.headers.get("retry-after", "")
    message = f"HTTP {status}" + ("; redirects are not followed" if response.is_redirect else "")
    seconds = int(wait) if wait.isdecimal() and len(wait) < 10 else 0
    if status == _GONE:
        return Failure("gone", message)
    return Failure("down" if status in _OVERLOADED else "refused", message, seconds)
