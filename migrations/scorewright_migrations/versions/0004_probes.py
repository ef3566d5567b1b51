"""The row that readiness probes write, and a fresh count where a collation misordered ids."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

MISORDERS_IDS = """
    SELECT array_agg(id ORDER BY id) <> array_agg(id ORDER BY id COLLATE "C")
    FROM (SELECT lpad(to_hex(n), 3, '0') AS id FROM generate_series(0, 4095) AS n) AS ids
"""


def upgrade() -> None:
    probes = op.create_table(
        "probes",
        sa.Column("id", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("filler", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_probes"),
    )
    op.bulk_insert(probes, [{"id": 1, "filler": ""}])
    connection = op.get_bind()
    if connection.dialect.name == "postgresql" and connection.scalar(sa.text(MISORDERS_IDS)):
        # These spans would overlap in the order of bytes. They are a cache, which fills again.
        op.execute("UPDATE tallies SET counts = NULL")
        op.execute("DELETE FROM spans")
