"""Add the dictionaries that decisions are compressed with, and halve the hashes of retries."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "dictionaries",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_dictionaries"),
    )
    if op.get_bind().dialect.name == "postgresql":
        op.execute("ALTER TABLE decisions ALTER packed SET STORAGE EXTERNAL")  # compressed already
        op.execute(
            "ALTER TABLE receipts "
            'ALTER key_hash TYPE text COLLATE "C" USING left(key_hash, 32), '
            'ALTER body_hash TYPE text COLLATE "C" USING left(body_hash, 32)'
        )
        return
    # A copy, since an update could move rows. `secure_delete` overwrites the old table.
    op.drop_index("ix_receipts_half_erased", "receipts")
    op.rename_table("receipts", "old_receipts")
    op.create_table(
        "receipts",
        sa.Column("key_hash", sa.Text, nullable=False),
        sa.Column("slice", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("body_hash", sa.Text),
        sa.Column("outcomes", sa.Text),
        sa.PrimaryKeyConstraint("key_hash", "slice", name="pk_receipts"),
    )
    op.execute(
        "INSERT INTO receipts "
        "SELECT substr(key_hash, 1, 32), slice, substr(body_hash, 1, 32), outcomes "
        "FROM old_receipts ORDER BY key_hash"
    )
    op.drop_table("old_receipts")
    half_erased = sa.text("body_hash IS NULL AND outcomes IS NOT NULL")
    op.create_index("ix_receipts_half_erased", "receipts", ["key_hash"], sqlite_where=half_erased)
