"""Who is calling, and what each role may do."""

import hashlib
from enum import StrEnum
from typing import NamedTuple

from scorewright_service.errors import Forbidden
from scorewright_service.identities import display_name, identity_of

# The history's name for whoever runs the command line. No key's name may hold brackets.
OPERATOR = "operator (command line)"

# Lets secret scanners, and people, tell a leaked key for what it is.
KEY_PREFIX = "sw_"


class Role(StrEnum):
    SCORER = "scorer"
    UNDERWRITER = "underwriter"
    AUDITOR = "auditor"
    EDITOR = "editor"
    APPROVER = "approver"
    METRICS = "metrics"
    ADMIN = "admin"


def allow(*roles: Role) -> frozenset[Role]:
    """Who may do something: these roles, and admins."""
    return frozenset({*roles, Role.ADMIN})


EVERYONE = allow(*Role) - {Role.METRICS}  # a scraper reads its one route, and nothing else
ADMINS = allow()
SCORERS = allow(Role.SCORER)
UNDERWRITERS = allow(Role.UNDERWRITER)
AUDITORS = allow(Role.AUDITOR)
EDITORS = allow(Role.EDITOR)
APPROVERS = allow(Role.APPROVER)
SEARCHERS = AUDITORS | UNDERWRITERS  # of the decision log
DECISION_READERS = SEARCHERS | SCORERS
ASSESSORS = EDITORS | APPROVERS  # they try out drafts and versions
MODEL_READERS = ASSESSORS | AUDITORS  # of versions, their history, jobs and monitoring


class Caller(NamedTuple):
    """Whoever holds a valid key, token or session.

    `name` is what records store. It can change, so `identities.py` says when two are one caller.
    """

    name: str
    roles: frozenset[Role]
    key_id: str | None = None  # none after single sign-on

    @property
    def identity(self) -> str:
        return identity_of(self.name)

    @property
    def display_name(self) -> str:
        return display_name(self.name)

    @property
    def role_names(self) -> str:
        return ", ".join(role for role in Role if role in self.roles)

    def is_named(self, recorded: str) -> bool:
        """Whether a record's name is this caller's, now or before a change of name."""
        return identity_of(recorded) == self.identity

    def may(self, roles: frozenset[Role]) -> bool:
        return not self.roles.isdisjoint(roles)

    def require(self, roles: frozenset[Role]) -> None:
        if not self.may(roles):
            needed = " or ".join(role for role in Role if role in roles)
            raise Forbidden(f"this needs the role {needed}; you have {self.role_names or 'none'}")


def hash_key(key: str) -> str:
    """A key is 256 random bits, so a slow password hash would add nothing."""
    return hashlib.sha256(key.encode()).hexdigest()
