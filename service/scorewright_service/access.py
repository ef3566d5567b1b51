"""Who is calling, and what each role may do."""

import hashlib
from enum import StrEnum
from typing import NamedTuple

from scorewright_service.errors import Forbidden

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
    """The holder of a valid key. The name is the identity: two keys of one name are one person."""

    name: str
    role: Role
    key_id: str

    def require(self, roles: frozenset[Role]) -> None:
        if self.role not in roles:
            needed = " or ".join(role for role in Role if role in roles)
            raise Forbidden(f"this needs the role {needed}; the key has the role {self.role}")


def hash_key(key: str) -> str:
    """A key is 256 random bits, so a slow password hash would add nothing."""
    return hashlib.sha256(key.encode()).hexdigest()
