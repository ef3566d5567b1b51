"""Exchanging a key or a single sign-on for a session, which any worker can then look up."""

import secrets
from datetime import timedelta

from scorewright_service.access import EVERYONE, OPERATOR, Caller, hash_key
from scorewright_service.errors import Forbidden, NotFound, Unauthenticated
from scorewright_service.identities import names_of
from scorewright_service.runtime.live_keys import holder_of
from scorewright_service.runtime.service import Service
from scorewright_service.runtime.tokens import Person, caller_of
from scorewright_service.store import history, sessions
from scorewright_service.store.database import Database
from scorewright_service.store.schema import now

# A working day, so that a browser left open is signed out by the morning.
LIFETIME = timedelta(hours=10)


def new_token() -> str:
    return secrets.token_hex(32)


def begin_session(service: Service, caller: Caller) -> str:
    """Return the token that stands for the caller's key from now on."""
    caller.require(EVERYONE)
    assert caller.key_id
    token = new_token()
    with service.database.writing() as connection:
        sessions.remove_expired(connection)
        sessions.add(connection, hash_key(token), caller.key_id, now() + LIFETIME)
    return token


def begin_signed_on_session(service: Service, person: Person) -> str:
    """The history notes whom the recorded name stands for, and what the issuer said of them."""
    settings, token = service.settings, new_token()
    caller = caller_of(settings, person.name, person.claimed)
    if not caller.may(EVERYONE):
        raise Forbidden(
            f"you are known as {caller.display_name}, but nothing in your claim "
            f"`{settings.oidc_roles_claim}` gives you a role in this console"
        )
    issuer, lifetime = settings.oidc_issuer, timedelta(minutes=settings.oidc_session_minutes)
    expires_at = now() + lifetime
    session = sessions.SignedOn(hash_key(token), issuer, person.name, person.claimed, expires_at)
    details = {"issuer": issuer, "subject": person.subject, "roles": sorted(caller.roles)}
    with service.database.writing() as connection:
        sessions.remove_expired(connection)
        sessions.add_signed_on(connection, session)
        history.record(connection, person.name, "signed_on", None, **details)
    return token


def session_holder(service: Service, token: str) -> Caller:
    settings, token_hash = service.settings, hash_key(token)
    with service.database.reading() as connection:
        if key := sessions.key_of(connection, token_hash):
            return holder_of(key)
        session = sessions.find_signed_on(connection, token_hash)
    if session and session.issuer == settings.oidc_issuer and settings.oidc_client_id:
        caller = caller_of(settings, session.name, session.claimed)
        if caller.may(EVERYONE):
            return caller
    raise Unauthenticated("you are signed out; copy anything that you typed, and sign in again")


def end_session(service: Service, token: str) -> None:
    with service.database.writing() as connection:
        sessions.remove(connection, hash_key(token))


def end_sessions_of(database: Database, name: str) -> list[str]:
    """End a person's sessions, those under an earlier name too. Return the names."""
    with database.writing() as connection:
        found = sessions.every_signed_on(connection)
        names = sorted(names_of(name, [session.name for session in found]))
        if not names:
            raise NotFound(
                "nobody of that name is signed on; `scorewright sessions list` shows who is"
            )
        for session in found:
            if session.name in names:
                sessions.remove(connection, session.token_hash)
        history.record(connection, OPERATOR, "sessions_ended", names=names)
    return names
