"""Filling a decision log without HTTP."""

import random
from datetime import UTC, date, datetime, timedelta

from scorewright_service.access import Caller, Role
from scorewright_service.fields import VersionPeriod
from scorewright_service.runtime.live_models import ActiveModel
from scorewright_service.runtime.storing import store_together
from scorewright_service.runtime.submission import Item, Submission, score_together

ADMIN = Caller("admin", frozenset({Role.ADMIN}))
START = datetime(2026, 3, 1, tzinfo=UTC)
DAY = date(2026, 9, 30)

APPROVED = {"income": 190, "amount": 800, "home": "owner"}
REFERRED = APPROVED | {"home": "boat"}
DECLINED = APPROVED | {"amount": 20_000}


def on_day(days):
    return START + timedelta(days=days)


def period(since=None, until=None):
    """Of version 1."""
    return VersionPeriod.model_construct(version=1, since=since, until=until)


def applicants(count, seed=0):
    """Items that get every kind of decision."""
    draw = random.Random(seed)
    return [
        Item(
            {
                "income": round(draw.uniform(0, 300), 2),
                "amount": draw.randrange(17_000),
                "home": draw.choice(["owner", "owner", "rent", "False", "boat"]),
            },
            f"A-{seed}-{number:05}",
            {"sex": draw.choice("fm")},
        )
        for number in range(count)
    ]


def log(
    service, items, at=None, *, version=1, caller="scorer", suspended=False, idempotency_key=None
):
    """Score and store the items, and return their decisions."""
    active = ActiveModel("loan", version, service.models.version("loan", version), suspended)
    submission = Submission(active, caller, items, idempotency_key, in_batch=True)
    score_together([submission], at)
    with service.database.writing() as connection:
        return store_together(connection, [submission]).decisions
