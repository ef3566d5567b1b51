"""Track the files of data sets, so that one can be replaced and none is left without an owner."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("datasets", sa.Column("file", sa.Text))
    op.add_column("datasets", sa.Column("beats", sa.Integer))
    op.add_column("datasets", sa.Column("purged_at", sa.DateTime(timezone=True)))
    op.create_table("ballast", sa.Column("filler", sa.Integer))
