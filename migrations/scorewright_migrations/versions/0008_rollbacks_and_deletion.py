"""Remember the versions that a rollback replaced, and which models were deleted."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column(
        "models", sa.Column("replaced_versions", sa.JSON, nullable=False, server_default="[]")
    )
    op.add_column("models", sa.Column("deleted", sa.Boolean, nullable=False, server_default="0"))
