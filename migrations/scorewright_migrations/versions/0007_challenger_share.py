"""Let a challenger decide a share of the traffic."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("models", sa.Column("challenger_share", sa.Double))
