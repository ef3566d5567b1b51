"""Record the release with each decision, and unlink the idempotency keys of earlier erasures."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    # Before the column is added, and with text of the same length in rows that are not erased,
    # so that SQLite moves no personal text.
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
