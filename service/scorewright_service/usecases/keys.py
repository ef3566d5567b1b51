"""Making and revoking API keys, which only the operator does."""

import re
import secrets
from datetime import datetime

from scorewright.errors import ScorewrightError
from scorewright_service.access import KEY_PREFIX, OPERATOR, Role, hash_key
from scorewright_service.errors import NotFound
from scorewright_service.store import history, keys
from scorewright_service.store.database import Database
from scorewright_service.store.schema import now

# Enough for a person's name or an email address, and nothing that hides in a listing.
_NAME = re.compile(r"\w[\w .@'+-]{0,99}(?<! )")


def create_key(
    database: Database, name: str, role: Role, expires_at: datetime | None = None
) -> str:
    """Return a new key. It is stored hashed, so this is the only time that anyone sees it."""
    if not _NAME.fullmatch(name):
        raise ScorewrightError(
            "a key's name is up to 100 letters, digits, inner spaces and . @ ' + - _, "
            "and starts with a letter or digit"
        )
    if expires_at and expires_at <= now():
        raise ScorewrightError("a key's expiry must be in the future")
    secret = KEY_PREFIX + secrets.token_hex(32)
    key = keys.Key(
        secrets.token_hex(6), name, role.value, hash_key(secret), now(), None, expires_at
    )
    expiry = {"expires_at": expires_at.isoformat()} if expires_at else {}
    with database.writing() as connection:
        keys.add(connection, key)
        history.record(
            connection, OPERATOR, "key_created", id=key.id, name=name, role=key.role, **expiry
        )
    return secret


def revoke_keys(database: Database, name_or_id: str) -> list[keys.Key]:
    """Revoke one key by its id, or every key of a name."""
    with database.writing() as connection:
        revoked = keys.revoke(connection, name_or_id)
        for key in revoked:
            history.record(
                connection, OPERATOR, "key_revoked", id=key.id, name=key.name, role=key.role
            )
    if not revoked:
        raise NotFound("no valid key has that name or id; `scorewright keys list` shows them")
    return revoked
