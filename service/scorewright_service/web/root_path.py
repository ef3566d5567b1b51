"""The path prefix under which a proxy serves us, which ASGI calls the root path."""

from contextvars import ContextVar

from starlette.types import Scope

from scorewright_service.errors import Malformed
from scorewright_service.settings import plain_path
from scorewright_service.web.requests import header

current = ContextVar("root_path", default="")


def prefixed(path: str) -> str:
    """One of our paths, as the client of the current request must ask for it."""
    return current.get() + path


def apply(scope: Scope, configured: str) -> None:
    """Give the request the form that ASGI expects: a path that starts with its root path."""
    prefix = configured or _forwarded(scope)
    current.set(prefix)
    scope["root_path"] = prefix
    # Some load balancers cannot remove a prefix. One that names it in the header has done so.
    if not (configured and f"{scope['path']}/".startswith(f"{prefix}/")):
        scope["path"] = prefix + scope["path"]
        scope["raw_path"] = prefix.encode() + scope["raw_path"]
    elif scope["path"] == prefix:
        scope["path"] += "/"


def _forwarded(scope: Scope) -> str:
    """Safe to take from anyone: it changes only the links in the sender's own answer."""
    try:
        return plain_path(header(scope, b"x-forwarded-prefix") or "")
    except ValueError as error:
        raise Malformed(f"the header `X-Forwarded-Prefix` {error}") from None
