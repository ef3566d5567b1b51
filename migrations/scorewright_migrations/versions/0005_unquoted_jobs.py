"""Take the cells that earlier releases quoted out of jobs' messages and summaries."""

import re
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

JOBS = sa.table("jobs", sa.column("id"), sa.column("message"), sa.column("summary", sa.JSON))

# A list of an outcome's values, each with its count of rows. It goes if any count is under five.
OUTCOMES = re.compile(r"(` holds |neither good nor bad: )(`.* of the rows\))", re.DOTALL)
RARE = re.compile(r"` \([1-4] of the rows\)")
WORDS = re.compile(r"(holds words among its numbers, now special codes): .*")


def upgrade() -> None:
    connection = op.get_bind()
    for id in connection.scalars(sa.select(JOBS.c.id)).all():
        job = connection.execute(sa.select(JOBS).where(JOBS.c.id == id)).one()
        for column in ("message", "summary"):
            if (cleaned := _cleaned(stored := getattr(job, column))) != stored:
                connection.execute(sa.update(JOBS).where(JOBS.c.id == id).values({column: cleaned}))


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {_cleaned(key): _cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    if not isinstance(value, str):
        return value
    if RARE.search(value):
        value = OUTCOMES.sub(r"\1values that are no longer quoted", value)
    return WORDS.sub(r"\1", value)
