"""Finding out whether a decision can be committed, without leaving one in the log."""

import secrets

from sqlalchemy import Column, Connection, Integer, Table, Text, update

from scorewright_service.store import decisions
from scorewright_service.store.decisions import Decision
from scorewright_service.store.schema import metadata, now

# On PostgreSQL each stand-in leaves a dead row of under 2 KB for autovacuum.
# One row. SQLite sends nothing to the disk for what is rolled back, so this takes the same room.
table = Table(
    "probes",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("filler", Text, nullable=False),
)

_ANSWER_BYTES = 1500


def write(connection: Connection, count: int) -> None:
    """Insert so many stand-ins for decisions, take them back, and leave something to commit."""
    moment = now()
    filler = secrets.token_hex(_ANSWER_BYTES // 2)  # random, so that it is not compressed
    unset = (None,) * 5
    stand_ins = [
        Decision(id, moment, "", 0, "", False, "refer", None, None, 0.0, *unset, filler)
        for id in decisions.new_ids(moment, count)
    ]
    with connection.begin_nested() as savepoint:
        decisions.add_all(connection, stand_ins)
        savepoint.rollback()
    room = filler * count if connection.dialect.name == "sqlite" else ""
    connection.execute(update(table).values(filler=room))
