"""Add the release of each decision, the readiness probe's row and the files of data sets."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

MISORDERS_IDS = """
    SELECT array_agg(id ORDER BY id) <> array_agg(id ORDER BY id COLLATE "C")
    FROM (SELECT lpad(to_hex(n), 3, '0') AS id FROM generate_series(0, 4095) AS n) AS ids
"""


def upgrade() -> None:
    # Unlink the idempotency keys of earlier erasures. This comes before the new column, and writes
    # text of the same length in rows that are not erased, so that SQLite moves no personal text.
    op.execute(
        "UPDATE decisions SET idempotency_key_hash = "
        f"CASE WHEN erased_at IS NULL THEN '{'0' * 64}' END "
        "WHERE idempotency_key_hash IN (SELECT key_hash FROM receipts WHERE body_hash IS NULL)"
    )
    op.add_column("decisions", sa.Column("release", sa.Text))
    half_erased = sa.text("body_hash IS NULL AND outcomes IS NOT NULL")
    op.create_index(
        "ix_receipts_half_erased",
        "receipts",
        ["key_hash"],
        sqlite_where=half_erased,
        postgresql_where=half_erased,
    )
    probes = op.create_table(
        "probes",
        sa.Column("id", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("filler", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_probes"),
    )
    op.bulk_insert(probes, [{"id": 1, "filler": ""}])
    # So that a data set's file can be replaced, and none is left without an owner.
    op.add_column("datasets", sa.Column("file", sa.Text))
    op.add_column("datasets", sa.Column("beats", sa.Integer))
    op.add_column("datasets", sa.Column("purged_at", sa.DateTime(timezone=True)))
    op.add_column("jobs", sa.Column("parts", sa.JSON))  # of its message
    op.create_table("ballast", sa.Column("filler", sa.Integer))
    op.drop_table("shadow_results")  # a challenger's results are now computed from the log
    connection = op.get_bind()
    if connection.dialect.name == "postgresql" and connection.scalar(sa.text(MISORDERS_IDS)):
        # These spans would overlap in the order of bytes. They are a cache, which fills again.
        op.execute("UPDATE tallies SET counts = NULL")
        op.execute("DELETE FROM spans")
