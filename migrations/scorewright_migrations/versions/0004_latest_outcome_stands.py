"""Mark the outcomes of granted loans, and bring back those that an older one had replaced."""

from collections import defaultdict
from datetime import UTC, date, timedelta
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

FIELDS: dict[str, sa.types.TypeEngine[Any]] = {
    "defaulted": sa.Boolean(),
    "observed_on": sa.Date(),
    "recorded_by": sa.Text(),
    "recorded_at": sa.DateTime(timezone=True),
}

_AT_ONCE = 1_000


def _table(name: str, *keys: str) -> sa.TableClause:
    fields = (sa.column(field, kind) for field, kind in FIELDS.items())
    return sa.table(name, *map(sa.column, keys), *fields)


current = _table("outcomes", "decision_id")
corrected = _table("corrected_outcomes", "id", "decision_id")


def upgrade() -> None:
    _mark_granted()
    _restore_latest()


def _mark_granted() -> None:
    op.drop_index("ix_outcomes_counted", "outcomes")
    granted = sa.Column("granted", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("outcomes", granted)
    op.execute(
        "UPDATE outcomes SET granted = TRUE WHERE 'approve' = COALESCE("
        "(SELECT decision FROM reviews WHERE reviews.decision_id = outcomes.decision_id), "
        "(SELECT decision FROM decisions WHERE decisions.id = outcomes.decision_id))"
    )
    if op.get_bind().dialect.name == "postgresql":
        # A replica that is not upgraded yet then fails to record an outcome, and misfiles none.
        op.alter_column("outcomes", "granted", server_default=None)
    counted = ["model", "version", "decision_id", "score", "defaulted", "granted"]
    op.create_index("ix_outcomes_counted", "outcomes", counted)


def _restore_latest() -> None:
    connection = op.get_bind()
    ids = connection.scalars(sa.select(corrected.c.decision_id).distinct()).all()
    for start in range(0, len(ids), _AT_ONCE):
        some, sent = ids[start : start + _AT_ONCE], defaultdict(list)
        for query in (
            sa.select(corrected).where(corrected.c.decision_id.in_(some)).order_by(corrected.c.id),
            sa.select(current).where(current.c.decision_id.in_(some)),
        ):
            for row in connection.execute(query):
                sent[row.decision_id].append(row)
        for rows in sent.values():
            if (right := _standing(rows)) is not rows[-1]:
                theirs = sa.update(current).where(current.c.decision_id == right.decision_id)
                connection.execute(theirs.values(_fields(right)))
                its_place = sa.update(corrected).where(corrected.c.id == right.id)
                connection.execute(its_place.values(_fields(rows[-1])))


def _standing(rows: list[sa.Row[Any]]) -> sa.Row[Any]:
    """The latest observed, of rows in the order sent.

    A date that was in the future says nothing of order. Such a row gives way to the next that is
    not outdated, and never replaces a well dated one unless it reports a default.
    """
    stands, latest = rows[0], date.min
    for row in rows:
        if _was_future(row):
            if row.defaulted or (latest == date.min and row.observed_on >= stands.observed_on):
                stands = row
        elif row.observed_on >= latest:
            stands, latest = row, row.observed_on
    return stands


def _was_future(row: sa.Row[Any]) -> bool:
    sent = row.recorded_at.astimezone(UTC) if row.recorded_at.tzinfo else row.recorded_at
    return bool(row.observed_on > sent.date() + timedelta(days=1))  # a day, for time zones


def _fields(row: sa.Row[Any]) -> dict[str, Any]:
    return {field: getattr(row, field) for field in FIELDS}
