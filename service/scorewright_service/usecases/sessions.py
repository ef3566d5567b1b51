"""Exchanging a key for a session, which any worker can then look up."""

import secrets
from datetime import timedelta

from scorewright_service.access import EVERYONE, Caller, hash_key
from scorewright_service.errors import Unauthenticated
from scorewright_service.runtime.live_keys import holder_of
from scorewright_service.runtime.service import Service
from scorewright_service.store import sessions
from scorewright_service.store.schema import now

# A working day, so that a browser left open is signed out by the morning.
LIFETIME = timedelta(hours=10)


def new_token() -> str:
    return secrets.token_hex(32)


def begin_session(service: Service, caller: Caller) -> str:
    """Return the token that stands for the caller's key from now on."""
    caller.require(EVERYONE)
    token = new_token()
    with service.database.writing() as connection:
        sessions.remove_expired(connection)
        sessions.add(connection, hash_key(token), caller.key_id, now() + LIFETIME)
    return token


def session_holder(service: Service, token: str) -> Caller:
    key = service.database.read(sessions.key_of, hash_key(token))
    if key is None:
        raise Unauthenticated("you are signed out; copy anything that you typed, and sign in again")
    return holder_of(key)


def end_session(service: Service, token: str) -> None:
    with service.database.writing() as connection:
        sessions.remove(connection, hash_key(token))
