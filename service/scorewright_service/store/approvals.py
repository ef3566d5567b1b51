"""Every approval of a version, with what its approver went by. Triggers refuse changes."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

import msgspec
from sqlalchemy import Column, Connection, Index, Integer, Table, Text, insert, select

from scorewright_service.store import digests
from scorewright_service.store.schema import UtcTime, metadata

table = Table(
    "approvals",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("model", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("approved_by", Text, nullable=False),
    Column("approved_at", UtcTime, nullable=False),
    Column("compared_with", Integer),
    Column("assessment", Text, nullable=False),  # the findings and the impact: aggregates, as JSON
    Index(None, "model", "version"),
)


class Approval(msgspec.Struct, frozen=True):
    """`compared_with` is the version that was active then."""

    approved_by: str
    approved_at: datetime
    compared_with: int | None


def add(
    connection: Connection, model: str, version: int, approval: Approval, assessment: str
) -> None:
    row = {"model": model, "version": version, "assessment": assessment}
    id = connection.scalar(
        insert(table).returning(table.c.id), row | msgspec.structs.asdict(approval)
    )
    digests.APPROVALS.submit(connection, model, version, id)


def by_version(
    connection: Connection, model: str, versions: Collection[int]
) -> defaultdict[int, list[Approval]]:
    """Oldest first."""
    query = select(table.c.version, *(table.c[name] for name in Approval.__struct_fields__))
    query = query.where(table.c.model == model, table.c.version.in_(versions))
    found = defaultdict(list)
    for version, *approval in connection.execute(query.order_by(table.c.id)):
        found[version].append(Approval(*approval))
    return found


def latest_assessment(connection: Connection, model: str, version: int) -> str | None:
    query = select(table.c.assessment).where(table.c.model == model, table.c.version == version)
    found: str | None = connection.scalar(query.order_by(table.c.id.desc()).limit(1))
    return found
