"""The findings and the impact that stood when a version was approved: aggregates, as JSON."""

from sqlalchemy import Column, Connection, Integer, Table, Text, insert, select

from scorewright_service.store.schema import metadata

table = Table(
    "assessments",
    metadata,
    Column("model", Text, primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("assessment", Text, nullable=False),
)


def add(connection: Connection, model: str, version: int, assessment: str) -> None:
    row = {"model": model, "version": version, "assessment": assessment}
    connection.execute(insert(table), row)


def find(connection: Connection, model: str, version: int) -> str | None:
    query = select(table.c.assessment).where(table.c.model == model, table.c.version == version)
    found: str | None = connection.scalar(query)
    return found
