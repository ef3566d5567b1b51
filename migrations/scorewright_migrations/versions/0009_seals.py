"""Add the chain of seals, a salt for each decision, and the record of who read which."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "unsealed",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), nullable=False),
        sa.Column("entries", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_unsealed"),
    )
    op.create_table(
        "seals",
        sa.Column("number", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("sealed_at", sa.Text, nullable=False),
        sa.Column("hash", sa.Text, nullable=False),
        sa.Column("entries", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("number", name="pk_seals"),
    )
    op.create_table(
        "reads",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("reader", sa.Text, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("oldest", sa.Text, nullable=False),
        sa.Column("newest", sa.Text, nullable=False),
        sa.Column("decisions", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_reads"),
    )
    op.create_index("ix_reads_newest_oldest", "reads", ["newest", "oldest"])
    op.create_table(
        "salts",
        sa.Column("decision_id", sa.Text, nullable=False),
        sa.Column("salt", sa.LargeBinary),
        sa.PrimaryKeyConstraint("decision_id", name="pk_salts"),
    )
    op.add_column("decisions", sa.Column("salt", sa.LargeBinary))
    op.add_column("decisions", sa.Column("packed", sa.LargeBinary))
    random = "randomblob(16)"
    if op.get_bind().dialect.name == "postgresql":
        random = "uuid_send(gen_random_uuid())"
        # The planner would keep samples, which no erasure reaches.
        op.execute(
            "ALTER TABLE decisions ALTER salt SET STATISTICS 0, ALTER packed SET STATISTICS 0"
        )
        op.execute("ALTER TABLE salts ALTER salt SET STATISTICS 0")
        for table in ("unsealed", "seals"):  # digests do not compress
            op.execute(f"ALTER TABLE {table} ALTER entries SET STORAGE EXTERNAL")
    op.execute(f"INSERT INTO salts SELECT id, {random} FROM decisions WHERE erased_at IS NULL")
