"""A challenger's results are computed from the log, and no longer stored."""

from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.drop_table("shadow_results")
