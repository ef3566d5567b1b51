"""Who changed what, and when. Triggers refuse updates and deletions: put no applicant data here."""

from sqlalchemy import JSON, Column, Connection, Index, Integer, Table, Text, insert

from scorewright_service.store.schema import UtcTime, metadata, now

table = Table(
    "history",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", UtcTime, nullable=False),
    Column("actor", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("model", Text),
    Column("details", JSON, nullable=False),
    Index(None, "model", "id"),
)


def record(
    connection: Connection, actor: str, action: str, /, model: str | None = None, **details: object
) -> None:
    """Call this in the transaction that makes the change, so that both happen or neither."""
    entry = {"at": now(), "actor": actor, "action": action, "model": model, "details": details}
    connection.execute(insert(table), entry)
